// What the cells' code shares with the collector and the host.
#ifndef CK_CELLS_LAYOUT_H
#define CK_CELLS_LAYOUT_H

#include <stdbool.h>

// A patch may use only 22 registers, and its time goes into saving them on the stack. So the work
// is cut into functions that call no others, and that take numbers and no structures. CK_ANEW makes
// the compiler forget what it has worked out from a variable, which is cheaper than keeping it.
#ifdef __CUDA__
#define CK_INLINE static inline __attribute__((device, always_inline))
#define CK_OUTLINE static __attribute__((device, noinline))
#define CK_ANEW(variable) asm volatile("" : "+l"(variable))
#define CK_HALF_ANEW(variable) asm volatile("" : "+r"(variable))
#else
#define CK_INLINE static inline
#define CK_OUTLINE static inline
#define CK_ANEW(variable)
#define CK_HALF_ANEW(variable)
#endif

// Goes past the caches that are not coherent.
#define CK_FRESH(place) (*(volatile __typeof__(place) *)&(place))

// 2^32 over the golden ratio, for multiplicative hashes.
#define CK_GOLDEN 2654435769U

typedef unsigned long long ck_word;

enum {
    CK_LANES = 32,
    CK_WORD_BYTES = 4,
    CK_CHUNK_BITS = 14,
    CK_CHUNK_BYTES = 1 << CK_CHUNK_BITS,

    // A key is the grid, the space and the chunk's number in that space, with tags below them.
    CK_TAG_BITS = 4,
    CK_SPACE_SHIFT = 41,
    CK_GRID_SHIFT = 44,

    // An instruction's key is the grid, the mode and the pc.
    CK_MODE_IN_KEY = 48,
    CK_GRID_IN_KEY = 52,
    CK_INSTRUCTION_BITS = 11,
    CK_INSTRUCTION_NUMBERS = 1 << CK_INSTRUCTION_BITS,
};

typedef struct __attribute__((aligned(16))) {
    ck_word key;     // 0 while it is free
    ck_word refused; // a key whose search starts here, and has found no room
} ck_bucket;

// A hash table of chunks of zeros. Only kernels of one stream use it, and only the collector frees
// chunks. So while a kernel runs, all of its threads get the same answer for a key.
typedef struct {
    ck_bucket *buckets;
    unsigned count;
} ck_arena;

typedef enum {
    CK_KERNEL_SPACE = 1,
    CK_WARP_SPACE,
    CK_GLOBAL_SPACE,
    CK_SHARED_SPACE,
    CK_SET_BYTES_SPACE,
} ck_space;

// A mode's bits. An access that is strong is volatile or atomic.
enum {
    CK_LOADS = 1,
    CK_STORES = 2,
    CK_STRONG_IN_BLOCK = 4,
    CK_STRONG_ON_GPU = 8,
    CK_STRONG = CK_STRONG_IN_BLOCK | CK_STRONG_ON_GPU,
    CK_MODES = 16,
};

// One that a kernel has run, and the ends of the global memory that it has touched.
typedef struct __attribute__((aligned(32))) {
    ck_word key;     // 0 for a free entry
    ck_word not_low; // the complement, which starts at 0
    ck_word high;    // the last byte
    unsigned owner;  // 0 while it has touched none
    unsigned accesses;
} ck_instruction;

typedef enum {
    CK_RACE,
    CK_RACE_OF_SAME_VALUE,
    CK_RACE_OF_TWO_WIDTHS, // of stores, whose values can't be compared
    CK_ORDER_NEEDS_FENCE,  // only strong accesses order the two, and they are in different blocks
    CK_SHARED_IS_UNSET,
    CK_SHARED_IS_FAR, // no access has gone so far yet. Only the host knows the exact end.
    CK_BARRIERS_DIFFER,
    CK_BARRIER_IS_SKIPPED,
} ck_kernel_fault_kind;

CK_INLINE bool ck_is_race(ck_kernel_fault_kind what) {
    return what == CK_RACE || what == CK_RACE_OF_SAME_VALUE || what == CK_RACE_OF_TWO_WIDTHS;
}

typedef struct {
    ck_word pc; // 0 where it is not known
    unsigned block;
    unsigned short thread;
    unsigned short mode;
} ck_kernel_party;

typedef struct {
    ck_kernel_fault_kind what;
    unsigned is_shared;
    ck_word address;
    ck_kernel_party later;
    ck_kernel_party earlier;
} ck_kernel_fault;

#endif

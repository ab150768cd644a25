// What the code in this folder needs of the machine that runs it. The probe defines these for a
// GPU, and the test for the host. `launch` is the probe's argument, and is only passed on.
#ifndef CK_CELLS_PLATFORM_H
#define CK_CELLS_PLATFORM_H

#include "checker/cells/layout.h"

// Threads and blocks are numbered with x running fastest.
CK_INLINE unsigned ck_own_thread(void);
CK_INLINE ck_word ck_own_block(void);
CK_INLINE unsigned ck_own_grid(void);
CK_INLINE unsigned ck_threads_of_block(void);
CK_INLINE ck_word ck_blocks_of_grid(void);

// As the block was given it, which is rounded up.
CK_INLINE unsigned ck_shared_bytes(void);

CK_INLINE ck_arena ck_arena_of(ck_word launch);

// Chunks are aligned to their size.
CK_INLINE char *ck_chunk_of_bucket(const ck_bucket *bucket);
CK_INLINE ck_bucket *ck_bucket_of_chunk(ck_word launch, const char *byte);

// There are CK_INSTRUCTION_NUMBERS of them, which other kernels may share.
CK_INLINE ck_instruction *ck_instruction_at(ck_word launch, unsigned number);

CK_INLINE bool ck_is_thorough(ck_word launch);

// The launch and its part, as the collector is to name them.
CK_INLINE unsigned ck_owner_of(ck_word launch);

// GCC has all lanes of a warp do the work of one OpenMP thread, each making the same accesses.
CK_INLINE bool ck_lanes_are_one(ck_word launch);

// These two are about the lanes that have come here together.
CK_INLINE bool ck_is_last_lane(void);
CK_INLINE void ck_add_lanes(unsigned *count);

// Like CK_FRESH, these go past the caches. Those with a result return the old value.
CK_INLINE ck_word ck_swap_if(ck_word *word, ck_word expected, ck_word desired);
CK_INLINE unsigned ck_atomic_max(unsigned *number, unsigned least);
CK_INLINE void ck_atomic_wide_max(ck_word *word, ck_word least);
CK_INLINE void ck_atomic_or(unsigned *number, unsigned bits);
CK_INLINE void ck_atomic_wide_or(ck_word *word, ck_word bits);
CK_INLINE void ck_fence(void);

CK_OUTLINE void ck_send_fault(ck_word launch, const ck_kernel_fault *fault);

// Something of this launch goes unchecked.
CK_INLINE void ck_admit_gap(ck_word launch);

#endif

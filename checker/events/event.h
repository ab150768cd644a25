// What the sources tell the analyses. An event names no outside system, so a log of them can be
// judged again anywhere.
#ifndef CK_EVENTS_EVENT_H
#define CK_EVENTS_EVENT_H

#include "checker/engine/access.h"

// The main thread, outside explicit tasks.
#define CK_HOST ((ck_timeline)1)

// The threads whose start was not seen, such as CUDA's for host functions. Nothing is known of what
// they follow, and the program's threads follow all that they have done.
#define CK_COMMON ((ck_timeline)1 << 57)

// An access to a library's handle is made to a byte below this address, where no memory is.
#define CK_HANDLES (-((int64_t)1 << 60))

// Mappings of one array that follow one another have different storage, though they might have
// shared it. So their kernels and deletions also meet at the host's addresses plus this.
#define CK_MIRROR ((int64_t)1 << 56)

// The making and the end of a mapping meet a region that found it absent at the same, plus this.
#define CK_PRESENCE ((int64_t)1 << 57)

// A `nowait` construct reads here what it may have been given, so that the engine can tell who has
// waited for it.
#define CK_EXPECTED (CK_MIRROR + CK_PRESENCE)

typedef enum {
    CK_BEGIN, // of a `nowait` construct's timeline
    CK_END,   // of any timeline or mark
    CK_JOIN,
    CK_DOUBT, // the host may have waited for the timeline; or for everything, with 0
    CK_ACCESS,
    CK_FOOTPRINT, // an access that may reach over several buffers, and into a runtime's own memory
    CK_ALLOCATE,
    CK_FREE,
    CK_NAME, // of the buffer at an allocation's start
    CK_ENDING,
    CK_ESCAPE,
    CK_FACT,
    CK_START, // of a thread's or a task's timeline, or its going on after a rest
    CK_REST,  // it waits, and will then acquire all that happens meanwhile
    CK_CALL,
    CK_FAULT_INSIDE,
    CK_LAUNCH, // an access with no bytes: after its footprint, and before its reach
    // The rest are about values, and have an access's site, flags and bytes.
    CK_UPLOAD, // these two go by the device's addresses
    CK_DOWNLOAD,
    CK_CHANGE,
    CK_MAY_CHANGE,
    CK_MAY_REWRITE, // with the values that were there
    CK_DIFFER, // the other copy has other values there; or with CK_SKIPPED, had them, and is gone
    CK_FORGET_FAULTS, // the host may set those bytes unseen
    CK_HOST_READ,
    CK_HOST_REUSE, // the memory is freed, or its frame has ended
    CK_EVENT_KINDS,
} ck_event_kind;

typedef struct {
    ck_timeline before;
    ck_timeline after;
} ck_join;

// The thread is the timeline itself, except for a mark that stands in for another.
typedef struct {
    ck_timeline timeline;
    ck_timeline thread;
} ck_start;

// The operations with numbers up to `until` began before this one's call returned.
typedef struct {
    uint64_t operation;
    int64_t until;
} ck_call_time;

enum {
    CK_UNSET = 1 << 0,     // it starts with no values, and only what the sources see can write it
    CK_WHOLE = 1 << 1,     // an array can't go on into a neighbour
    CK_RECYCLED = 1 << 2,  // a runtime hands it out again, unseen
    CK_TRANSIENT = 1 << 3, // a region's own map
    CK_OPENMPS = 1 << 4,   // a mapping's storage, or from omp_target_alloc
    CK_ON_HOST = 1 << 5,   // the host's own code can use it too
    CK_IN_POOL = 1 << 6,   // work on an earlier block there may still be pending
    CK_PAIRED_BY_COPY = 1 << 7, // with the host's array, which may only be a staging buffer
    CK_PAIRED_BY_NAME = 1 << 8, // the program has made the host's array as its mirror
    CK_PAIRED = CK_PAIRED_BY_COPY | CK_PAIRED_BY_NAME,
};

// A free needs only the range, the site and CK_IN_POOL.
typedef struct {
    ck_range range;
    int site;
    int flags;
    int64_t host;     // where the host's copy starts, or 0
    int64_t margin;   // the bytes after it that belong to nothing
    int64_t alias_of; // another address of its first byte, in a buffer that is as long; or 0
    char name[80];    // as the compiler spells a mapped item or a variable
    int freed_by;
} ck_allocation;

// While the mapping at `address` is ending, the runtime may give its storage to another construct,
// unseen. A free follows, or else a second event that takes this back.
typedef struct {
    int64_t address;
    int is_ending;
} ck_ending;

// Something may have read and written the buffer at `address`, or all buffers with 0.
typedef struct {
    int64_t address;
    int lasting; // and may go on doing so
} ck_escape;

typedef enum {
    CK_CALL_FAILED,     // with the status `number`
    CK_FAILURE_HANDLED, // the program has dealt with the failure at `site`
    CK_WORKSPACE_SHORT, // `number` elements are needed
    CK_WORKSPACE_BYTES_SHORT,
    CK_INFO_FAILED, // the devInfo at `address` is `number`
    CK_ASYMMETRIC,  // the input of a C2R transform is not Hermitian
    CK_FILL_READ,   // an input still has some of the NaN that shaking put there
    CK_HOST_ADDRESS,
    CK_OTHER_DEVICE,
    CK_MAP_TOO_LONG,   // by `number` bytes
    CK_DEVICE_ADDRESS, // for an MPI that can't reach it
    CK_KERNEL_CRASHED, // on an address where there is no memory
    CK_KERNEL_STOPPED, // by another fault, for which the status is `number`
    CK_COPY_BEGINS,    // of `number` bytes, for --transfers. `mode` is for the device's side, and
                       // it is doubtful if the host's may have changed since their last copy
    CK_FACT_KINDS,
} ck_fact_kind;

// Something that a source learnt from a status, a size or the data.
typedef struct {
    ck_fact_kind what;
    int site;
    ck_mode mode;
    int doubtful;
    int64_t address; // in the buffer concerned, or 0
    int64_t number;
} ck_fact;

// Races are told apart for the sake of the repair. Recorded events hold these as numbers, so a new
// one goes last.
typedef enum {
    CK_ALL_UPDATE, // one place
    CK_SOME_UPDATE,
    CK_ALL_OVERWRITE,
    CK_SOME_OVERWRITE,
    CK_ALL_STORE_THE_SAME,
    CK_LANES_DEPEND, // one reads what another writes
    CK_WARPS_DEPEND,
    CK_BLOCKS_DEPEND,
    CK_ONE_IS_ATOMIC,
    CK_SCOPE_IS_NARROW,
    CK_FENCE_IS_MISSING,
    CK_FLAG_MAY_ORDER, // one that looks like any other memory
    CK_READS_UNSET_SHARED,
    CK_LEAVES_SHARED,
    CK_MEET_APART,
    CK_SKIPS_BARRIER,
    CK_STRAYS, // and crashes, as does the next
    CK_IS_MISALIGNED,
    CK_WIDTHS_DIFFER, // a race of two stores, which may have the same values
    CK_KERNEL_CAUSES,
} ck_kernel_cause;

typedef struct {
    int site; // the launch's, with an instruction; or 0
    ck_mode mode;
    int block;
    int thread;
} ck_party_inside;

// Among the threads of one kernel.
typedef struct {
    ck_kernel_cause cause;
    int is_certain;
    uint64_t operation;
    int64_t address; // in global memory, or 0
    int64_t number;  // the bytes past the end; or for a race, 1 in shared memory
    ck_party_inside later;
    ck_party_inside earlier;
} ck_fault_inside;

typedef struct {
    ck_event_kind kind;
    union {
        ck_timeline timeline;
        ck_join join;
        ck_start start;
        ck_call_time call;
        ck_access access;
        ck_allocation allocation;
        ck_ending ending;
        ck_escape escape;
        ck_fact fact;
        ck_fault_inside inside;
    };
} ck_event;

static inline bool ck_event_has_bytes(const ck_event *event) {
    return event->kind == CK_ACCESS || event->kind == CK_FOOTPRINT || event->kind >= CK_UPLOAD;
}

#endif

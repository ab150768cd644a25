// What the program has asked for on this thread: a construct, or a call of CUDA, a library or MPI.
// All that the driver does meanwhile is put down to it.
#ifndef CK_SOURCES_OPERATION_H
#define CK_SOURCES_OPERATION_H

#include "checker/events/event.h"
#include "checker/process/watchdog.h"

typedef enum {
    CK_FROM_STACK, // not yet known
    CK_FROM_PROGRAM,
    CK_FROM_LIBRARY,
    CK_FROM_ROW,     // a library routine whose memory is known, so that its kernels don't matter
    CK_FROM_LLVM,    // a construct, which is over when the call returns
    CK_FROM_RUNTIME, // other work of an OpenMP runtime
} ck_author;

// Starts with its activity, and perhaps its author and construct.
typedef struct ck_operation {
    ck_activity activity;
    ck_author author;
    const char *construct; // Clang's record of its place, or NULL
    bool is_deliberate;    // it copies because the program says so, as an update does
    bool is_mpi;           // its copies carry messages, whose buffers are known already
    bool is_openacc;  // mappings are made and ended at once, and nothing else orders their copies
    bool is_in_queue; // of OpenACC's
    const ck_range *named; // the buffers that a region names
    int named_count;
    ck_range workspace; // for uses_workspace

    // What the driver has done for it.
    bool queued_work;
    bool ends_waiting; // for all of that work
    bool launched;
    bool observed; // a kernel's footprint will follow
    bool uses_workspace;
    bool is_held;

    int site;
    uint64_t number;
    int64_t until; // as in ck_call_time, once it has been left
    bool is_timed; // the analyses are told of that
    struct ck_operation *outer;
    ck_activity outer_activity;
} ck_operation;

// These bracket the real call.
void ck_operation_enter(ck_operation *operation);
void ck_operation_leave(ck_operation *operation);

// From now on, the analyses are told when calls return, since those of two threads may overlap.
void ck_operations_time(void);

// NULL while the program's own code runs.
ck_operation *ck_operation_now(void);

// Both unwind the stack when first asked. Within a `nowait` construct, the site is its creation.
int ck_site_of(ck_operation *operation);
ck_author ck_author_of(ck_operation *operation);

static inline bool ck_is_openmp(ck_operation *operation) {
    return ck_author_of(operation) >= CK_FROM_LLVM;
}

// The task that this thread is running.
typedef struct {
    ck_timeline timeline;
    int creator; // the site that started it
    int site;    // these two are 0 unless it is a `nowait` construct
    uint64_t number;
    int worker; // the system's thread that runs it, or that made the construct. A switch sets it
} ck_task;

#define CK_UNKNOWN_TASK ((ck_task){CK_COMMON})

// For a signal handler, whose proxy may add to it. It needs no lock.
ck_task ck_task_peek(void);

// For whoever may add to the task's timeline.
ck_task ck_task_now(void);

// A count that rises on this thread whenever the timeline may have been added to or switched. It
// needs no lock.
uint64_t ck_task_changes(void);

// Every thread and task is to follow `timeline` from its next ck_task_catch_up.
void ck_tell_all(ck_timeline timeline);
void ck_task_catch_up(void);

// The same for a thread that must not wait for the lock. The mark is then ended, and `news` freed.
typedef struct ck_news {
    ck_timeline mark;
    struct ck_news *next;
} ck_news;

void ck_tell_all_later(ck_news *news);

// Returns the one that was running.
ck_task ck_task_switch(ck_task next);

// Numbers for operations, timelines and marks, from one rising series.
uint64_t ck_new_numbers(int count);

// Marks that are known by an address. No series of numbers gets as far as these.
enum {
    CK_EVENT_MARKS = 1,
    CK_LOCK_MARKS,
    CK_MAPPING_MARKS, // for the copy that a mapping starts with
    CK_STORAGE_MARKS, // for the making of its storage
};

static inline ck_timeline ck_mark_at(int family, int64_t address) {
    return (uint64_t)family << 58 ^ (uint64_t)address;
}

// An access of `operation`, with no bytes yet.
ck_access ck_access_by(ck_operation *operation, ck_timeline timeline, ck_mode mode, int flags);

// These emit events. An empty span gives none.
void ck_emit_access(ck_access access, ck_span span);
void ck_emit_join(ck_timeline before, ck_timeline after);
void ck_emit_about(ck_event_kind kind, ck_timeline timeline);
void ck_emit_escape(int64_t address, bool lasting);
void ck_emit_fact(ck_fact fact);

#endif

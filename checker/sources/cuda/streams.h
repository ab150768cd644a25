// CUDA's streams and contexts as timelines, with its rules for the default streams.
#ifndef CK_SOURCES_CUDA_STREAMS_H
#define CK_SOURCES_CUDA_STREAMS_H

#include "checker/engine/memory.h"
#include "checker/sources/operation.h"
#include "offload/shake.h"

#define CK_LEGACY_STREAM ((void *)1)
#define CK_THREADS_STREAM ((void *)2)

typedef struct ck_context ck_context;
typedef struct ck_green ck_green;

// Records are never freed. One is used again when CUDA gives its handle out again.
typedef struct {
    uint64_t key;
    void *handle;
    ck_context *context;
    ck_green *green;      // or NULL
    ck_timeline timeline; // 0 once it is destroyed
    int track;            // in a trace
    bool has_flags;       // until they are known, it is taken to block, which can only hide a race
    bool is_non_blocking;
    bool is_doubtful;    // it waits for things that can't be followed, and is not known to be idle
    bool is_ahead[2];    // of its context's marks
    uint64_t waits_seen; // of its context's
    uint64_t turn;       // its latest among its context's
    sd_gate gate;
} ck_stream;

enum {
    CK_ALL_STREAMS,
    CK_BLOCKING_STREAMS,
};

// Host memory of the checker's own that a GPU can write.
typedef struct {
    void *on_host; // NULL where there is none
    int64_t on_device;
} ck_pinned;

struct ck_context {
    uint64_t key;
    void *handle;
    int device;
    bool has_peers;
    uint64_t turns;       // that work and waits have taken on its streams
    ck_timeline marks[2]; // for the work on all its streams, and on the blocking ones
    CK_LIST(ck_stream *) ahead[2];
    ck_timeline queues; // a mark for the work of OpenACC's, or 0
    ck_timeline start;  // all its work follows this mark
    uint64_t waits;     // how often that mark or a green context's has been added to
    void *own_stream;   // the checker's
    ck_pinned progress;
};

// A green context has some of a primary context's streams. The driver reports their work as the
// primary's. Its default streams are taken to be the primary's, which can only hide a race.
struct ck_green {
    uint64_t key;
    ck_context *primary;
    bool may_be_current; // and so may use default streams
    ck_timeline work;    // a mark for that of its streams that are gone
    ck_timeline start;
    CK_LIST(ck_stream *) streams;
};

void ck_green_begin(void *handle, ck_context *primary);
void ck_green_end(void *handle);

// NULL for any other handle.
ck_green *ck_green_of(void *handle);

// A green context's handle gives its primary.
ck_context *ck_context_of(void *handle);

// This thread's; or else the latest, which the runtime is about to make current.
ck_context *ck_context_now(void);

void ck_context_begin(void *handle, int device);
void ck_context_end(void *handle);

// For a context of either kind. The first gives a mark for all of its work so far, and the second
// puts all of its later work after `mark`.
ck_timeline ck_context_work(void *handle);
void ck_context_follow(void *handle, ck_timeline mark);

// A handle of 0 is the legacy stream.
ck_stream *ck_stream_of(ck_context *context, void *handle);

// Asks the driver, if it has not been asked yet.
void ck_stream_learn_flags(ck_stream *stream);

void ck_stream_end(ck_stream *stream);

// Puts the stream's next work after all that it must follow, and returns its timeline.
ck_timeline ck_stream_queue(ck_stream *stream);

// The same for work of `operation`. LLVM's runtime takes any free stream for a construct, so what
// else is on that stream counts for nothing, and the work goes on the construct's own timeline.
// So does GCC's, which follows the legacy stream, but must not order two constructs through it.
ck_timeline ck_stream_queue_for(ck_operation *operation, ck_stream *stream);
bool ck_stream_is_borrowed(const ck_operation *operation, const ck_stream *stream);

// OpenACC's queue has new work. GCC runs that on a blocking stream, so CUDA's waits and the legacy
// stream follow it. So does `shared`, if the program has got that stream.
void ck_streams_follow_queue(ck_timeline queue, void *shared);

// An access of `operation` that is queued on the stream.
ck_access ck_stream_access(ck_operation *operation, ck_stream *stream);

// The stream waits for a signal that may have been queued already, or may yet be, anywhere.
void ck_stream_wait_unseen(ck_stream *stream);

// The mark of a CUDA event.
ck_timeline ck_mark_of_event(void *event);
void ck_event_record(void *event, ck_timeline timeline);

// A wait covers what was queued when it began, and not what other threads add meanwhile. It starts
// with one of its first three members.
typedef struct ck_wait {
    ck_stream *stream;
    ck_context *context;
    void *event;

    ck_timeline frozen;
    struct ck_wait *next;
} ck_wait;

void ck_wait_begin(ck_wait *wait);
void ck_wait_end(ck_wait *wait, bool succeeded);

// When shaking, holds back the stream's next work until the program waits, or for a seeded time.
void ck_stream_hold(ck_stream *stream);
void ck_streams_release(void);
bool ck_streams_are_held(void);

#endif

// A call of CUDA's driver. The work that the driver reports comes between the call's entry and its
// exit, and the checker can make calls of its own only at those two points.
#ifndef CK_SOURCES_DRIVER_API_H
#define CK_SOURCES_DRIVER_API_H

#include "checker/sources/cuda/sanitizer.h"
#include "checker/sources/cuda/streams.h"

typedef struct ck_api_call ck_api_call;

typedef struct {
    const char *name;
    void (*enter)(ck_api_call *call);
    void (*exit)(ck_api_call *call);
    size_t stream_at; // one more than the offset of a stream among its parameters, or 0
    bool queues_work;
    void (*prepare)(ck_api_call *call); // last at the entry, when all that it follows is known
} ck_api_row;

#define CK_STREAM_AT(name, member) .stream_at = (offsetof(name##_params, member) + 1)

struct ck_api_call {
    const char *name;
    bool is_announced;     // or else it has no exit
    const ck_api_row *row; // an empty one for most
    const void *parameters;
    ck_operation *operation;
    ck_context *context;
    void *default_stream; // what a stream of 0 means in it
    ck_stream *stream;    // where its row tells
    bool is_capturing;
    CUresult status; // at its exit

    ck_wait wait;
    bool is_waiting;
    void *event;     // whose record or wait the driver has reported
    ck_span written; // by a copy, for the trace
    ck_span read;
    double start;      // of a copy, for --transfers
    bool uploads;      // from what may be an old copy of a mapped array
    ck_range mirrored; // the host's side of a copy between a buffer and its mirror
    void *staged;      // in place of the host's side of a copy
    ck_range staged_for;
    struct ck_graph_run *graph; // which it is launching
    Sanitizer_GraphExecData new_graph;
    ck_stream *new_stream;
    ck_context *new_context;
    int64_t new_block;
};

// The driver's reports give 0 for both default streams.
ck_stream *ck_api_stream(const ck_api_call *call, void *context, void *handle);

// Sets the call's stream from the handle that it was given.
void ck_api_use_stream(ck_api_call *call, void *handle);

// The call will return only once `wait` is over.
void ck_api_wait(ck_api_call *call, ck_wait wait);

#endif

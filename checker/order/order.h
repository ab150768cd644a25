// The ordering engine: which queued accesses may still be running when another begins.
// It knows streams and marks, but nothing of CUDA, OpenMP or time.
//
// Each stream has a vector clock of the work that comes before its end. The host has one too, and
// an access is forgotten once the host knows it to be over. All host threads share that clock.
#ifndef CK_ORDER_ORDER_H
#define CK_ORDER_ORDER_H

#include "checker/order/span.h"

enum {
    CK_HOST = -1, // in place of a stream
    CK_MOST_STREAMS = 256,
    CK_MOST_PENDING = 4096, // accesses of one stream; older ones are dropped, and counted
};

typedef enum {
    CK_NON_BLOCKING,
    CK_BLOCKING, // ordered with the legacy stream of its device
    CK_LEGACY,
} ck_stream_kind;

typedef struct {
    ck_span span;
    bool writes;
    bool partial;  // it may use only some of the span, as in a triangular matrix
    bool scratch;  // a work area
    bool doubtful; // a call that isn't modelled may have waited for it
    int site;      // where the program asked for it

    // Set by the engine.
    int stream;
    uint64_t tick;
} ck_access;

typedef enum {
    CK_OPEN,        // `stream` starts anew, with `stream_kind` and `device`
    CK_QUEUE,       // `stream` gets a piece of work
    CK_ACCESS,      // that work makes `access`; or the host does, at once
    CK_RECORD,      // `mark` now stands for the end of `stream`
    CK_FORGET,      // `mark` is no longer needed
    CK_FOLLOW_MARK, // the later work of `stream` waits for `mark`
    CK_WAIT_MARK,   // the host waits
    CK_WAIT_STREAM,
    CK_WAIT_DEVICE,
    CK_DOUBT, // the host may have waited for `stream`; or for anything, with CK_HOST
    CK_EVENT_KINDS,
} ck_event_kind;

typedef struct {
    ck_event_kind kind;
    int stream;
    ck_stream_kind stream_kind;
    int device;
    uint64_t mark;
    ck_access access;
} ck_event;

typedef struct ck_order ck_order;

// The result is valid until the next call for that engine.
typedef struct {
    const ck_access *items;
    int count;
} ck_accesses;

ck_order *ck_order_create(void);
void ck_order_destroy(ck_order *order);

// For an access, returns the earlier ones that conflict with it and may not have finished.
// Of several with the same stream, site, span and direction, only the last is kept.
ck_accesses ck_order_apply(ck_order *order, const ck_event *event);

// Oldest first.
ck_accesses ck_order_pending(const ck_order *order, int stream);

uint64_t ck_order_dropped(const ck_order *order);

#endif

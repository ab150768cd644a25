// The program's CUDA streams, as the ordering engine knows them.
#ifndef CK_CORE_STREAMS_H
#define CK_CORE_STREAMS_H

#include "checker/core/call.h"
#include "checker/order/order.h"

// The process's one engine. This also writes the event log.
ck_accesses ck_apply(ck_event event);
ck_accesses ck_pending_on(int stream);

// The pending accesses that would conflict with one by the host.
ck_accesses ck_pending_against(ck_span span, bool writes);

int ck_stream_count(void);
uint64_t ck_accesses_dropped(void);

// The driver's name for a stream that `call` was given, where 0 depends on the routine.
int64_t ck_stream_handle(const ck_call *call, int64_t given);

// The engine's number for a stream that `call` was given.
int ck_stream_number(const ck_call *call, int64_t handle);
void ck_stream_destroyed(int64_t handle);

// While a stream records a graph, its calls do nothing.
bool ck_stream_is_capturing(int stream);
void ck_streams_may_capture(void);

// Lets the stream's work finish, without the engine's knowledge. Returns false if it didn't.
bool ck_stream_drain(int stream);

// When shaking, holds back the stream's next work until the program waits, or for a seeded time.
void ck_stream_hold(int stream);
void ck_streams_release(void);

#endif

// What has happened to each buffer, and the misuse that this shows: reading memory that nothing
// wrote, reading the input that C2R destroyed, and never reading a failing devInfo.
#ifndef CK_CORE_HISTORY_H
#define CK_CORE_HISTORY_H

#include "checker/core/buffers.h"
#include "checker/core/call.h"

// Adds a buffer, which is filled when shaking or tracing if `unset`.
ck_buffer *ck_history_begin(ck_call *call, int64_t start, int64_t bytes, int device, bool unset);

// `address` is that of a devInfo in a known buffer.
void ck_history_failed_info(ck_call *call, int64_t address, int value);

void ck_history_write(const ck_span *span);

// A `deliberate` read is one that can have no use for a destroyed input.
void ck_history_read(ck_call *call, const ck_span *span, bool deliberate);

// For the input of a library routine.
void ck_history_require_written(ck_call *call, const ck_span *span, int real_bytes);

// Something may have read and written any of the buffer at `address`.
void ck_history_escape(int64_t address);

// The same for the buffers whose addresses are among `bytes` of host memory, if those are few.
// Returns whether there were any.
bool ck_history_escape_through(const void *data, int64_t bytes);

#endif

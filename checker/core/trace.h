// The record of operations for --trace.
#ifndef CK_CORE_TRACE_H
#define CK_CORE_TRACE_H

#include "checker/core/contents.h"

typedef struct {
    double start;
    ck_digest input;
    ck_digest output;
} ck_operation;

ck_operation ck_trace_begin(void);
void ck_trace_add(ck_digest *total, ck_digest part);

// `stream` is the engine's number, or CK_HOST.
void ck_trace_end(const ck_operation *operation, int site, int stream);

#endif

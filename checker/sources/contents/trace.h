// For --trace: each operation's time, and a checksum of its output.
#ifndef CK_SOURCES_CONTENTS_TRACE_H
#define CK_SOURCES_CONTENTS_TRACE_H

#include "checker/sources/contents/contents.h"

enum {
    // This thread's. In the log, it is the main thread's, and the others' count down from there.
    // Those of streams count up from 0.
    CK_OPENMP_TRACK = -1
};

typedef struct {
    double start;
    ck_digest input;
    ck_digest output;
} ck_traced;

ck_traced ck_trace_begin(ck_digest input);
void ck_trace_end(const ck_traced *traced, int site, int track);

// Adds the device memory in `span` to `total`, unless it differs from run to run anyway.
void ck_trace_add_span(ck_digest *total, const ck_span *span, int real_bytes);
void ck_trace_add(ck_digest *total, ck_digest part);

#endif

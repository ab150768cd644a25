// An operation and its arrays, for those who look at values.
#ifndef CK_SOURCES_CONTENTS_OPERANDS_H
#define CK_SOURCES_CONTENTS_OPERANDS_H

#include "checker/sources/cuda/streams.h"

typedef enum {
    CK_IS_KERNEL,
    CK_IS_NODE,             // a graph's kernel, whose arrays are seen only around the whole graph
    CK_IS_KERNEL_OF_REGION, // which is traced as its region
    CK_IS_REGION,
    CK_IS_LIBRARY_CALL,
    CK_IS_UPLOAD,
    CK_IS_COPY,
    CK_IS_REDUCTION, // of MPI's
} ck_operation_kind;

typedef struct {
    ck_span span;
    bool has_input; // before the operation, whether or not it is read
    bool may_change;
    bool is_on_host;
    int real_bytes;   // of its numbers: 4, 8, or 0 where that is not known
    const char *name; // NULL for its block's
    uint64_t before;  // its checksum, in a trace
} ck_array_operand;

// Starts with its first three members, and zeros.
typedef struct {
    ck_operation_kind kind;
    int site;
    ck_stream *stream; // NULL for one that is over when its call returns
    CK_LIST(ck_array_operand) arrays;
    uint64_t arguments; // a hash of those that are no addresses
    bool has_unseen_arrays;

    // The trace's.
    double start;
    int64_t nans_before;
    bool keeps_values;

    uint64_t number; // for NaN
} ck_operands;

#endif

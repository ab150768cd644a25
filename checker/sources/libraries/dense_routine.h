// A row of the dense table as it applies to one symbol, with positions in place of names.
#ifndef CK_SOURCES_LIBRARIES_DENSE_ROUTINE_H
#define CK_SOURCES_LIBRARIES_DENSE_ROUTINE_H

#include "checker/sources/libraries/dense_table.h"

enum {
    CK_MOST_DENSE_PARAMETERS = 32,
    CK_LONGEST_DENSE_NAME = 32,

    // A position is that of a parameter, with the handle at 0, or one of these.
    CK_ABSENT = -1,
    CK_SIZE_ANSWER = -2,
    CK_UNUSED_ANSWER = -3,
};

typedef struct {
    char name[CK_LONGEST_DENSE_NAME];
    ck_dense_kind kind;
    int bytes;
} ck_dense_parameter;

// The lesser of two arguments, or their product. An absent one counts as 1.
typedef struct {
    int first;
    int second;
    bool lesser;
} ck_dense_term;

typedef struct {
    int flag;
    ck_dense_term if_set; // also if there is no flag
    ck_dense_term if_clear;
} ck_dense_size;

typedef struct {
    int tested;
    char letter; // that it must equal; if 0, it must be positive
} ck_dense_condition;

typedef struct ck_dense_pointer {
    const ck_dense_row_operand *entry;
    int position;
    ck_dense_size rows;
    ck_dense_size columns;
    int leading;
    int batch;
    int batch_stride;
    int type;
    int compute_type;
    const struct ck_dense_pointer *factor; // or NULL
    ck_dense_condition condition;
} ck_dense_pointer;

typedef struct ck_dense_routine ck_dense_routine;

struct ck_dense_routine {
    char symbol[64];
    char type_letter; // H, S, D, C or Z; 0 if the name has none
    int size_bytes;

    ck_dense_parameter parameters[CK_MOST_DENSE_PARAMETERS];
    int parameter_count;
    ck_dense_pointer pointers[CK_MOST_ROW_OPERANDS];
    int pointer_count;

    // The parameters that describe a triangle or a band. Any may be absent.
    int uplo;
    int diag;
    int diagonals;
    int diagonals_below;
    int diagonals_above;

    const ck_dense_pointer *workspace; // or NULL
    int query[CK_MOST_DENSE_PARAMETERS];
    int query_count; // 0 if there is no size query

    const ck_dense_routine *next;
};

// By the exact name of the symbol, such as cublasDgemm_v2_64. NULL if there is no row for it.
// The result lasts.
const ck_dense_routine *ck_dense_find(const char *symbol);

#endif

// The memory that cuBLAS's and cuSOLVER's routines use. Numbers are the positions of arguments,
// with the handle at 0, which therefore also means "none", or 1 for a size.
#ifndef CK_HOOKS_DENSE_TABLE_H
#define CK_HOOKS_DENSE_TABLE_H

#include <stdbool.h>

typedef enum {
    CK_NO_OPERAND,
    CK_IN,
    CK_OUT,
    CK_IN_OUT,
    CK_ALPHA,     // a scalar, in the handle's pointer mode; with 0, the inputs are not read
    CK_BETA,      // likewise; with 0, the output is not read
    CK_SCALAR,    // likewise, with no such effect
    CK_RESULT,    // in the pointer mode; in host memory, it makes the call block
    CK_WORKSPACE, // the next argument is its length
    CK_INFO,
} ck_role;

typedef enum {
    CK_NUMBERS, // of the routine's type
    CK_REAL_PARTS,
    CK_INTEGERS,
} ck_contents;

// A column-major matrix. A vector has one row, and its increment for a leading dimension.
typedef struct {
    ck_role role;
    int pointer;
    int leading;
    int rows;
    int columns;
    int flag; // a transpose or side; where it isn't 0, these two sizes count
    int other_rows;
    int other_columns;
    int shortest; // the columns are at most this many
    int batch_stride;
    int batch;
    ck_contents contents;
    bool triangular;
} ck_dense_operand;

typedef struct {
    const char *names[4]; // patterns for the types S, D, C and Z
    ck_dense_operand operands[7];
    int size_arguments; // how many of them its bufferSize routine takes too
} ck_dense_row;

// It ends with an empty row.
extern const ck_dense_row ck_dense_table[];

#endif

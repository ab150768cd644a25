// What cuBLAS's and cuSOLVER's routines read and write: the form of the table, and its notation.
#ifndef CK_SOURCES_LIBRARIES_DENSE_TABLE_H
#define CK_SOURCES_LIBRARIES_DENSE_TABLE_H

#include <stdbool.h>

enum {
    CK_MOST_ROW_OPERANDS = 10
};

typedef enum {
    CK_ROLE_IN,
    CK_ROLE_OUT,
    CK_ROLE_IN_OUT,
    CK_ROLE_SCALAR,      // an input, in host or device memory as the handle's pointer mode says
    CK_ROLE_RESULT,      // likewise an output; in host memory, it makes the call block
    CK_ROLE_HOST_RESULT, // always in host memory
    CK_ROLE_WORKSPACE,
    CK_ROLE_INFO, // the status of one problem, or of each in a batch
    CK_ROLE_IGNORED,
} ck_dense_role;

typedef enum {
    CK_HOLDS_NUMBERS, // of the type that a parameter gives, or else the routine's name
    CK_HOLDS_INDICES, // as wide as the routine's sizes
    CK_HOLDS_INTS,
    CK_HOLDS_BYTES,
} ck_dense_contents;

// Which elements of a matrix are used. The routine's `uplo` and `diag` say which triangle.
typedef enum {
    CK_ALL_ELEMENTS,
    CK_TRIANGLE,
    CK_PACKED_TRIANGLE,
    CK_BAND_OF_TRIANGLE, // with `k` diagonals beside the main one
    CK_BAND,             // with `kl` below it, and `ku` above
    CK_BELOW_DIAGONAL,
} ck_dense_elements;

// A batch of column-major matrices. A vector has one row, and its increment for a leading
// dimension. A size is `a`, `min(a, b)`, `a * b` or `flag ? one : other`, and 1 if it is left out.
typedef struct {
    const char *pointer;
    ck_dense_role role;
    const char *rows;
    const char *columns;
    const char *leading;
    const char *batch;
    const char *batch_stride; // without one, or a table, the matrices follow one another
    ck_dense_elements elements;
    bool in_table; // `pointer` leads to a table, with a pointer to each matrix of the batch
    bool partial;

    ck_dense_contents contents;
    const char *type;         // a cudaDataType
    const char *compute_type; // a cublasComputeType_t, which sets the precision of `type`
    bool real_part;

    const char *factor;    // a scalar; where it is 0, this operand is not read
    bool is_added_to;      // the product, so that it is not written then either
    const char *condition; // `a > 0` or `a == 'X'`; where it fails, this operand is not used
} ck_dense_row_operand;

typedef struct {
    const char *names;      // without the prefix; brackets hold the letters of the element types
    const char *parameters; // after the handle, and without floating-point values
    ck_dense_row_operand operands[CK_MOST_ROW_OPERANDS];
    const char *size_query; // what NAME_bufferSize takes, with &size or &unused for each answer
} ck_dense_row;

// Of a routine's sizes, increments, leading dimensions and pivots.
typedef enum {
    CK_SIZES_32,
    CK_SIZES_64,
    CK_SIZES_BY_SUFFIX, // each name has a 64-bit twin that ends in _64
} ck_dense_sizes;

typedef struct {
    const char *prefix;
    ck_dense_sizes sizes;
    const ck_dense_row *rows; // they end with an empty row
} ck_dense_table;

// A parameter is a pointer if the row has an operand of its name. For others, the name decides.
typedef enum {
    CK_TAKES_POINTER,
    CK_TAKES_HANDLE,
    CK_TAKES_EXTENT, // a size; where it is 0, the routine has nothing to compute
    CK_TAKES_SIZE,
    CK_TAKES_INT32,
    CK_TAKES_INT64,
    CK_TAKES_JOB, // a letter, in a signed char
    CK_PARAMETER_KINDS,
} ck_dense_kind;

extern const char *const ck_dense_names_of_kind[CK_PARAMETER_KINDS];

extern const ck_dense_row ck_blas_rows[];
extern const ck_dense_row ck_blas_solver_rows[];
extern const ck_dense_row ck_typed_solver_rows[];
extern const ck_dense_row ck_generic_solver_rows[];

// They end with an empty table.
extern const ck_dense_table ck_dense_tables[];

// The parts of a row.
#define NAMES(text) .names = (text)
#define TAKES(...) .parameters = #__VA_ARGS__
#define USES(...) .operands = {__VA_ARGS__}
#define SIZED_BY(...) .size_query = #__VA_ARGS__

// Its operands. The first argument is IN, OUT or IN_OUT where the rest doesn't imply a role.
#define OPERAND(role_, name, ...) {.pointer = #name, .role = CK_ROLE_##role_, __VA_ARGS__}
#define ARRAY(role, name, n, ...) OPERAND(role, name, .rows = #n, __VA_ARGS__)
#define VECTOR(role, name, n, increment, ...)                                                      \
    OPERAND(role, name, .columns = #n, .leading = #increment, __VA_ARGS__)
#define MATRIX(role, name, m, n, ld, ...) VECTOR(role, name, n, ld, .rows = #m, __VA_ARGS__)
#define PART(which, role, name, m, n, ld, ...)                                                     \
    MATRIX(role, name, m, n, ld, .elements = CK_##which, __VA_ARGS__)
#define TRIANGLE(role, name, n, ld, ...) PART(TRIANGLE, role, name, n, n, ld, __VA_ARGS__)
#define PACKED(role, name, n, ...)                                                                 \
    ARRAY(role, name, n, .columns = #n, .elements = CK_PACKED_TRIANGLE, __VA_ARGS__)
#define SCALAR(name, ...) OPERAND(SCALAR, name, __VA_ARGS__)
#define RESULT(name, ...) OPERAND(RESULT, name, __VA_ARGS__)
#define HOST_RESULT(name) OPERAND(HOST_RESULT, name, )
#define WORKSPACE(name, length, ...) ARRAY(WORKSPACE, name, length, __VA_ARGS__)
#define UNSIZED_WORKSPACE(name) OPERAND(WORKSPACE, name, )
#define INFO(name) OPERAND(INFO, name, .contents = CK_HOLDS_INTS)
#define INFOS(name, n) ARRAY(INFO, name, n, .contents = CK_HOLDS_INTS)
#define IGNORED(name) OPERAND(IGNORED, name, )

// What else may be said of an operand.
#define PARTIAL .partial = true
#define STRIDED(stride, count) .batch_stride = #stride, .batch = #count
#define IN_TABLE(count) .in_table = true, .batch = #count
#define IN_SEQUENCE(count) .batch = #count
#define TIMES(scalar) .factor = #scalar
#define PLUS(scalar) TIMES(scalar), .is_added_to = true
#define WHEN(test) .condition = #test
#define TYPE(data_type) .type = #data_type
#define PRECISION(compute) .compute_type = #compute
#define REAL .real_part = true
#define INDICES .contents = CK_HOLDS_INDICES
#define BYTES .contents = CK_HOLDS_BYTES

#endif

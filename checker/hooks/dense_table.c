#include "checker/hooks/dense_table.h"

// clang-format off
#define BLAS(name) .names = {"cublasS" name, "cublasD" name, "cublasC" name, "cublasZ" name}
#define NAMES(s, d, c, z) .names = {"cublas" s, "cublas" d, "cublas" c, "cublas" z}
#define SOLVER(real, complex) \
    .names = {"cusolverDnS" real, "cusolverDnD" real, "cusolverDnC" complex, "cusolverDnZ" complex}
#define USES(...) .operands = {__VA_ARGS__}

#define ONE(role_, at, ...) {.role = CK_##role_, .pointer = (at), __VA_ARGS__}
#define ARRAY(role, at, n, ...) ONE(role, at, .columns = (n), __VA_ARGS__)
// The increment or the leading dimension always follows the pointer.
#define VECTOR(role, at, n, ...) ARRAY(role, at, n, .leading = (at) + 1, __VA_ARGS__)
#define MATRIX(role, at, m, n, ...) VECTOR(role, at, n, .rows = (m), __VA_ARGS__)
#define TRIANGLE(role, at, n, ...) MATRIX(role, at, n, n, .triangular = true, __VA_ARGS__)

#define OR(flag_, m, n) .flag = (flag_), .other_rows = (m), .other_columns = (n)
#define EACH(stride, count) .batch_stride = (stride), .batch = (count)
#define REAL .contents = CK_REAL_PARTS
#define INTEGER .contents = CK_INTEGERS

const ck_dense_row ck_dense_table[] = {
    // Level 1.
    {NAMES("Isam@(ax|in)", "Idam@(ax|in)", "Icam@(ax|in)", "Izam@(ax|in)"),
     USES(VECTOR(IN, 2, 1), ONE(RESULT, 4, INTEGER))},
    {NAMES("S@(asum|nrm2)", "D@(asum|nrm2)", "Sc@(asum|nrm2)", "Dz@(asum|nrm2)"),
     USES(VECTOR(IN, 2, 1), ONE(RESULT, 4, REAL))},
    {BLAS("axpy"), USES(ONE(ALPHA, 2), VECTOR(IN, 3, 1), VECTOR(IN_OUT, 5, 1))},
    {BLAS("copy"), USES(VECTOR(IN, 2, 1), VECTOR(OUT, 4, 1))},
    {BLAS("dot?([uc])"), USES(VECTOR(IN, 2, 1), VECTOR(IN, 4, 1), ONE(RESULT, 6))},
    {NAMES("Srot", "Drot", "C?(s)rot", "Z?(d)rot"),
     USES(VECTOR(IN_OUT, 2, 1), VECTOR(IN_OUT, 4, 1), ONE(SCALAR, 6, REAL), ONE(SCALAR, 7, REAL))},
    {BLAS("scal"), USES(ONE(BETA, 2), VECTOR(IN_OUT, 3, 1))},
    {NAMES("", "", "Csscal", "Zdscal"), USES(ONE(BETA, 2, REAL), VECTOR(IN_OUT, 3, 1))},
    {BLAS("swap"), USES(VECTOR(IN_OUT, 2, 1), VECTOR(IN_OUT, 4, 1))},

    // Level 2.
    {BLAS("gemv"),
     USES(ONE(ALPHA, 4), MATRIX(IN, 5, 2, 3), VECTOR(IN, 7, 3, OR(1, 0, 2)), ONE(BETA, 9),
          VECTOR(IN_OUT, 10, 2, OR(1, 0, 3)))},
    {BLAS("gemvStridedBatched"),
     USES(ONE(ALPHA, 4), MATRIX(IN, 5, 2, 3, EACH(7, 15)),
          VECTOR(IN, 8, 3, OR(1, 0, 2), EACH(10, 15)), ONE(BETA, 11),
          VECTOR(IN_OUT, 12, 2, OR(1, 0, 3), EACH(14, 15)))},
    {BLAS("ger?([uc])"),
     USES(ONE(ALPHA, 3), VECTOR(IN, 4, 1), VECTOR(IN, 6, 2), MATRIX(IN_OUT, 8, 1, 2))},
    {BLAS("@(sy|he)mv"),
     USES(ONE(ALPHA, 3), TRIANGLE(IN, 4, 2), VECTOR(IN, 6, 2), ONE(BETA, 8), VECTOR(IN_OUT, 9, 2))},
    {BLAS("syr"), USES(ONE(ALPHA, 3), VECTOR(IN, 4, 2), TRIANGLE(IN_OUT, 6, 2))},
    {BLAS("her"), USES(ONE(ALPHA, 3, REAL), VECTOR(IN, 4, 2), TRIANGLE(IN_OUT, 6, 2))},
    {BLAS("@(sy|he)r2"),
     USES(ONE(ALPHA, 3), VECTOR(IN, 4, 2), VECTOR(IN, 6, 2), TRIANGLE(IN_OUT, 8, 2))},
    {BLAS("tr[ms]v"), USES(TRIANGLE(IN, 5, 4), VECTOR(IN_OUT, 7, 4))},

    // Level 3.
    {BLAS("gemm?(3m)"),
     USES(ONE(ALPHA, 6), MATRIX(IN, 7, 3, 5, OR(1, 5, 3)), MATRIX(IN, 9, 5, 4, OR(2, 4, 5)),
          ONE(BETA, 11), MATRIX(IN_OUT, 12, 3, 4))},
    {BLAS("gemmStridedBatched"),
     USES(ONE(ALPHA, 6), MATRIX(IN, 7, 3, 5, OR(1, 5, 3), EACH(9, 17)),
          MATRIX(IN, 10, 5, 4, OR(2, 4, 5), EACH(12, 17)), ONE(BETA, 13),
          MATRIX(IN_OUT, 14, 3, 4, EACH(16, 17)))},
    {BLAS("@(sy|he)mm"),
     USES(ONE(ALPHA, 5), TRIANGLE(IN, 6, 3, OR(1, 4, 4)), MATRIX(IN, 8, 3, 4), ONE(BETA, 10),
          MATRIX(IN_OUT, 11, 3, 4))},
    {BLAS("syrk"),
     USES(ONE(ALPHA, 5), MATRIX(IN, 6, 3, 4, OR(2, 4, 3)), ONE(BETA, 8), TRIANGLE(IN_OUT, 9, 3))},
    {BLAS("herk"),
     USES(ONE(ALPHA, 5, REAL), MATRIX(IN, 6, 3, 4, OR(2, 4, 3)), ONE(BETA, 8, REAL),
          TRIANGLE(IN_OUT, 9, 3))},
    {BLAS("syr@(2k|kx)"),
     USES(ONE(ALPHA, 5), MATRIX(IN, 6, 3, 4, OR(2, 4, 3)), MATRIX(IN, 8, 3, 4, OR(2, 4, 3)),
          ONE(BETA, 10), TRIANGLE(IN_OUT, 11, 3))},
    {BLAS("her@(2k|kx)"),
     USES(ONE(ALPHA, 5), MATRIX(IN, 6, 3, 4, OR(2, 4, 3)), MATRIX(IN, 8, 3, 4, OR(2, 4, 3)),
          ONE(BETA, 10, REAL), TRIANGLE(IN_OUT, 11, 3))},
    {BLAS("trmm"),
     USES(ONE(ALPHA, 7), TRIANGLE(IN, 8, 5, OR(1, 6, 6)), MATRIX(IN, 10, 5, 6),
          MATRIX(OUT, 12, 5, 6))},
    {BLAS("trsm"), USES(ONE(ALPHA, 7), TRIANGLE(IN, 8, 5, OR(1, 6, 6)), MATRIX(IN_OUT, 10, 5, 6))},
    {BLAS("geam"),
     USES(ONE(ALPHA, 5), MATRIX(IN, 6, 3, 4, OR(1, 4, 3)), ONE(ALPHA, 8),
          MATRIX(IN, 9, 3, 4, OR(2, 4, 3)), MATRIX(OUT, 11, 3, 4))},
    {BLAS("dgmm"), USES(MATRIX(IN, 4, 2, 3), VECTOR(IN, 6, 2, OR(1, 0, 3)), MATRIX(OUT, 8, 2, 3))},

    // cuSOLVER.
    {SOLVER("potrf", "potrf"), USES(TRIANGLE(IN_OUT, 3, 2), ONE(WORKSPACE, 5), ONE(INFO, 7)),
     .size_arguments = 5},
    {SOLVER("potrs", "potrs"), USES(TRIANGLE(IN, 4, 2), MATRIX(IN_OUT, 6, 2, 3), ONE(INFO, 8))},
    {SOLVER("getrf", "getrf"),
     USES(MATRIX(IN_OUT, 3, 1, 2), ARRAY(OUT, 6, 1, .shortest = 2, INTEGER), ONE(INFO, 7))},
    {SOLVER("getrs", "getrs"),
     USES(MATRIX(IN, 4, 2, 2), ARRAY(IN, 6, 2, INTEGER), MATRIX(IN_OUT, 7, 2, 3), ONE(INFO, 9))},
    {SOLVER("geqrf", "geqrf"),
     USES(MATRIX(IN_OUT, 3, 1, 2), ARRAY(OUT, 5, 1, .shortest = 2), ONE(WORKSPACE, 6), ONE(INFO, 8)),
     .size_arguments = 5},
    {SOLVER("ormqr", "unmqr"),
     USES(MATRIX(IN, 6, 3, 5, OR(1, 4, 5), .triangular = true), ARRAY(IN, 8, 5),
          MATRIX(IN_OUT, 9, 3, 4), ONE(WORKSPACE, 11), ONE(INFO, 13)),
     .size_arguments = 11},
    {SOLVER("orgqr", "ungqr"),
     USES(MATRIX(IN_OUT, 4, 1, 2, .triangular = true), ARRAY(IN, 6, 3), ONE(WORKSPACE, 7),
          ONE(INFO, 9)),
     .size_arguments = 7},
    {SOLVER("syevd", "heevd"),
     USES(TRIANGLE(IN_OUT, 4, 3), ARRAY(OUT, 6, 3, REAL), ONE(WORKSPACE, 7), ONE(INFO, 9)),
     .size_arguments = 7},
    {.names = {0}},
};
// clang-format on

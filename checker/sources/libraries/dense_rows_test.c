// The operands of calls, against spans worked out from the routines' definitions.
#include "checker/sources/libraries/dense_rows.h"
#include "offload/testing.h"

#include <string.h>

// Device addresses.
enum {
    HANDLE = 0x100,
    PARAMS = 0x200,
    A = 0x100000,
    B = 0x200000,
    C = 0x300000,
    X = 0x400000,
    Y = 0x500000,
    ALPHA = 0x600000,
    BETA = 0x700000,
    WORK = 0x800000,
    INFO = 0x900000,
    HOST = 0xa00000, // never to be listed
};

// NVIDIA's constants.
enum {
    PLAIN = 0,
    TRANSPOSED = 1,
    ADJOINT = 2,
    LEFT = 0,
    RIGHT = 1,
    LOWER = 0,
    UPPER = 1,
    UNIT = 1,
    NO_VECTORS = 0,
    VECTORS = 1,
    RANGE_BY_INDEX = 1002,
    R_32F = 0,
    R_64F = 1,
    R_16F = 2,
    R_8I = 3,
    C_32F = 4,
    C_64F = 5,
    R_32I = 10,
    R_16BF = 14,
    COMPUTE_16F = 64,
    COMPUTE_32F = 68,
    COMPUTE_64F = 70,
    COMPUTE_32I = 72,
};

enum {
    READ = 1,
    WRITTEN = 2,
    UPDATED = READ | WRITTEN,
    IN_PART = 4,
    SCRATCH = 8 | WRITTEN,
    SHAPED = 16,
};

static const double zero[2] = {0, 0};
static const double one[2] = {1, 0};

static ck_dense_use use;
static ck_dense_size_query query;

// A 32-bit argument, with rubbish in the rest of its word.
static int64_t i32(int value) {
    return (int64_t)(0xdeadbeef00000000 | (uint32_t)value);
}

static int64_t letter(char value) {
    return i32(0x5a5a5a00 | value);
}

static int64_t at(const void *host) {
    return (int64_t)host;
}

static const ck_dense_routine *find(const char *symbol) {
    const ck_dense_routine *routine = ck_dense_find(symbol);
    EXPECT(routine != NULL);
    return routine;
}

#define WORDS(...) ((const int64_t[]){HANDLE, __VA_ARGS__})
#define DESCRIBE(symbol, on_device, ...)                                                           \
    ck_dense_describe_call(find(symbol), WORDS(__VA_ARGS__), on_device, &use)
#define CALL(symbol, ...) EXPECT(DESCRIBE(symbol, false, __VA_ARGS__))
#define CALL_IN_DEVICE_MODE(symbol, ...) EXPECT(DESCRIBE(symbol, true, __VA_ARGS__))
#define ASK(symbol, ...) ck_dense_describe_size_query(find(symbol), WORDS(__VA_ARGS__), &query)

// All lengths are in bytes.
static ck_span run(int64_t start, int width) {
    return (ck_span){.start = start, .width = width};
}

static ck_span runs(int64_t start, int width, int64_t count, int64_t stride) {
    return (ck_span){start, width, 1, {count}, {stride}};
}

static ck_span batch(ck_span matrix, int count, int64_t stride) {
    matrix.count[matrix.dimensions] = count;
    matrix.stride[matrix.dimensions++] = stride;
    return matrix;
}

// Where a table and the operand behind it share the name, this is the one behind.
static const ck_dense_operand *named(const char *name) {
    const ck_dense_operand *last = NULL;
    for (int i = 0; i < use.count; i++) {
        last = strcmp(use.operands[i].name, name) == 0 ? &use.operands[i] : last;
    }
    EXPECT(last != NULL);
    return last;
}

static bool is(const ck_dense_operand *operand, int access, ck_span span) {
    return ck_span_equal(&operand->span, &span) && operand->reads == ((access & READ) != 0) &&
           operand->writes == ((access & WRITTEN) != 0) &&
           operand->partial == ((access & IN_PART) != 0) &&
           (operand->part.storage != CK_NO_PART) == ((access & SHAPED) != 0) &&
           operand->scratch == ((access & SCRATCH) == SCRATCH);
}

static bool has(const char *name, int access, ck_span span) {
    return is(named(name), access, span) && named(name)->table_length == 0;
}

static bool has_behind(const char *name, int access, ck_span span, int64_t table, int length) {
    const ck_dense_operand *behind = named(name);
    const ck_dense_operand *pointers = behind - 1;
    return is(behind, access, span) && behind->table == table && behind->table_length == length &&
           strcmp(pointers->name, name) == 0 && is(pointers, READ, run(table, 8 * length)) &&
           pointers->table_length == 0 && pointers->real_bytes == 0;
}

static void test_symbols(void) {
    static const char *const without_rows[] = {
        "",
        "cublas",
        "cublas_64",
        "cublasDdot",
        "cublasDgemm",
        "cublasDgemm_64",
        "cublasDrotm_v2",
        "cublasDherk_v2",
        "cublasDgemm_v2_64_64",
        "cublasDgetrfBatched_64",
        "cublasDgemm_v2_with_an_ending_that_is_longer_than_any_symbol_of_the_table",
        "cusolverDnDpotrf_64",
        "cusolverDnDpotrf_bufferSize",
        "hipblasDgemm_v2",
    };
    for (size_t i = 0; i < sizeof without_rows / sizeof *without_rows; i++) {
        EXPECT(ck_dense_find(without_rows[i]) == NULL);
    }
    const ck_dense_routine *first = find("cublasDgemm_v2");
    EXPECT(find("cublasDgemm_v2_64") != first && find("cublasDgemm_v2") == first);
}

static void test_vectors(void) {
    CALL("cublasDaxpy_v2", i32(10), at(one), X, i32(-3), Y, i32(1));
    EXPECT(use.count == 2 && !use.blocks && use.info.start == 0);
    EXPECT(has("x", READ, runs(X, 8, 10, 24)) && has("y", UPDATED, run(Y, 80)));
    EXPECT(named("x")->real_bytes == 8);

    CALL("cublasCcopy_v2", i32(10), X, i32(0), Y, i32(2));
    EXPECT(has("x", READ, run(X, 8)) && has("y", WRITTEN, runs(Y, 8, 10, 16)));
    EXPECT(named("x")->real_bytes == 4);

    const int64_t long_length = (int64_t)5 << 32;
    CALL("cublasSswap_v2_64", long_length, X, 2, 0, 1);
    EXPECT(use.count == 1 && has("x", UPDATED, runs(X, 4, long_length, 8)));

    CALL_IN_DEVICE_MODE("cublasZrot_v2", i32(2), X, i32(1), Y, i32(1), ALPHA, BETA);
    EXPECT(has("c", READ, run(ALPHA, 8)) && has("s", READ, run(BETA, 16)));
    CALL_IN_DEVICE_MODE("cublasZdrot_v2", i32(2), X, i32(1), Y, i32(1), ALPHA, BETA);
    EXPECT(has("s", READ, run(BETA, 8)));
}

static void test_results(void) {
    CALL("cublasZdotc_v2", i32(3), X, i32(1), Y, i32(1), HOST);
    EXPECT(use.count == 2 && use.blocks);
    CALL_IN_DEVICE_MODE("cublasZdotc_v2", i32(3), X, i32(1), Y, i32(1), C);
    EXPECT(use.count == 3 && !use.blocks && has("result", WRITTEN, run(C, 16)));

    CALL_IN_DEVICE_MODE("cublasDznrm2_v2", i32(3), X, i32(1), C);
    EXPECT(has("x", READ, run(X, 48)) && has("result", WRITTEN, run(C, 8)));
    CALL_IN_DEVICE_MODE("cublasDznrm2_v2", i32(3), X, i32(-1), C);
    EXPECT(use.count == 1 && has("result", WRITTEN, run(C, 8)));

    CALL_IN_DEVICE_MODE("cublasIzamax_v2", i32(3), X, i32(1), C);
    EXPECT(has("result", WRITTEN, run(C, 4)) && named("result")->real_bytes == 0);
    CALL_IN_DEVICE_MODE("cublasIsamin_v2_64", 3, X, 1, C);
    EXPECT(has("x", READ, run(X, 12)) && has("result", WRITTEN, run(C, 8)));
}

// m = 2, n = 3 and k = 5.
static void call_gemm(int transa, int transb, const double *alpha, const double *beta) {
    CALL("cublasZgemm_v2", i32(transa), i32(transb), i32(2), i32(3), i32(5), at(alpha), A, i32(10),
         B, i32(20), at(beta), C, i32(30));
}

static void test_transposes_and_sides(void) {
    call_gemm(PLAIN, ADJOINT, one, one);
    EXPECT(use.count == 3 && has("C", UPDATED, runs(C, 32, 3, 480)));
    EXPECT(has("A", READ, runs(A, 32, 5, 160)) && has("B", READ, runs(B, 48, 5, 320)));
    call_gemm(TRANSPOSED, PLAIN, one, one);
    EXPECT(has("A", READ, runs(A, 80, 2, 160)) && has("B", READ, runs(B, 80, 3, 320)));

    CALL("cublasDgemv_v2", i32(TRANSPOSED), i32(2), i32(3), at(one), A, i32(4), X, i32(1), at(one),
         Y, i32(1));
    EXPECT(has("A", READ, runs(A, 16, 3, 32)));
    EXPECT(has("x", READ, run(X, 16)) && has("y", UPDATED, run(Y, 24)));

    CALL("cublasDsymm_v2", i32(RIGHT), i32(LOWER), i32(2), i32(3), at(one), A, i32(4), B, i32(2),
         at(one), C, i32(2));
    EXPECT(has("A", READ | SHAPED, runs(A, 24, 3, 32)) && has("B", READ, run(B, 48)));

    CALL("cublasZherk_v2", i32(LOWER), i32(ADJOINT), i32(2), i32(5), at(one), A, i32(6), at(one), C,
         i32(3));
    EXPECT(has("A", READ, runs(A, 80, 2, 96)) && has("C", UPDATED | SHAPED, runs(C, 32, 2, 48)));

    CALL("cublasSdgmm", i32(LEFT), i32(2), i32(3), A, i32(2), X, i32(1), C, i32(2));
    EXPECT(has("x", READ, run(X, 8)) && has("C", WRITTEN, run(C, 24)));
}

static void test_factors(void) {
    call_gemm(PLAIN, PLAIN, zero, one);
    EXPECT(use.count == 1 && named("C")->reads);
    call_gemm(PLAIN, PLAIN, one, (const double[]){-0.0, 0});
    EXPECT(use.count == 3 && has("C", WRITTEN, runs(C, 32, 3, 480)));
    call_gemm(PLAIN, PLAIN, NULL, (const double[]){0, 1});
    EXPECT(use.count == 3 && named("C")->reads);

    // What follows a real factor is no part of it.
    CALL("cublasZdscal_v2", i32(2), at((const double[]){0, 1}), X, i32(1));
    EXPECT(has("x", WRITTEN, run(X, 32)));

    CALL("cublasDgeam", i32(PLAIN), i32(TRANSPOSED), i32(2), i32(3), at(zero), A, i32(4), at(one),
         B, i32(4), C, i32(2));
    EXPECT(use.count == 2 && has("B", READ, runs(B, 24, 2, 32)) && has("C", WRITTEN, run(C, 48)));
    CALL("cublasDgeam", i32(PLAIN), i32(TRANSPOSED), i32(2), i32(3), at(one), A, i32(4), at(zero),
         B, i32(4), C, i32(2));
    EXPECT(use.count == 2 && has("A", READ, runs(A, 16, 3, 32)));

    CALL("cublasDtrsm_v2", i32(LEFT), i32(LOWER), i32(PLAIN), i32(0), i32(2), i32(3), at(zero), A,
         i32(2), B, i32(2));
    EXPECT(use.count == 1 && has("B", WRITTEN, run(B, 48)));

    CALL_IN_DEVICE_MODE("cublasSgemm_v2", i32(PLAIN), i32(PLAIN), i32(2), i32(3), i32(5), ALPHA, A,
                        i32(2), B, i32(5), BETA, C, i32(2));
    EXPECT(use.count == 5 && has("alpha", READ, run(ALPHA, 4)) && has("beta", READ, run(BETA, 4)));
    EXPECT(has("A", READ | IN_PART, run(A, 40)) && has("C", WRITTEN, run(C, 24)));
}

static void *fetch_one_for_beta(ck_range range) {
    double *factor = ck_allocated(calloc(2, sizeof *factor));
    *factor = range.start == BETA;
    return factor;
}

static void test_fetched_factors(void) {
    const int64_t *words = WORDS(PLAIN, 2, 3, ALPHA, A, 2, X, 1, BETA, Y, 1);
    EXPECT(ck_dense_describe_call(find("cublasDgemv_v2"), words, true, &use));
    EXPECT(use.has_unknown_factors && use.count == 5 && has("y", WRITTEN, run(Y, 16)));
    EXPECT(ck_dense_describe_with_factors(find("cublasDgemv_v2"), words, fetch_one_for_beta, &use));
    EXPECT(!use.has_unknown_factors && use.count == 3 && has("y", UPDATED, run(Y, 16)));

    CALL("cublasDaxpy_v2", i32(10), at(zero), X, i32(1), Y, i32(1));
    EXPECT(use.count == 0);
}

static bool has_diagonals(const char *name, int below, int above) {
    return named(name)->part.below == below && named(name)->part.above == above;
}

static void test_triangles_and_bands(void) {
    CALL("cublasZtrsv_v2", i32(UPPER), i32(PLAIN), i32(UNIT), i32(3), A, i32(4), X, i32(1));
    EXPECT(has_diagonals("A", -1, 3) && !named("A")->part.has_real_diagonal);

    CALL("cublasZhbmv_v2", i32(LOWER), i32(5), i32(2), at(one), A, i32(4), X, i32(1), at(one), Y,
         i32(1));
    EXPECT(has("A", READ | SHAPED, runs(A, 48, 5, 64)) && has_diagonals("A", 2, 0));
    EXPECT(named("A")->part.has_real_diagonal);

    CALL("cublasDgbmv_v2", i32(PLAIN), i32(4), i32(5), i32(1), i32(2), at(one), A, i32(6), X,
         i32(1), at(one), Y, i32(1));
    EXPECT(has("A", READ | SHAPED, runs(A, 32, 5, 48)) && has_diagonals("A", 1, 2));

    CALL("cublasDspr_v2", i32(UPPER), i32(4), at(one), X, i32(1), A);
    EXPECT(has("AP", UPDATED | SHAPED, run(A, 80)) && has_diagonals("AP", 0, 4));

    CALL("cusolverDnDorgqr", i32(5), i32(3), i32(2), A, i32(5), X, WORK, i32(9), INFO);
    EXPECT(is(use.operands, READ | SHAPED, run(A, 80)) && has("A", WRITTEN, run(A, 120)));

    CALL("cublasDtrsv_v2_64", i32(UPPER), i32(PLAIN), i32(0), INT64_MAX - 1, A, 4, X, 1);
    EXPECT(named("A")->partial && named("A")->part.storage == CK_NO_PART);
}

static void test_extreme_sizes(void) {
    CALL("cublasDgemm_v2", i32(PLAIN), i32(PLAIN), i32(0), i32(3), i32(5), at(one), A, i32(1), B,
         i32(5), at(one), C, i32(1));
    EXPECT(use.count == 0);
    CALL("cublasDgemm_v2", i32(PLAIN), i32(PLAIN), i32(2), i32(3), i32(0), at(one), A, i32(2), B,
         i32(1), at(one), C, i32(2));
    EXPECT(use.count == 1 && has("C", UPDATED, run(C, 48)));

    CALL("cusolverDnDpotrf", i32(LOWER), i32(-1), A, i32(1), WORK, i32(9), INFO);
    EXPECT(use.count == 1 && use.info.start == INFO);

    CALL("cublasZgeru_v2_64", INT64_MAX, INT64_MAX, at(one), X, INT64_MIN, Y, 1, A, INT64_MAX);
    for (int i = 0; i < 3; i++) {
        EXPECT(ck_span_end(&use.operands[i].span) > (int64_t)1 << 48);
    }
}

static void test_strided_batches(void) {
    const int64_t far = (int64_t)1 << 33;
    CALL("cublasDgemmStridedBatched", i32(PLAIN), i32(PLAIN), i32(2), i32(3), i32(5), at(one), A,
         i32(4), far, B, i32(5), 0, at(zero), C, i32(2), -100, i32(7));
    EXPECT(has("A", READ, batch(runs(A, 16, 5, 32), 7, 8 * far)));
    EXPECT(has("B", READ, run(B, 120)));
    EXPECT(has("C", WRITTEN, runs(C - 4800, 48, 7, 800)));

    CALL("cublasDgemvStridedBatched_64", i32(PLAIN), 2, 3, at(one), A, 2, 6, X, 2, 50, at(one), Y,
         1, 10, 4);
    EXPECT(has("A", READ, run(A, 192)) && has("x", READ, batch(runs(X, 8, 3, 16), 4, 400)));
    EXPECT(has("y", UPDATED, runs(Y, 16, 4, 80)));
}

static void test_tables_of_pointers(void) {
    CALL("cublasDgemmBatched", i32(TRANSPOSED), i32(PLAIN), i32(2), i32(3), i32(5), at(one), A,
         i32(6), B, i32(5), at(zero), C, i32(4), i32(7));
    EXPECT(use.count == 6 && has_behind("Aarray", READ, runs(0, 40, 2, 48), A, 7));
    EXPECT(has_behind("Barray", READ, run(0, 120), B, 7));
    EXPECT(has_behind("Carray", WRITTEN, runs(0, 16, 3, 32), C, 7));

    CALL("cublasDtrsmBatched", i32(RIGHT), i32(LOWER), i32(PLAIN), i32(0), i32(2), i32(3), at(zero),
         A, i32(3), B, i32(2), i32(7));
    EXPECT(use.count == 2 && has_behind("B", WRITTEN, run(0, 48), B, 7));

    CALL("cublasSgetrfBatched", i32(3), A, i32(3), X, INFO, i32(7));
    EXPECT(has_behind("A", UPDATED, run(0, 36), A, 7) && has("P", WRITTEN, run(X, 84)));
    EXPECT(has("info", WRITTEN, run(INFO, 28)) && use.info.end == INFO + 28);

    CALL("cublasCgeqrfBatched", i32(5), i32(3), A, i32(5), X, HOST, i32(7));
    EXPECT(use.count == 4 && !use.blocks && has_behind("TauArray", WRITTEN, run(0, 24), X, 7));

    CALL("cusolverDnDpotrsBatched", i32(LOWER), i32(3), i32(1), A, i32(3), B, i32(3), INFO, i32(7));
    EXPECT(has_behind("A", READ | SHAPED, run(0, 72), A, 7));
    EXPECT(has("d_info", WRITTEN, run(INFO, 4)) && use.info.start == INFO);
}

static bool describe_gemm_ex(int input, int output, int compute) {
    return DESCRIBE("cublasGemmEx", true, i32(PLAIN), i32(PLAIN), i32(2), i32(3), i32(5), ALPHA, A,
                    i32(input), i32(2), B, i32(input), i32(5), BETA, C, i32(output), i32(2),
                    i32(compute), i32(-1));
}

static void test_types_as_arguments(void) {
    EXPECT(describe_gemm_ex(R_16BF, R_32F, COMPUTE_32F));
    EXPECT(has("A", READ | IN_PART, run(A, 20)) && named("A")->real_bytes == 0);
    EXPECT(has("C", WRITTEN, run(C, 24)) && named("C")->real_bytes == 4);
    EXPECT(describe_gemm_ex(R_16F, R_16F, COMPUTE_32F) && has("beta", READ, run(BETA, 4)));
    EXPECT(describe_gemm_ex(R_16F, R_16F, COMPUTE_16F) && has("beta", READ, run(BETA, 2)));
    EXPECT(describe_gemm_ex(C_64F, C_64F, COMPUTE_64F) && has("beta", READ, run(BETA, 16)));
    EXPECT(describe_gemm_ex(R_8I, R_32I, COMPUTE_32I) && has("B", READ | IN_PART, run(B, 15)));
    EXPECT(named("C")->real_bytes == 0);
    EXPECT(!describe_gemm_ex(99, R_32F, COMPUTE_32F) && !describe_gemm_ex(R_32F, -1, COMPUTE_32F));
    EXPECT(!describe_gemm_ex(R_32F, R_32F, 99));

    const uint16_t halves[2] = {0x8000, 0x3c00}; // -0 and 1
    CALL("cublasScalEx", i32(4), at(halves), i32(R_16F), X, i32(R_16F), i32(1), i32(R_32F));
    EXPECT(has("x", WRITTEN, run(X, 8)));
    EXPECT(!DESCRIBE("cublasScalEx", false, i32(4), at(halves), i32(99), X, i32(R_16F), i32(1),
                     i32(R_32F)));

    CALL_IN_DEVICE_MODE("cublasDotcEx_64", 4, X, i32(C_32F), 1, Y, i32(C_32F), 3, C, i32(C_32F),
                        i32(C_32F));
    EXPECT(has("y", READ, runs(Y, 8, 4, 24)) && has("result", WRITTEN, run(C, 8)));
}

static void test_factorizations(void) {
    CALL("cusolverDnZgetrf", i32(5), i32(3), A, i32(6), WORK, X, INFO);
    EXPECT(use.count == 4 && use.info.start == INFO && has("devInfo", WRITTEN, run(INFO, 4)));
    EXPECT(has("A", UPDATED, runs(A, 80, 3, 96)) && has("devIpiv", WRITTEN, run(X, 12)));
    EXPECT(has("Workspace", SCRATCH, run(WORK, 16)));

    CALL("cusolverDnXgetrf", PARAMS, 3, 5, i32(R_32F), A, 3, X, i32(R_32F), WORK, 1001, HOST, 64,
         INFO);
    EXPECT(use.count == 4 && has("A", UPDATED, run(A, 60)) && has("ipiv", WRITTEN, run(X, 24)));
    EXPECT(has("bufferOnDevice", SCRATCH, run(WORK, 1001)) && has("info", WRITTEN, run(INFO, 4)));

    CALL("cusolverDnDormqr", i32(RIGHT), i32(PLAIN), i32(5), i32(3), i32(2), A, i32(4), X, C,
         i32(5), WORK, i32(9), INFO);
    EXPECT(has("A", READ | SHAPED, runs(A, 24, 2, 32)) && has("tau", READ, run(X, 16)));
    EXPECT(has("C", UPDATED, run(C, 120)) && has("work", SCRATCH, run(WORK, 72)));
}

static void test_eigenvalues(void) {
    CALL("cusolverDnZhegvd", i32(1), i32(VECTORS), i32(LOWER), i32(3), A, i32(3), B, i32(4), X,
         WORK, i32(9), INFO);
    EXPECT(has("B", UPDATED | SHAPED, runs(B, 48, 3, 64)) && has("W", WRITTEN, run(X, 24)));
    EXPECT(!use.blocks);

    CALL("cusolverDnCheevdx", i32(VECTORS), i32(RANGE_BY_INDEX), i32(LOWER), i32(3), A, i32(3),
         i32(1), i32(2), HOST, X, WORK, i32(9), INFO);
    EXPECT(use.count == 5 && use.blocks && has("W", WRITTEN | IN_PART, run(X, 12)));

    CALL("cusolverDnDsyevjBatched", i32(VECTORS), i32(LOWER), i32(3), A, i32(4), X, WORK, i32(9),
         INFO, PARAMS, i32(7));
    EXPECT(is(use.operands, UPDATED | SHAPED, runs(A, 24, 21, 32)));
    EXPECT(has("A", WRITTEN | IN_PART, runs(A, 24, 21, 32)) && has("W", WRITTEN, run(X, 168)));
}

// m = 5 and n = 3.
static bool describe_gesvd(char jobu, char jobvt) {
    return DESCRIBE("cusolverDnDgesvd", false, letter(jobu), letter(jobvt), i32(5), i32(3), A,
                    i32(5), X, B, i32(6), C, i32(4), WORK, i32(9), Y, INFO);
}

static void call_gesvdj(int jobz, int econ) {
    CALL("cusolverDnDgesvdj", i32(jobz), i32(econ), i32(3), i32(5), A, i32(3), X, B, i32(3), C,
         i32(6), WORK, i32(9), INFO, PARAMS);
}

static void test_singular_values(void) {
    EXPECT(describe_gesvd('A', 'N') && use.count == 5 && has("U", WRITTEN, runs(B, 40, 5, 48)));
    EXPECT(describe_gesvd('S', 'A') && use.count == 6 && has("U", WRITTEN, runs(B, 40, 3, 48)));
    EXPECT(has("VT", WRITTEN, runs(C, 24, 3, 32)) && has("S", WRITTEN, run(X, 24)));
    EXPECT(describe_gesvd('O', 'N') && use.count == 4);
    EXPECT(!describe_gesvd('N', 'x'));

    call_gesvdj(VECTORS, 0);
    EXPECT(has("U", WRITTEN, run(B, 72)) && has("V", WRITTEN, runs(C, 40, 5, 48)));
    call_gesvdj(VECTORS, 1);
    EXPECT(has("V", WRITTEN, runs(C, 40, 3, 48)));
    call_gesvdj(NO_VECTORS, 0);
    EXPECT(use.count == 4);
}

static bool asks(const char *routine, int count, const int64_t *words) {
    return strcmp(query.routine, routine) == 0 && query.count == count &&
           memcmp(query.words, words, count * sizeof *words) == 0 && query.workspace == WORK &&
           query.answers[0] == 0 && query.answers[1] == 0;
}

static void test_size_queries(void) {
    const int64_t size = at(&query.answers[0]);
    const int64_t unused = at(&query.answers[1]);

    EXPECT(ASK("cusolverDnDsyevj", i32(VECTORS), i32(LOWER), i32(3), A, i32(4), X, WORK, i32(9),
               INFO, PARAMS));
    EXPECT(asks("cusolverDnDsyevj_bufferSize", 9, WORDS(VECTORS, LOWER, 3, A, 4, X, size, PARAMS)));
    EXPECT(query.given == 9 && !query.in_bytes);

    query.answers[0] = query.answers[1] = 1;
    EXPECT(ASK("cusolverDnSgetrf", i32(5), i32(3), A, i32(6), WORK, X, INFO));
    EXPECT(asks("cusolverDnSgetrf_bufferSize", 6, WORDS(5, 3, A, 6, size)));
    EXPECT(query.given == -1 && !query.in_bytes);

    const int64_t bytes = (int64_t)3 << 32;
    EXPECT(ASK("cusolverDnXpotrf", PARAMS, i32(LOWER), 3, i32(R_64F), A, 4, i32(R_64F), WORK, bytes,
               HOST, 64, INFO));
    EXPECT(asks("cusolverDnXpotrf_bufferSize", 10,
                WORDS(PARAMS, LOWER, 3, R_64F, A, 4, R_64F, size, unused)));
    EXPECT(query.given == bytes && query.in_bytes);

    EXPECT(!ASK("cusolverDnDpotrs", i32(LOWER), i32(3), i32(1), A, i32(3), B, i32(3), INFO));
}

int main(void) {
    test_symbols();
    test_vectors();
    test_results();
    test_transposes_and_sides();
    test_factors();
    test_fetched_factors();
    test_triangles_and_bands();
    test_extreme_sizes();
    test_strided_batches();
    test_tables_of_pointers();
    test_types_as_arguments();
    test_factorizations();
    test_eigenvalues();
    test_singular_values();
    test_size_queries();
    return 0;
}

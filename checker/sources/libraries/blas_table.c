// cuBLAS's rows. In a size, `trans` is 0 for no transpose, and `side` and `mode` are 0 for left.
#include "checker/sources/libraries/dense_table.h"

#include <stddef.h>

// clang-format off
const ck_dense_row ck_blas_rows[] = {
    // Level 1.
    {NAMES("I[sdcz]amax_v2 I[sdcz]amin_v2"),
     TAKES(n, x, incx, result),
     USES(VECTOR(IN, x, n, incx, WHEN(incx > 0)), RESULT(result, INDICES))},

    {NAMES("[SD]asum_v2 S[c]asum_v2 D[z]asum_v2 [SD]nrm2_v2 S[c]nrm2_v2 D[z]nrm2_v2"),
     TAKES(n, x, incx, result),
     USES(VECTOR(IN, x, n, incx, WHEN(incx > 0)), RESULT(result, REAL))},

    {NAMES("[SDCZ]axpy_v2"),
     TAKES(n, alpha, x, incx, y, incy),
     USES(SCALAR(alpha), VECTOR(IN, x, n, incx, TIMES(alpha)),
          VECTOR(IN_OUT, y, n, incy, PLUS(alpha)))},

    {NAMES("[SDCZ]copy_v2"),
     TAKES(n, x, incx, y, incy),
     USES(VECTOR(IN, x, n, incx), VECTOR(OUT, y, n, incy))},

    {NAMES("[SD]dot_v2 [CZ]dotu_v2 [CZ]dotc_v2"),
     TAKES(n, x, incx, y, incy, result),
     USES(VECTOR(IN, x, n, incx), VECTOR(IN, y, n, incy), RESULT(result))},

    {NAMES("[SDCZ]rot_v2"),
     TAKES(n, x, incx, y, incy, c, s),
     USES(VECTOR(IN_OUT, x, n, incx), VECTOR(IN_OUT, y, n, incy), SCALAR(c, REAL), SCALAR(s))},

    {NAMES("[C]srot_v2 [Z]drot_v2"),
     TAKES(n, x, incx, y, incy, c, s),
     USES(VECTOR(IN_OUT, x, n, incx), VECTOR(IN_OUT, y, n, incy),
          SCALAR(c, REAL), SCALAR(s, REAL))},

    {NAMES("[SDCZ]scal_v2"),
     TAKES(n, alpha, x, incx),
     USES(SCALAR(alpha), VECTOR(IN_OUT, x, n, incx, TIMES(alpha)))},

    {NAMES("[C]sscal_v2 [Z]dscal_v2"),
     TAKES(n, alpha, x, incx),
     USES(SCALAR(alpha, REAL), VECTOR(IN_OUT, x, n, incx, TIMES(alpha)))},

    {NAMES("[SDCZ]swap_v2"),
     TAKES(n, x, incx, y, incy),
     USES(VECTOR(IN_OUT, x, n, incx), VECTOR(IN_OUT, y, n, incy))},

    // Level 1, with types as arguments.
    {NAMES("IamaxEx IaminEx"),
     TAKES(n, x, xType, incx, result),
     USES(VECTOR(IN, x, n, incx, TYPE(xType), WHEN(incx > 0)), RESULT(result, INDICES))},

    {NAMES("AsumEx"),
     TAKES(n, x, xType, incx, result, resultType, executiontype),
     USES(VECTOR(IN, x, n, incx, TYPE(xType), WHEN(incx > 0)), RESULT(result, TYPE(resultType)))},

    // A norm is real, even where the result's type is given as complex.
    {NAMES("Nrm2Ex"),
     TAKES(n, x, xType, incx, result, resultType, executionType),
     USES(VECTOR(IN, x, n, incx, TYPE(xType), WHEN(incx > 0)),
          RESULT(result, TYPE(resultType), REAL))},

    {NAMES("AxpyEx"),
     TAKES(n, alpha, alphaType, x, xType, incx, y, yType, incy, executiontype),
     USES(SCALAR(alpha, TYPE(alphaType)),
          VECTOR(IN, x, n, incx, TYPE(xType), TIMES(alpha)),
          VECTOR(IN_OUT, y, n, incy, TYPE(yType), PLUS(alpha)))},

    {NAMES("CopyEx"),
     TAKES(n, x, xType, incx, y, yType, incy),
     USES(VECTOR(IN, x, n, incx, TYPE(xType)), VECTOR(OUT, y, n, incy, TYPE(yType)))},

    {NAMES("DotEx DotcEx"),
     TAKES(n, x, xType, incx, y, yType, incy, result, resultType, executionType),
     USES(VECTOR(IN, x, n, incx, TYPE(xType)), VECTOR(IN, y, n, incy, TYPE(yType)),
          RESULT(result, TYPE(resultType)))},

    {NAMES("RotEx"),
     TAKES(n, x, xType, incx, y, yType, incy, c, s, csType, executiontype),
     USES(VECTOR(IN_OUT, x, n, incx, TYPE(xType)), VECTOR(IN_OUT, y, n, incy, TYPE(yType)),
          SCALAR(c, TYPE(csType), REAL), SCALAR(s, TYPE(csType)))},

    {NAMES("ScalEx"),
     TAKES(n, alpha, alphaType, x, xType, incx, executionType),
     USES(SCALAR(alpha, TYPE(alphaType)), VECTOR(IN_OUT, x, n, incx, TYPE(xType), TIMES(alpha)))},

    {NAMES("SwapEx"),
     TAKES(n, x, xType, incx, y, yType, incy),
     USES(VECTOR(IN_OUT, x, n, incx, TYPE(xType)), VECTOR(IN_OUT, y, n, incy, TYPE(yType)))},

    // Level 2.
    {NAMES("[SDCZ]gemv_v2"),
     TAKES(trans, m, n, alpha, A, lda, x, incx, beta, y, incy),
     USES(SCALAR(alpha), SCALAR(beta),
          MATRIX(IN, A, m, n, lda, TIMES(alpha)),
          VECTOR(IN, x, trans ? m : n, incx, TIMES(alpha)),
          VECTOR(IN_OUT, y, trans ? n : m, incy, TIMES(beta)))},

    {NAMES("[SDCZ]gemvBatched"),
     TAKES(trans, m, n, alpha, Aarray, lda, xarray, incx, beta, yarray, incy, batchCount),
     USES(SCALAR(alpha), SCALAR(beta),
          MATRIX(IN, Aarray, m, n, lda, TIMES(alpha), IN_TABLE(batchCount)),
          VECTOR(IN, xarray, trans ? m : n, incx, TIMES(alpha), IN_TABLE(batchCount)),
          VECTOR(IN_OUT, yarray, trans ? n : m, incy, TIMES(beta), IN_TABLE(batchCount)))},

    {NAMES("[SDCZ]gemvStridedBatched"),
     TAKES(trans, m, n, alpha, A, lda, strideA, x, incx, stridex, beta, y, incy, stridey,
           batchCount),
     USES(SCALAR(alpha), SCALAR(beta),
          MATRIX(IN, A, m, n, lda, TIMES(alpha), STRIDED(strideA, batchCount)),
          VECTOR(IN, x, trans ? m : n, incx, TIMES(alpha), STRIDED(stridex, batchCount)),
          VECTOR(IN_OUT, y, trans ? n : m, incy, TIMES(beta), STRIDED(stridey, batchCount)))},

    {NAMES("[SD]ger_v2 [CZ]geru_v2 [CZ]gerc_v2"),
     TAKES(m, n, alpha, x, incx, y, incy, A, lda),
     USES(SCALAR(alpha),
          VECTOR(IN, x, m, incx, TIMES(alpha)),
          VECTOR(IN, y, n, incy, TIMES(alpha)),
          MATRIX(IN_OUT, A, m, n, lda, PLUS(alpha)))},

    {NAMES("[SDCZ]symv_v2 [CZ]hemv_v2"),
     TAKES(uplo, n, alpha, A, lda, x, incx, beta, y, incy),
     USES(SCALAR(alpha), SCALAR(beta),
          TRIANGLE(IN, A, n, lda, TIMES(alpha)),
          VECTOR(IN, x, n, incx, TIMES(alpha)),
          VECTOR(IN_OUT, y, n, incy, TIMES(beta)))},

    {NAMES("[SDCZ]syr_v2"),
     TAKES(uplo, n, alpha, x, incx, A, lda),
     USES(SCALAR(alpha), VECTOR(IN, x, n, incx, TIMES(alpha)),
          TRIANGLE(IN_OUT, A, n, lda, PLUS(alpha)))},

    {NAMES("[CZ]her_v2"),
     TAKES(uplo, n, alpha, x, incx, A, lda),
     USES(SCALAR(alpha, REAL), VECTOR(IN, x, n, incx, TIMES(alpha)),
          TRIANGLE(IN_OUT, A, n, lda, PLUS(alpha)))},

    {NAMES("[SDCZ]syr2_v2 [CZ]her2_v2"),
     TAKES(uplo, n, alpha, x, incx, y, incy, A, lda),
     USES(SCALAR(alpha),
          VECTOR(IN, x, n, incx, TIMES(alpha)),
          VECTOR(IN, y, n, incy, TIMES(alpha)),
          TRIANGLE(IN_OUT, A, n, lda, PLUS(alpha)))},

    {NAMES("[SDCZ]trmv_v2 [SDCZ]trsv_v2"),
     TAKES(uplo, trans, diag, n, A, lda, x, incx),
     USES(TRIANGLE(IN, A, n, lda), VECTOR(IN_OUT, x, n, incx))},

    // Level 2: bands.
    {NAMES("[SDCZ]gbmv_v2"),
     TAKES(trans, m, n, kl, ku, alpha, A, lda, x, incx, beta, y, incy),
     USES(SCALAR(alpha), SCALAR(beta),
          PART(BAND, IN, A, m, n, lda, TIMES(alpha)),
          VECTOR(IN, x, trans ? m : n, incx, TIMES(alpha)),
          VECTOR(IN_OUT, y, trans ? n : m, incy, TIMES(beta)))},

    {NAMES("[SD]sbmv_v2 [CZ]hbmv_v2"),
     TAKES(uplo, n, k, alpha, A, lda, x, incx, beta, y, incy),
     USES(SCALAR(alpha), SCALAR(beta),
          PART(BAND_OF_TRIANGLE, IN, A, n, n, lda, TIMES(alpha)),
          VECTOR(IN, x, n, incx, TIMES(alpha)),
          VECTOR(IN_OUT, y, n, incy, TIMES(beta)))},

    {NAMES("[SDCZ]tbmv_v2 [SDCZ]tbsv_v2"),
     TAKES(uplo, trans, diag, n, k, A, lda, x, incx),
     USES(PART(BAND_OF_TRIANGLE, IN, A, n, n, lda), VECTOR(IN_OUT, x, n, incx))},

    // Level 2: packed triangles.
    {NAMES("[SD]spmv_v2 [CZ]hpmv_v2"),
     TAKES(uplo, n, alpha, AP, x, incx, beta, y, incy),
     USES(SCALAR(alpha), SCALAR(beta),
          PACKED(IN, AP, n, TIMES(alpha)),
          VECTOR(IN, x, n, incx, TIMES(alpha)),
          VECTOR(IN_OUT, y, n, incy, TIMES(beta)))},

    {NAMES("[SD]spr_v2 [CZ]hpr_v2"),
     TAKES(uplo, n, alpha, x, incx, AP),
     USES(SCALAR(alpha, REAL), VECTOR(IN, x, n, incx, TIMES(alpha)),
          PACKED(IN_OUT, AP, n, PLUS(alpha)))},

    {NAMES("[SD]spr2_v2 [CZ]hpr2_v2"),
     TAKES(uplo, n, alpha, x, incx, y, incy, AP),
     USES(SCALAR(alpha),
          VECTOR(IN, x, n, incx, TIMES(alpha)),
          VECTOR(IN, y, n, incy, TIMES(alpha)),
          PACKED(IN_OUT, AP, n, PLUS(alpha)))},

    {NAMES("[SDCZ]tpmv_v2 [SDCZ]tpsv_v2"),
     TAKES(uplo, trans, diag, n, AP, x, incx),
     USES(PACKED(IN, AP, n), VECTOR(IN_OUT, x, n, incx))},

    // Level 3: general products.
    {NAMES("[SDCZ]gemm_v2 [H]gemm [CZ]gemm3m"),
     TAKES(transa, transb, m, n, k, alpha, A, lda, B, ldb, beta, C, ldc),
     USES(SCALAR(alpha), SCALAR(beta),
          MATRIX(IN, A, transa ? k : m, transa ? m : k, lda, TIMES(alpha)),
          MATRIX(IN, B, transb ? n : k, transb ? k : n, ldb, TIMES(alpha)),
          MATRIX(IN_OUT, C, m, n, ldc, TIMES(beta)))},

    {NAMES("[HSDCZ]gemmBatched [C]gemm3mBatched"),
     TAKES(transa, transb, m, n, k, alpha, Aarray, lda, Barray, ldb, beta, Carray, ldc, batchCount),
     USES(SCALAR(alpha), SCALAR(beta),
          MATRIX(IN, Aarray, transa ? k : m, transa ? m : k, lda, TIMES(alpha),
                 IN_TABLE(batchCount)),
          MATRIX(IN, Barray, transb ? n : k, transb ? k : n, ldb, TIMES(alpha),
                 IN_TABLE(batchCount)),
          MATRIX(IN_OUT, Carray, m, n, ldc, TIMES(beta), IN_TABLE(batchCount)))},

    {NAMES("[HSDCZ]gemmStridedBatched [C]gemm3mStridedBatched"),
     TAKES(transa, transb, m, n, k, alpha, A, lda, strideA, B, ldb, strideB, beta, C, ldc, strideC,
           batchCount),
     USES(SCALAR(alpha), SCALAR(beta),
          MATRIX(IN, A, transa ? k : m, transa ? m : k, lda, TIMES(alpha),
                 STRIDED(strideA, batchCount)),
          MATRIX(IN, B, transb ? n : k, transb ? k : n, ldb, TIMES(alpha),
                 STRIDED(strideB, batchCount)),
          MATRIX(IN_OUT, C, m, n, ldc, TIMES(beta), STRIDED(strideC, batchCount)))},

    {NAMES("[SC]gemmEx [C]gemm3mEx"),
     TAKES(transa, transb, m, n, k, alpha, A, Atype, lda, B, Btype, ldb, beta, C, Ctype, ldc),
     USES(SCALAR(alpha), SCALAR(beta),
          MATRIX(IN, A, transa ? k : m, transa ? m : k, lda, TYPE(Atype), TIMES(alpha)),
          MATRIX(IN, B, transb ? n : k, transb ? k : n, ldb, TYPE(Btype), TIMES(alpha)),
          MATRIX(IN_OUT, C, m, n, ldc, TYPE(Ctype), TIMES(beta)))},

    {NAMES("GemmEx"),
     TAKES(transa, transb, m, n, k, alpha, A, Atype, lda, B, Btype, ldb, beta, C, Ctype, ldc,
           computeType, algo),
     USES(SCALAR(alpha, TYPE(Ctype), PRECISION(computeType)),
          SCALAR(beta, TYPE(Ctype), PRECISION(computeType)),
          MATRIX(IN, A, transa ? k : m, transa ? m : k, lda, TYPE(Atype), TIMES(alpha)),
          MATRIX(IN, B, transb ? n : k, transb ? k : n, ldb, TYPE(Btype), TIMES(alpha)),
          MATRIX(IN_OUT, C, m, n, ldc, TYPE(Ctype), TIMES(beta)))},

    {NAMES("GemmBatchedEx"),
     TAKES(transa, transb, m, n, k, alpha, Aarray, Atype, lda, Barray, Btype, ldb, beta, Carray,
           Ctype, ldc, batchCount, computeType, algo),
     USES(SCALAR(alpha, TYPE(Ctype), PRECISION(computeType)),
          SCALAR(beta, TYPE(Ctype), PRECISION(computeType)),
          MATRIX(IN, Aarray, transa ? k : m, transa ? m : k, lda, TYPE(Atype), TIMES(alpha),
                 IN_TABLE(batchCount)),
          MATRIX(IN, Barray, transb ? n : k, transb ? k : n, ldb, TYPE(Btype), TIMES(alpha),
                 IN_TABLE(batchCount)),
          MATRIX(IN_OUT, Carray, m, n, ldc, TYPE(Ctype), TIMES(beta), IN_TABLE(batchCount)))},

    {NAMES("GemmStridedBatchedEx"),
     TAKES(transa, transb, m, n, k, alpha, A, Atype, lda, strideA, B, Btype, ldb, strideB, beta, C,
           Ctype, ldc, strideC, batchCount, computeType, algo),
     USES(SCALAR(alpha, TYPE(Ctype), PRECISION(computeType)),
          SCALAR(beta, TYPE(Ctype), PRECISION(computeType)),
          MATRIX(IN, A, transa ? k : m, transa ? m : k, lda, TYPE(Atype), TIMES(alpha),
                 STRIDED(strideA, batchCount)),
          MATRIX(IN, B, transb ? n : k, transb ? k : n, ldb, TYPE(Btype), TIMES(alpha),
                 STRIDED(strideB, batchCount)),
          MATRIX(IN_OUT, C, m, n, ldc, TYPE(Ctype), TIMES(beta), STRIDED(strideC, batchCount)))},

    // Level 3: symmetric and Hermitian matrices.
    {NAMES("[SDCZ]symm_v2 [CZ]hemm_v2"),
     TAKES(side, uplo, m, n, alpha, A, lda, B, ldb, beta, C, ldc),
     USES(SCALAR(alpha), SCALAR(beta),
          TRIANGLE(IN, A, side ? n : m, lda, TIMES(alpha)),
          MATRIX(IN, B, m, n, ldb, TIMES(alpha)),
          MATRIX(IN_OUT, C, m, n, ldc, TIMES(beta)))},

    {NAMES("[SDCZ]syrk_v2"),
     TAKES(uplo, trans, n, k, alpha, A, lda, beta, C, ldc),
     USES(SCALAR(alpha), SCALAR(beta),
          MATRIX(IN, A, trans ? k : n, trans ? n : k, lda, TIMES(alpha)),
          TRIANGLE(IN_OUT, C, n, ldc, TIMES(beta)))},

    {NAMES("[CZ]herk_v2"),
     TAKES(uplo, trans, n, k, alpha, A, lda, beta, C, ldc),
     USES(SCALAR(alpha, REAL), SCALAR(beta, REAL),
          MATRIX(IN, A, trans ? k : n, trans ? n : k, lda, TIMES(alpha)),
          TRIANGLE(IN_OUT, C, n, ldc, TIMES(beta)))},

    {NAMES("[C]syrkEx [C]syrk3mEx"),
     TAKES(uplo, trans, n, k, alpha, A, Atype, lda, beta, C, Ctype, ldc),
     USES(SCALAR(alpha), SCALAR(beta),
          MATRIX(IN, A, trans ? k : n, trans ? n : k, lda, TYPE(Atype), TIMES(alpha)),
          TRIANGLE(IN_OUT, C, n, ldc, TYPE(Ctype), TIMES(beta)))},

    {NAMES("[C]herkEx [C]herk3mEx"),
     TAKES(uplo, trans, n, k, alpha, A, Atype, lda, beta, C, Ctype, ldc),
     USES(SCALAR(alpha, REAL), SCALAR(beta, REAL),
          MATRIX(IN, A, trans ? k : n, trans ? n : k, lda, TYPE(Atype), TIMES(alpha)),
          TRIANGLE(IN_OUT, C, n, ldc, TYPE(Ctype), TIMES(beta)))},

    {NAMES("[SDCZ]syr2k_v2 [SDCZ]syrkx"),
     TAKES(uplo, trans, n, k, alpha, A, lda, B, ldb, beta, C, ldc),
     USES(SCALAR(alpha), SCALAR(beta),
          MATRIX(IN, A, trans ? k : n, trans ? n : k, lda, TIMES(alpha)),
          MATRIX(IN, B, trans ? k : n, trans ? n : k, ldb, TIMES(alpha)),
          TRIANGLE(IN_OUT, C, n, ldc, TIMES(beta)))},

    {NAMES("[CZ]her2k_v2 [CZ]herkx"),
     TAKES(uplo, trans, n, k, alpha, A, lda, B, ldb, beta, C, ldc),
     USES(SCALAR(alpha), SCALAR(beta, REAL),
          MATRIX(IN, A, trans ? k : n, trans ? n : k, lda, TIMES(alpha)),
          MATRIX(IN, B, trans ? k : n, trans ? n : k, ldb, TIMES(alpha)),
          TRIANGLE(IN_OUT, C, n, ldc, TIMES(beta)))},

    // Level 3: triangular matrices.
    {NAMES("[SDCZ]trmm_v2"),
     TAKES(side, uplo, trans, diag, m, n, alpha, A, lda, B, ldb, C, ldc),
     USES(SCALAR(alpha),
          TRIANGLE(IN, A, side ? n : m, lda, TIMES(alpha)),
          MATRIX(IN, B, m, n, ldb, TIMES(alpha)),
          MATRIX(OUT, C, m, n, ldc))},

    {NAMES("[SDCZ]trsm_v2"),
     TAKES(side, uplo, trans, diag, m, n, alpha, A, lda, B, ldb),
     USES(SCALAR(alpha),
          TRIANGLE(IN, A, side ? n : m, lda, TIMES(alpha)),
          MATRIX(IN_OUT, B, m, n, ldb, TIMES(alpha)))},

    {NAMES("[SDCZ]trsmBatched"),
     TAKES(side, uplo, trans, diag, m, n, alpha, A, lda, B, ldb, batchCount),
     USES(SCALAR(alpha),
          TRIANGLE(IN, A, side ? n : m, lda, TIMES(alpha), IN_TABLE(batchCount)),
          MATRIX(IN_OUT, B, m, n, ldb, TIMES(alpha), IN_TABLE(batchCount)))},

    // Extensions.
    {NAMES("[SDCZ]geam"),
     TAKES(transa, transb, m, n, alpha, A, lda, beta, B, ldb, C, ldc),
     USES(SCALAR(alpha), SCALAR(beta),
          MATRIX(IN, A, transa ? n : m, transa ? m : n, lda, TIMES(alpha)),
          MATRIX(IN, B, transb ? n : m, transb ? m : n, ldb, TIMES(beta)),
          MATRIX(OUT, C, m, n, ldc))},

    {NAMES("[SDCZ]dgmm"),
     TAKES(mode, m, n, A, lda, x, incx, C, ldc),
     USES(MATRIX(IN, A, m, n, lda), VECTOR(IN, x, mode ? n : m, incx), MATRIX(OUT, C, m, n, ldc))},

    {NAMES(NULL)},
};

// An ignored `info` is in host memory. It only reports bad arguments, so the call doesn't block.
const ck_dense_row ck_blas_solver_rows[] = {
    {NAMES("[SDCZ]tpttr"),
     TAKES(uplo, n, AP, A, lda),
     USES(PACKED(IN, AP, n), TRIANGLE(OUT, A, n, lda))},

    {NAMES("[SDCZ]trttp"),
     TAKES(uplo, n, A, lda, AP),
     USES(TRIANGLE(IN, A, n, lda), PACKED(OUT, AP, n))},

    {NAMES("[SDCZ]getrfBatched"),
     TAKES(n, A, lda, P, info, batchSize),
     USES(MATRIX(IN_OUT, A, n, n, lda, IN_TABLE(batchSize)),
          ARRAY(OUT, P, n * batchSize, INDICES),
          INFOS(info, batchSize))},

    {NAMES("[SDCZ]getrsBatched"),
     TAKES(trans, n, nrhs, Aarray, lda, devIpiv, Barray, ldb, info, batchSize),
     USES(MATRIX(IN, Aarray, n, n, lda, IN_TABLE(batchSize)),
          ARRAY(IN, devIpiv, n * batchSize, INDICES),
          MATRIX(IN_OUT, Barray, n, nrhs, ldb, IN_TABLE(batchSize)),
          IGNORED(info))},

    {NAMES("[SDCZ]getriBatched"),
     TAKES(n, A, lda, P, C, ldc, info, batchSize),
     USES(MATRIX(IN, A, n, n, lda, IN_TABLE(batchSize)),
          ARRAY(IN, P, n * batchSize, INDICES),
          MATRIX(OUT, C, n, n, ldc, IN_TABLE(batchSize)),
          INFOS(info, batchSize))},

    {NAMES("[SDCZ]matinvBatched"),
     TAKES(n, A, lda, Ainv, lda_inv, info, batchSize),
     USES(MATRIX(IN, A, n, n, lda, IN_TABLE(batchSize)),
          MATRIX(OUT, Ainv, n, n, lda_inv, IN_TABLE(batchSize)),
          INFOS(info, batchSize))},

    {NAMES("[SDCZ]geqrfBatched"),
     TAKES(m, n, Aarray, lda, TauArray, info, batchSize),
     USES(MATRIX(IN_OUT, Aarray, m, n, lda, IN_TABLE(batchSize)),
          ARRAY(OUT, TauArray, min(m, n), IN_TABLE(batchSize)),
          IGNORED(info))},

    {NAMES(NULL)},
};
// clang-format on

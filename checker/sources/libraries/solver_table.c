// cuSOLVER's rows. In a size, `side` is 0 for left. `jobz` is 0 if no vectors are wanted.
#include "checker/sources/libraries/dense_table.h"

#include <stddef.h>

// clang-format off
const ck_dense_row ck_typed_solver_rows[] = {
    // Cholesky.
    {NAMES("[SDCZ]potrf"),
     TAKES(uplo, n, A, lda, Workspace, Lwork, devInfo),
     USES(TRIANGLE(IN_OUT, A, n, lda), WORKSPACE(Workspace, Lwork), INFO(devInfo)),
     SIZED_BY(uplo, n, A, lda, &size)},

    {NAMES("[SDCZ]potrs"),
     TAKES(uplo, n, nrhs, A, lda, B, ldb, devInfo),
     USES(TRIANGLE(IN, A, n, lda), MATRIX(IN_OUT, B, n, nrhs, ldb), INFO(devInfo))},

    {NAMES("[SDCZ]potri [SDCZ]lauum"),
     TAKES(uplo, n, A, lda, work, lwork, devInfo),
     USES(TRIANGLE(IN_OUT, A, n, lda), WORKSPACE(work, lwork), INFO(devInfo)),
     SIZED_BY(uplo, n, A, lda, &size)},

    // The manual says that the other triangle is a workspace.
    {NAMES("[SDCZ]potrfBatched"),
     TAKES(uplo, n, Aarray, lda, infoArray, batchSize),
     USES(TRIANGLE(IN_OUT, Aarray, n, lda, IN_TABLE(batchSize)),
          MATRIX(OUT, Aarray, n, n, lda, IN_TABLE(batchSize), PARTIAL), INFOS(infoArray, batchSize))},

    // One status serves the whole batch.
    {NAMES("[SDCZ]potrsBatched"),
     TAKES(uplo, n, nrhs, A, lda, B, ldb, d_info, batchSize),
     USES(TRIANGLE(IN, A, n, lda, IN_TABLE(batchSize)),
          MATRIX(IN_OUT, B, n, nrhs, ldb, IN_TABLE(batchSize)),
          INFO(d_info))},

    // LU and LDL.
    {NAMES("[SDCZ]getrf"),
     TAKES(m, n, A, lda, Workspace, devIpiv, devInfo),
     USES(MATRIX(IN_OUT, A, m, n, lda), ARRAY(OUT, devIpiv, min(m, n), INDICES),
          UNSIZED_WORKSPACE(Workspace), INFO(devInfo)),
     SIZED_BY(m, n, A, lda, &size)},

    {NAMES("[SDCZ]getrs"),
     TAKES(trans, n, nrhs, A, lda, devIpiv, B, ldb, devInfo),
     USES(MATRIX(IN, A, n, n, lda), ARRAY(IN, devIpiv, n, INDICES),
          MATRIX(IN_OUT, B, n, nrhs, ldb), INFO(devInfo))},

    {NAMES("[SDCZ]sytrf"),
     TAKES(uplo, n, A, lda, ipiv, work, lwork, info),
     USES(TRIANGLE(IN_OUT, A, n, lda), ARRAY(OUT, ipiv, n, INDICES),
          WORKSPACE(work, lwork), INFO(info)),
     SIZED_BY(n, A, lda, &size)},

    // QR. The reflectors lie below A's diagonal.
    {NAMES("[SDCZ]geqrf"),
     TAKES(m, n, A, lda, TAU, Workspace, Lwork, devInfo),
     USES(MATRIX(IN_OUT, A, m, n, lda), ARRAY(OUT, TAU, min(m, n)),
          WORKSPACE(Workspace, Lwork), INFO(devInfo)),
     SIZED_BY(m, n, A, lda, &size)},

    {NAMES("[SD]ormqr [CZ]unmqr"),
     TAKES(side, trans, m, n, k, A, lda, tau, C, ldc, work, lwork, devInfo),
     USES(PART(BELOW_DIAGONAL, IN, A, side ? n : m, k, lda), ARRAY(IN, tau, k),
          MATRIX(IN_OUT, C, m, n, ldc), WORKSPACE(work, lwork), INFO(devInfo)),
     SIZED_BY(side, trans, m, n, k, A, lda, tau, C, ldc, &size)},

    {NAMES("[SD]orgqr [CZ]ungqr"),
     TAKES(m, n, k, A, lda, tau, work, lwork, info),
     USES(PART(BELOW_DIAGONAL, IN, A, m, k, lda), MATRIX(OUT, A, m, n, lda),
          ARRAY(IN, tau, k), WORKSPACE(work, lwork), INFO(info)),
     SIZED_BY(m, n, k, A, lda, tau, &size)},

    // Eigenvalues. The vectors replace all of A. Jacobi's method writes both triangles in any case.
    {NAMES("[SD]syevd [CZ]heevd"),
     TAKES(jobz, uplo, n, A, lda, W, work, lwork, info),
     USES(TRIANGLE(IN_OUT, A, n, lda), MATRIX(OUT, A, n, n, lda, WHEN(jobz > 0)),
          ARRAY(OUT, W, n, REAL), WORKSPACE(work, lwork), INFO(info)),
     SIZED_BY(jobz, uplo, n, A, lda, W, &size)},

    {NAMES("[SD]syevj [CZ]heevj"),
     TAKES(jobz, uplo, n, A, lda, W, work, lwork, info, params),
     USES(TRIANGLE(IN_OUT, A, n, lda), MATRIX(OUT, A, n, n, lda, PARTIAL),
          ARRAY(OUT, W, n, REAL), WORKSPACE(work, lwork), INFO(info)),
     SIZED_BY(jobz, uplo, n, A, lda, W, &size, params)},

    {NAMES("[SD]syevjBatched [CZ]heevjBatched"),
     TAKES(jobz, uplo, n, A, lda, W, work, lwork, info, params, batchSize),
     USES(TRIANGLE(IN_OUT, A, n, lda, IN_SEQUENCE(batchSize)),
          MATRIX(OUT, A, n, n * batchSize, lda, PARTIAL), ARRAY(OUT, W, n * batchSize, REAL),
          WORKSPACE(work, lwork), INFOS(info, batchSize)),
     SIZED_BY(jobz, uplo, n, A, lda, W, &size, params, batchSize)},

    {NAMES("[SD]sygvd [CZ]hegvd"),
     TAKES(itype, jobz, uplo, n, A, lda, B, ldb, W, work, lwork, info),
     USES(TRIANGLE(IN_OUT, A, n, lda), MATRIX(OUT, A, n, n, lda, WHEN(jobz > 0)),
          TRIANGLE(IN_OUT, B, n, ldb), ARRAY(OUT, W, n, REAL),
          WORKSPACE(work, lwork), INFO(info)),
     SIZED_BY(itype, jobz, uplo, n, A, lda, B, ldb, W, &size)},

    {NAMES("[SD]sygvj [CZ]hegvj"),
     TAKES(itype, jobz, uplo, n, A, lda, B, ldb, W, work, lwork, info, params),
     USES(TRIANGLE(IN_OUT, A, n, lda), MATRIX(OUT, A, n, n, lda, PARTIAL),
          TRIANGLE(IN_OUT, B, n, ldb), ARRAY(OUT, W, n, REAL),
          WORKSPACE(work, lwork), INFO(info)),
     SIZED_BY(itype, jobz, uplo, n, A, lda, B, ldb, W, &size, params)},

    // These two take floating-point bounds, which a size query has no way to pass on.
    {NAMES("[SD]syevdx [CZ]heevdx"),
     TAKES(jobz, range, uplo, n, A, lda, il, iu, meig, W, work, lwork, info),
     USES(TRIANGLE(IN_OUT, A, n, lda), MATRIX(OUT, A, n, n, lda, PARTIAL),
          HOST_RESULT(meig), ARRAY(OUT, W, n, REAL, PARTIAL),
          WORKSPACE(work, lwork), INFO(info))},

    {NAMES("[SD]sygvdx [CZ]hegvdx"),
     TAKES(itype, jobz, range, uplo, n, A, lda, B, ldb, il, iu, meig, W, work, lwork, info),
     USES(TRIANGLE(IN_OUT, A, n, lda), MATRIX(OUT, A, n, n, lda, PARTIAL),
          TRIANGLE(IN_OUT, B, n, ldb), HOST_RESULT(meig),
          ARRAY(OUT, W, n, REAL, PARTIAL), WORKSPACE(work, lwork), INFO(info))},

    // Singular values. `rwork` has a meaning only if the iteration fails.
    {NAMES("[SDCZ]gesvd"),
     TAKES(jobu, jobvt, m, n, A, lda, S, U, ldu, VT, ldvt, work, lwork, rwork, info),
     USES(MATRIX(IN_OUT, A, m, n, lda), ARRAY(OUT, S, min(m, n), REAL),
          MATRIX(OUT, U, m, m, ldu, WHEN(jobu == 'A')),
          MATRIX(OUT, U, m, min(m, n), ldu, WHEN(jobu == 'S')),
          MATRIX(OUT, VT, n, n, ldvt, WHEN(jobvt == 'A')),
          MATRIX(OUT, VT, min(m, n), n, ldvt, WHEN(jobvt == 'S')),
          WORKSPACE(work, lwork), IGNORED(rwork), INFO(info)),
     SIZED_BY(m, n, &size)},

    {NAMES("[SDCZ]gesvdj"),
     TAKES(jobz, econ, m, n, A, lda, S, U, ldu, V, ldv, work, lwork, info, params),
     USES(MATRIX(IN_OUT, A, m, n, lda), ARRAY(OUT, S, min(m, n), REAL),
          MATRIX(OUT, U, m, econ ? min(m, n) : m, ldu, WHEN(jobz > 0)),
          MATRIX(OUT, V, n, econ ? min(m, n) : n, ldv, WHEN(jobz > 0)),
          WORKSPACE(work, lwork), INFO(info)),
     SIZED_BY(jobz, econ, m, n, A, lda, S, U, ldu, V, ldv, &size, params)},

    {NAMES(NULL)},
};

#define BUFFERS WORKSPACE(bufferOnDevice, workspaceInBytesOnDevice, BYTES), IGNORED(bufferOnHost)

const ck_dense_row ck_generic_solver_rows[] = {
    // Factorizations, and solutions from them.
    {NAMES("Xpotrf"),
     TAKES(params, uplo, n, dataTypeA, A, lda, computeType,
           bufferOnDevice, workspaceInBytesOnDevice, bufferOnHost, workspaceInBytesOnHost, info),
     USES(TRIANGLE(IN_OUT, A, n, lda, TYPE(dataTypeA)), BUFFERS, INFO(info)),
     SIZED_BY(params, uplo, n, dataTypeA, A, lda, computeType, &size, &unused)},

    {NAMES("Xpotrs"),
     TAKES(params, uplo, n, nrhs, dataTypeA, A, lda, dataTypeB, B, ldb, info),
     USES(TRIANGLE(IN, A, n, lda, TYPE(dataTypeA)),
          MATRIX(IN_OUT, B, n, nrhs, ldb, TYPE(dataTypeB)),
          INFO(info))},

    {NAMES("Xgetrf"),
     TAKES(params, m, n, dataTypeA, A, lda, ipiv, computeType,
           bufferOnDevice, workspaceInBytesOnDevice, bufferOnHost, workspaceInBytesOnHost, info),
     USES(MATRIX(IN_OUT, A, m, n, lda, TYPE(dataTypeA)), ARRAY(OUT, ipiv, min(m, n), INDICES),
          BUFFERS, INFO(info)),
     SIZED_BY(params, m, n, dataTypeA, A, lda, computeType, &size, &unused)},

    {NAMES("Xgetrs"),
     TAKES(params, trans, n, nrhs, dataTypeA, A, lda, ipiv, dataTypeB, B, ldb, info),
     USES(MATRIX(IN, A, n, n, lda, TYPE(dataTypeA)), ARRAY(IN, ipiv, n, INDICES),
          MATRIX(IN_OUT, B, n, nrhs, ldb, TYPE(dataTypeB)), INFO(info))},

    {NAMES("Xsytrs"),
     TAKES(uplo, n, nrhs, dataTypeA, A, lda, ipiv, dataTypeB, B, ldb,
           bufferOnDevice, workspaceInBytesOnDevice, bufferOnHost, workspaceInBytesOnHost, info),
     USES(TRIANGLE(IN, A, n, lda, TYPE(dataTypeA)), ARRAY(IN, ipiv, n, INDICES),
          MATRIX(IN_OUT, B, n, nrhs, ldb, TYPE(dataTypeB)), BUFFERS, INFO(info)),
     SIZED_BY(uplo, n, nrhs, dataTypeA, A, lda, ipiv, dataTypeB, B, ldb, &size, &unused)},

    {NAMES("Xgeqrf"),
     TAKES(params, m, n, dataTypeA, A, lda, dataTypeTau, tau, computeType,
           bufferOnDevice, workspaceInBytesOnDevice, bufferOnHost, workspaceInBytesOnHost, info),
     USES(MATRIX(IN_OUT, A, m, n, lda, TYPE(dataTypeA)),
          ARRAY(OUT, tau, min(m, n), TYPE(dataTypeTau)),
          BUFFERS, INFO(info)),
     SIZED_BY(params, m, n, dataTypeA, A, lda, dataTypeTau, tau, computeType, &size, &unused)},

    {NAMES("Xtrtri"),
     TAKES(uplo, diag, n, dataTypeA, A, lda,
           bufferOnDevice, workspaceInBytesOnDevice, bufferOnHost, workspaceInBytesOnHost, devInfo),
     USES(TRIANGLE(IN_OUT, A, n, lda, TYPE(dataTypeA)), BUFFERS, INFO(devInfo)),
     SIZED_BY(uplo, diag, n, dataTypeA, A, lda, &size, &unused)},

    // Eigenvalues.
    {NAMES("Xsyevd"),
     TAKES(params, jobz, uplo, n, dataTypeA, A, lda, dataTypeW, W, computeType,
           bufferOnDevice, workspaceInBytesOnDevice, bufferOnHost, workspaceInBytesOnHost, info),
     USES(TRIANGLE(IN_OUT, A, n, lda, TYPE(dataTypeA)),
          MATRIX(OUT, A, n, n, lda, TYPE(dataTypeA), WHEN(jobz > 0)),
          ARRAY(OUT, W, n, TYPE(dataTypeW)),
          BUFFERS, INFO(info)),
     SIZED_BY(params, jobz, uplo, n, dataTypeA, A, lda, dataTypeW, W, computeType, &size, &unused)},

    {NAMES("XsyevBatched"),
     TAKES(params, jobz, uplo, n, dataTypeA, A, lda, dataTypeW, W, computeType,
           bufferOnDevice, workspaceInBytesOnDevice, bufferOnHost, workspaceInBytesOnHost, info,
           batchSize),
     USES(TRIANGLE(IN_OUT, A, n, lda, TYPE(dataTypeA), IN_SEQUENCE(batchSize)),
          MATRIX(OUT, A, n, n * batchSize, lda, TYPE(dataTypeA), PARTIAL),
          ARRAY(OUT, W, n * batchSize, TYPE(dataTypeW)),
          BUFFERS, INFOS(info, batchSize)),
     SIZED_BY(params, jobz, uplo, n, dataTypeA, A, lda, dataTypeW, W, computeType, &size, &unused,
              batchSize)},

    // The bounds are in host memory. The size query must not change the caller's `meig64`.
    {NAMES("Xsyevdx"),
     TAKES(params, jobz, range, uplo, n, dataTypeA, A, lda, vl, vu, il, iu, meig64, dataTypeW, W,
           computeType,
           bufferOnDevice, workspaceInBytesOnDevice, bufferOnHost, workspaceInBytesOnHost, info),
     USES(TRIANGLE(IN_OUT, A, n, lda, TYPE(dataTypeA)),
          MATRIX(OUT, A, n, n, lda, TYPE(dataTypeA), PARTIAL),
          IGNORED(vl), IGNORED(vu),
          HOST_RESULT(meig64), ARRAY(OUT, W, n, TYPE(dataTypeW), PARTIAL), BUFFERS, INFO(info)),
     SIZED_BY(params, jobz, range, uplo, n, dataTypeA, A, lda, vl, vu, il, iu, &unused, dataTypeW,
              W, computeType, &size, &unused)},

    // Singular values.
    {NAMES("Xgesvd"),
     TAKES(params, jobu, jobvt, m, n, dataTypeA, A, lda, dataTypeS, S, dataTypeU, U, ldu,
           dataTypeVT, VT, ldvt, computeType,
           bufferOnDevice, workspaceInBytesOnDevice, bufferOnHost, workspaceInBytesOnHost, info),
     USES(MATRIX(IN_OUT, A, m, n, lda, TYPE(dataTypeA)), ARRAY(OUT, S, min(m, n), TYPE(dataTypeS)),
          MATRIX(OUT, U, m, m, ldu, TYPE(dataTypeU), WHEN(jobu == 'A')),
          MATRIX(OUT, U, m, min(m, n), ldu, TYPE(dataTypeU), WHEN(jobu == 'S')),
          MATRIX(OUT, VT, n, n, ldvt, TYPE(dataTypeVT), WHEN(jobvt == 'A')),
          MATRIX(OUT, VT, min(m, n), n, ldvt, TYPE(dataTypeVT), WHEN(jobvt == 'S')),
          BUFFERS, INFO(info)),
     SIZED_BY(params, jobu, jobvt, m, n, dataTypeA, A, lda, dataTypeS, S, dataTypeU, U, ldu,
              dataTypeVT, VT, ldvt, computeType, &size, &unused)},

    {NAMES("Xgesvdp"),
     TAKES(params, jobz, econ, m, n, dataTypeA, A, lda, dataTypeS, S, dataTypeU, U, ldu,
           dataTypeV, V, ldv, computeType,
           bufferOnDevice, workspaceInBytesOnDevice, bufferOnHost, workspaceInBytesOnHost, d_info,
           h_err_sigma),
     USES(MATRIX(IN_OUT, A, m, n, lda, TYPE(dataTypeA)), ARRAY(OUT, S, min(m, n), TYPE(dataTypeS)),
          MATRIX(OUT, U, m, econ ? min(m, n) : m, ldu, TYPE(dataTypeU), WHEN(jobz > 0)),
          MATRIX(OUT, V, n, econ ? min(m, n) : n, ldv, TYPE(dataTypeV), WHEN(jobz > 0)),
          BUFFERS, INFO(d_info), HOST_RESULT(h_err_sigma)),
     SIZED_BY(params, jobz, econ, m, n, dataTypeA, A, lda, dataTypeS, S, dataTypeU, U, ldu,
              dataTypeV, V, ldv, computeType, &size, &unused)},

    {NAMES(NULL)},
};
// clang-format on

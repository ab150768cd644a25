#include "checker/sources/libraries/dense_table.h"

#include <stddef.h>

const ck_dense_table ck_dense_tables[] = {
    {"cublas", CK_SIZES_BY_SUFFIX, ck_blas_rows},
    {"cublas", CK_SIZES_32, ck_blas_solver_rows},
    {"cusolverDn", CK_SIZES_32, ck_typed_solver_rows},
    {"cusolverDn", CK_SIZES_64, ck_generic_solver_rows},
    {.prefix = NULL},
};

const char *const ck_dense_names_of_kind[CK_PARAMETER_KINDS] = {
    [CK_TAKES_POINTER] = "",
    [CK_TAKES_HANDLE] = "handle params",
    [CK_TAKES_EXTENT] = "m n nrhs batchCount batchSize",
    [CK_TAKES_SIZE] = "k kl ku il iu incx incy lda lda_inv ldb ldc ldu ldv ldvt lwork Lwork",
    [CK_TAKES_INT32] = ("trans transa transb side mode uplo diag algo itype jobz range econ "
                        "alphaType xType yType csType resultType Atype Btype Ctype "
                        "dataTypeA dataTypeB dataTypeS dataTypeTau dataTypeU dataTypeV dataTypeVT "
                        "dataTypeW computeType executionType executiontype"),
    [CK_TAKES_INT64] = ("strideA strideB strideC stridex stridey "
                        "workspaceInBytesOnDevice workspaceInBytesOnHost"),
    [CK_TAKES_JOB] = "jobu jobvt",
};

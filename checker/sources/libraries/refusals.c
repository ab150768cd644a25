#include "checker/sources/libraries/refusals.h"

#include "checker/sources/statuses.h"

// From cublas_api.h and cublasLt.h.
enum {
    GEMM_DEFAULT = -1,
    GEMM_DEFAULT_TENSOR_OP = 99,
    MATMUL_OUTPUT = 10,
    MATMUL_ALGORITHM = 12,
};

// These only look for an algorithm, or prepare one. Any failure is their answer.
static const char searches[] = "@(cublasLt*Algo*|cudnn@(Find*|BackendFinalize|MakeFusedOpsPlan))";

// These are given an algorithm, or choose one for a plan.
static const char choosers[] =
    "@(cudnn@(Convolution*|RNN*|BuildRNN*|CTCLoss*|Backend@(Execute|PopulateCudaGraph))|"
    "cusparse@(Sp[MSG]*|SDDMM*|*_bufferSize*)|cusolver*_bufferSize*|"
    "cutensor*@(Plan|Estimate|Find)*|cufft*@(Plan|Estimate)*)";

// Each library's numbers for "architecture mismatch" and "not supported". cuDNN 9 has a range.
static bool is_unsupported(const char *name, int status) {
    if (ck_name_matches("cudnn*", name)) {
        return status == 6 || status == 9 || status / 1000 == 3;
    }
    if (ck_name_matches("cusparse*", name)) {
        return status == 4 || status == 10;
    }
    if (ck_name_matches("cusolver*", name)) {
        return status == 4 || status == 9;
    }
    return ck_name_matches("cufft*", name) ? status == 16 : status == 8 || status == 15;
}

static bool is_matmul(const ck_call *call) {
    return strcmp(call->routine->activity.name, "cublasLtMatmul") == 0;
}

// cuBLAS also calls an algorithm that doesn't suit, or lacks its workspace, an invalid value.
static bool names_an_algorithm(const ck_call *call) {
    static const struct {
        const char *names;
        int position;
    } products[] = {
        {"cublasGemmEx?(_64)", 18},
        {"cublasGemmBatchedEx?(_64)", 19},
        {"cublasGemmStridedBatchedEx?(_64)", 22},
    };
    for (size_t i = 0; i < sizeof products / sizeof *products; i++) {
        if (ck_name_matches(products[i].names, call->routine->activity.name)) {
            const int algorithm = ck_int(call, products[i].position);
            return algorithm != GEMM_DEFAULT && algorithm != GEMM_DEFAULT_TENSOR_OP;
        }
    }
    return is_matmul(call) && call->words[MATMUL_ALGORITHM] != 0;
}

void ck_library_see_status(ck_call *call, int64_t output) {
    const char *name = call->routine->activity.name;
    const int status = (int)call->result;
    if (status != 0 && (ck_name_matches(searches, name) || names_an_algorithm(call) ||
                        (ck_name_matches(choosers, name) && is_unsupported(name, status)))) {
        ck_status_see_refusal(&call->operation, status);
    } else {
        ck_status_see(&call->operation, status,
                      is_matmul(call) ? call->words[MATMUL_OUTPUT] : output);
    }
}

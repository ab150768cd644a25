#include "checker/sources/libraries/dense_types.h"

#include <string.h>

// The values of cudaDataType.
enum {
    R_32F = 0,
    R_64F = 1,
    R_16F = 2,
    R_8I = 3,
    C_32F = 4,
    C_64F = 5,
    C_16F = 6,
    C_8I = 7,
    R_32I = 10,
    R_16BF = 14,
    C_16BF = 15,
    DATA_TYPES,
};

// The values of cublasComputeType_t.
enum {
    COMPUTE_16F = 64,
    COMPUTE_16F_PEDANTIC = 65,
    COMPUTE_32F = 68,
    COMPUTE_32F_PEDANTIC = 69,
    COMPUTE_64F = 70,
    COMPUTE_64F_PEDANTIC = 71,
    COMPUTE_32I = 72,
    COMPUTE_32I_PEDANTIC = 73,
    COMPUTE_32F_FAST_16F = 74,
    COMPUTE_32F_FAST_16BF = 75,
    COMPUTE_32F_FAST_TF32 = 77,
    COMPUTE_32F_EMULATED_16BFX9 = 78,
    COMPUTE_64F_EMULATED_FIXEDPOINT = 79,
};

static const ck_dense_type unknown;

static const ck_dense_type data_types[DATA_TYPES] = {
    [R_16F] = {2, 1, true},  [C_16F] = {2, 2, true},  [R_16BF] = {2, 1, true},
    [C_16BF] = {2, 2, true}, [R_32F] = {4, 1, true},  [C_32F] = {4, 2, true},
    [R_64F] = {8, 1, true},  [C_64F] = {8, 2, true},  [R_8I] = {1, 1, false},
    [C_8I] = {1, 2, false},  [R_32I] = {4, 1, false},
};

ck_dense_type ck_dense_type_of_letter(char letter) {
    switch (letter) {
    case 'H':
        return data_types[R_16F];
    case 'S':
        return data_types[R_32F];
    case 'D':
        return data_types[R_64F];
    case 'C':
        return data_types[C_32F];
    case 'Z':
        return data_types[C_64F];
    default:
        return unknown;
    }
}

ck_dense_type ck_dense_type_of_data(int64_t cuda_data_type) {
    const bool listed = cuda_data_type >= 0 && cuda_data_type < DATA_TYPES;
    return listed ? data_types[cuda_data_type] : unknown;
}

ck_dense_type ck_dense_type_of_computation(int64_t cublas_compute_type) {
    switch (cublas_compute_type) {
    case COMPUTE_16F:
    case COMPUTE_16F_PEDANTIC:
        return data_types[R_16F];
    case COMPUTE_32F:
    case COMPUTE_32F_PEDANTIC:
    case COMPUTE_32F_FAST_16F:
    case COMPUTE_32F_FAST_16BF:
    case COMPUTE_32F_FAST_TF32:
    case COMPUTE_32F_EMULATED_16BFX9:
        return data_types[R_32F];
    case COMPUTE_64F:
    case COMPUTE_64F_PEDANTIC:
    case COMPUTE_64F_EMULATED_FIXEDPOINT:
        return data_types[R_64F];
    case COMPUTE_32I:
    case COMPUTE_32I_PEDANTIC:
        return data_types[R_32I];
    default:
        return unknown;
    }
}

bool ck_dense_is_zero(const void *number, ck_dense_type type) {
    const uint64_t sign = type.floating ? (uint64_t)1 << (8 * type.part_bytes - 1) : 0;
    const char *part = number;
    for (int i = 0; i < type.parts; i++, part += type.part_bytes) {
        uint64_t bits = 0;
        memcpy(&bits, part, type.part_bytes);
        if ((bits & ~sign) != 0) {
            return false;
        }
    }
    return true;
}

// The element types of cuBLAS and cuSOLVER.
#ifndef CK_SOURCES_LIBRARIES_DENSE_TYPES_H
#define CK_SOURCES_LIBRARIES_DENSE_TYPES_H

#include <stdbool.h>
#include <stdint.h>

typedef struct {
    int part_bytes; // 0 if the type is unknown
    int parts;      // 2 if it is complex
    bool floating;
} ck_dense_type;

// H, S, D, C or Z, as in a routine's name.
ck_dense_type ck_dense_type_of_letter(char letter);

ck_dense_type ck_dense_type_of_data(int64_t cuda_data_type);

// A real type, of the precision in which a cublasComputeType_t takes its factors.
ck_dense_type ck_dense_type_of_computation(int64_t cublas_compute_type);

// `number` is in host memory. Zero may have either sign.
bool ck_dense_is_zero(const void *number, ck_dense_type type);

#endif

// The checker's own questions to LLVM's OpenMP runtime. All of them let go of the lock.
#ifndef CK_SOURCES_LLVM_RUNTIME_H
#define CK_SOURCES_LLVM_RUNTIME_H

#include "checker/sources/openmp/mappings.h"

// The device that a construct's argument stands for, or -1 where it runs on the host.
int ck_omp_device(int64_t given);

bool ck_omp_is_present(int device, int64_t host);
int64_t ck_omp_device_address(int device, int64_t host);

// The runtime's routines for `target data`. Both take a location, a device, and a list's count and
// six arrays.
typedef void ck_data_routine(void *, int64_t, int, const void *, const void *, const void *,
                             const void *, const void *, const void *);
ck_data_routine *ck_omp_data_routine(bool begins);

bool ck_omp_download(int device, void *target, int64_t source, size_t bytes);
void ck_omp_fill(int device, ck_range range, uint32_t word);

#endif

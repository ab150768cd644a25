// The checker's own questions to CUDA's driver and OpenMP's runtime, which the program can't see.
#ifndef CK_CORE_DRIVER_H
#define CK_CORE_DRIVER_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// Looks the routines up again, after modules were loaded. It must not run under the lock.
void ck_driver_find_routines(void);

typedef enum {
    CK_PAGEABLE, // host memory that CUDA doesn't know
    CK_PINNED,
    CK_ON_DEVICE,
    CK_UNKNOWN_MEMORY,
} ck_memory_kind;

// `device` gets CUDA's number for device memory, or -1 where any GPU can reach the memory.
ck_memory_kind ck_driver_memory_kind(int64_t address, int *device);

// Whether the GPU shares the CPU's page tables, as in a Grace Hopper.
bool ck_driver_reaches_host_memory(void);

int ck_driver_current_device(void);
bool ck_driver_stream_blocks(int64_t stream);
bool ck_driver_stream_is_capturing(int64_t stream);
bool ck_driver_queue_function(int64_t stream, void (*function)(void *), void *argument);

// Gives up after a few seconds, as the stream may be waiting for the program.
bool ck_driver_drain(int64_t stream);

// The devices are OpenMP's, with -1 for the default one.
int ck_omp_device(int64_t device);
int ck_omp_initial_device(void);
bool ck_omp_is_present(int device, int64_t host);
int64_t ck_omp_device_address(int device, int64_t host);
bool ck_omp_download(int device, void *target, int64_t source, size_t bytes);
bool ck_omp_upload(int device, int64_t target, const void *source, size_t bytes);

#endif

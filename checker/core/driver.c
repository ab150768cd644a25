#include "checker/core/driver.h"

#include "checker/core/intercept.h"
#include "offload/timer.h"

#include <sched.h>

// From cuda.h and LLVM's omptarget.h. These numbers are part of their binary interfaces.
enum {
    POINTER_MEMORY_TYPE = 2,
    POINTER_IS_MANAGED = 8,
    POINTER_DEVICE = 9,
    MEMORY_TYPE_HOST = 1,
    INVALID_VALUE = 1,
    NOT_READY = 600,
    STREAM_NON_BLOCKING = 1,
    USES_HOST_PAGE_TABLES = 100,
    MAP_RETURN_ADDRESS = 0x40,
};

static const double longest_drain_seconds = 3;

typedef void data_routine(void *, int64_t, int, int64_t *, int64_t *, int64_t *, int64_t *, void *,
                          void *);

static int (*cuPointerGetAttribute)(int *, int, int64_t);
static int (*cuDeviceGetAttribute)(int *, int, int);
static int (*cuCtxGetDevice)(int *);
static int (*cuCtxGetCurrent)(void **);
static int (*cuCtxSetCurrent)(void *);
static int (*cuStreamGetFlags)(int64_t, unsigned *);
static int (*cuStreamIsCapturing)(int64_t, int *);
static int (*cuStreamQuery)(int64_t);
static int (*cuLaunchHostFunc)(int64_t, void (*)(void *), void *);
static int (*omp_get_default_device)(void);
static int (*omp_get_initial_device)(void);
static int (*omp_target_is_present)(int64_t, int);
static int (*omp_target_memcpy)(int64_t, int64_t, size_t, size_t, size_t, int, int);
static data_routine *data_begin;
static data_routine *data_end;

#define FIND_AS(variable, name) variable = (variable) ?: (__typeof__(variable))ck_find_symbol(name)
#define FIND(routine) FIND_AS(routine, #routine)

void ck_driver_find_routines(void) {
    FIND(cuPointerGetAttribute);
    FIND(cuDeviceGetAttribute);
    FIND(cuCtxGetDevice);
    FIND(cuCtxGetCurrent);
    FIND(cuCtxSetCurrent);
    FIND(cuStreamGetFlags);
    FIND(cuStreamIsCapturing);
    FIND(cuStreamQuery);
    FIND(cuLaunchHostFunc);
    FIND(omp_get_default_device);
    FIND(omp_get_initial_device);
    FIND(omp_target_is_present);
    FIND(omp_target_memcpy);
    FIND_AS(data_begin, "__tgt_target_data_begin_mapper");
    FIND_AS(data_end, "__tgt_target_data_end_mapper");
}

ck_memory_kind ck_driver_memory_kind(int64_t address, int *device) {
    int type = 0;
    int managed = 0;
    *device = -1;
    const int status =
        cuPointerGetAttribute ? cuPointerGetAttribute(&type, POINTER_MEMORY_TYPE, address) : -1;
    if (status != 0) {
        return status == INVALID_VALUE ? CK_PAGEABLE : CK_UNKNOWN_MEMORY;
    }
    if (type == MEMORY_TYPE_HOST) {
        return CK_PINNED;
    }
    if (cuPointerGetAttribute(&managed, POINTER_IS_MANAGED, address) == 0 && !managed) {
        cuPointerGetAttribute(device, POINTER_DEVICE, address);
    }
    return CK_ON_DEVICE;
}

bool ck_driver_reaches_host_memory(void) {
    int shared = 0;
    if (cuDeviceGetAttribute != NULL) {
        cuDeviceGetAttribute(&shared, USES_HOST_PAGE_TABLES, ck_driver_current_device());
    }
    return shared;
}

int ck_driver_current_device(void) {
    int device = 0;
    return cuCtxGetDevice != NULL && cuCtxGetDevice(&device) == 0 ? device : 0;
}

bool ck_driver_stream_blocks(int64_t stream) {
    unsigned flags = 0;
    return cuStreamGetFlags == NULL || cuStreamGetFlags(stream, &flags) != 0 ||
           (flags & STREAM_NON_BLOCKING) == 0;
}

bool ck_driver_stream_is_capturing(int64_t stream) {
    int capturing = 0;
    return cuStreamIsCapturing != NULL && cuStreamIsCapturing(stream, &capturing) == 0 && capturing;
}

bool ck_driver_queue_function(int64_t stream, void (*function)(void *), void *argument) {
    return cuLaunchHostFunc != NULL && cuLaunchHostFunc(stream, function, argument) == 0;
}

bool ck_driver_drain(int64_t stream) {
    const double deadline = sd_seconds() + longest_drain_seconds;
    int status = cuStreamQuery != NULL ? cuStreamQuery(stream) : -1;
    while (status == NOT_READY && sd_seconds() < deadline) {
        sched_yield();
        status = cuStreamQuery(stream);
    }
    return status == 0;
}

int ck_omp_device(int64_t device) {
    return device == -1 && omp_get_default_device != NULL ? omp_get_default_device() : (int)device;
}

int ck_omp_initial_device(void) {
    return omp_get_initial_device != NULL ? omp_get_initial_device() : 0;
}

bool ck_omp_is_present(int device, int64_t host) {
    return omp_target_is_present(host, device);
}

// This is `use_device_ptr`. Runtimes before Clang 16's have no omp_get_mapped_ptr.
int64_t ck_omp_device_address(int device, int64_t host) {
    int64_t base = host;
    int64_t size = 0;
    int64_t type = MAP_RETURN_ADDRESS;
    data_begin(NULL, device, 1, &base, &host, &size, &type, NULL, NULL);
    const int64_t address = base;
    base = host;
    data_end(NULL, device, 1, &base, &host, &size, &type, NULL, NULL);
    return address;
}

// The runtime makes its device's context current, which the program must not notice.
static bool copy(int64_t target, int64_t source, size_t bytes, int to, int from) {
    void *context = NULL;
    if (cuCtxGetCurrent != NULL) {
        cuCtxGetCurrent(&context);
    }
    const bool copied =
        omp_target_memcpy != NULL && omp_target_memcpy(target, source, bytes, 0, 0, to, from) == 0;
    if (context != NULL) {
        cuCtxSetCurrent(context);
    }
    return copied;
}

bool ck_omp_download(int device, void *target, int64_t source, size_t bytes) {
    return copy((int64_t)target, source, bytes, ck_omp_initial_device(), ck_omp_device(device));
}

bool ck_omp_upload(int device, int64_t target, const void *source, size_t bytes) {
    return copy(target, (int64_t)source, bytes, ck_omp_device(device), ck_omp_initial_device());
}

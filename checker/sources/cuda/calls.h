// The checker's own calls of CUDA's driver, which the program can't see. They need no header of
// any one version, and they leave the runtime's last error alone.
#ifndef CK_SOURCES_CUDA_CALLS_H
#define CK_SOURCES_CUDA_CALLS_H

#include "checker/process/lock.h"

#include <stddef.h>
#include <stdint.h>

// clang-format off
#define CK_EACH_CUDA_CALL(CALL) \
    CALL(cuArray3DGetDescriptor_v2, void *, void *) \
    CALL(cuCtxGetCurrent, void **) \
    CALL(cuCtxPopCurrent_v2, void **) \
    CALL(cuCtxPushCurrent_v2, void *) \
    CALL(cuCtxRecordEvent, void *, void *) \
    CALL(cuCtxSetCurrent, void *) \
    CALL(cuDeviceGetAttribute, int *, int, int) \
    CALL(cuDeviceGetCount, int *) \
    CALL(cuEventCreate, void **, unsigned) \
    CALL(cuEventDestroy_v2, void *) \
    CALL(cuEventQuery, void *) \
    CALL(cuEventRecord, void *, void *) \
    CALL(cuFuncGetModule, void **, void *) \
    CALL(cuFuncGetName, const char **, void *) \
    CALL(cuFuncGetParamInfo, void *, size_t, size_t *, size_t *) \
    CALL(cuGraphChildGraphNodeGetGraph, void *, void **) \
    CALL(cuGraphGetEdges_v2, void *, void **, void **, void *, size_t *) \
    CALL(cuGraphGetNodes, void *, void **, size_t *) \
    CALL(cuGraphKernelNodeGetParams_v2, void *, void *) \
    CALL(cuGraphNodeFindInClone, void **, void *, void *) \
    CALL(cuGraphNodeGetType, void *, int *) \
    CALL(cuGraphUpload, void *, void *) \
    CALL(cuKernelGetFunction, void **, void *) \
    CALL(cuLaunchHostFunc, void *, void (*)(void *), void *) \
    CALL(cuLaunchKernel, void *, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned, \
         unsigned, void *, void **, void **) \
    CALL(cuMemAlloc_v2, int64_t *, size_t) \
    CALL(cuMemGetInfo_v2, size_t *, size_t *) \
    CALL(cuMemHostGetDevicePointer_v2, int64_t *, void *, unsigned) \
    CALL(cuMemHostRegister_v2, void *, size_t, unsigned) \
    CALL(cuMemcpyDtoHAsync_v2, void *, int64_t, size_t, void *) \
    CALL(cuMemsetD32Async, int64_t, unsigned, size_t, void *) \
    CALL(cuModuleGetFunction, void **, void *, const char *) \
    CALL(cuModuleGetGlobal_v2, int64_t *, size_t *, void *, const char *) \
    CALL(cuModuleLoad, void **, const char *) \
    CALL(cuPointerGetAttribute, void *, int, int64_t) \
    CALL(cuStreamCreate, void **, unsigned) \
    CALL(cuStreamGetCaptureInfo_v3, void *, int *, uint64_t *, void **, void *const **, \
         const void **, size_t *) \
    CALL(cuStreamGetFlags, void *, unsigned *) \
    CALL(cuStreamGetGreenCtx, void *, void **) \
    CALL(cuStreamIsCapturing, void *, int *) \
    CALL(cuStreamQuery, void *) \
    CALL(cuStreamSynchronize, void *) \
    CALL(cuStreamWriteValue32_v2, void *, int64_t, unsigned, unsigned) \
    CALL(cuThreadExchangeStreamCaptureMode, int *)
// clang-format on

#define CK_DECLARE_CALL(name, ...) int (*(name))(__VA_ARGS__);
typedef struct {
    CK_EACH_CUDA_CALL(CK_DECLARE_CALL)
} ck_cuda_calls;

extern ck_cuda_calls ck_cuda;

// Whether the driver has reported anything. If not, no wait can be seen.
extern bool ck_cuda_is_heard;

// From cuda.h. These numbers are part of its binary interface.
enum {
    CK_CUDA_INVALID_VALUE = 1,
    CK_CUDA_NOT_READY = 600,
    CK_CUDA_ILLEGAL_ADDRESS = 700,
    CK_CUDA_MISALIGNED_ADDRESS = 716,
    CK_CUDA_INVALID_ADDRESS_SPACE = 717,
    CK_CUDA_NOT_SUPPORTED = 801,
    CK_CUDA_NON_BLOCKING = 1,
};

// Gives the call's status, which is 0 for success. It lets go of the lock.
#define CK_CUDA(name, ...)                                                                         \
    (ck_cuda.name != NULL ? CK_IGNORED(ck_cuda.name(__VA_ARGS__)) : CK_CUDA_NOT_SUPPORTED)

// Once the driver is loaded.
void ck_cuda_find_calls(void);

#endif

// The mock's calls that programs make of the driver itself. Device memory is the host's.
#include "checker/tests/mock/reports.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#pragma clang diagnostic ignored "-Wunused-parameter"
// NOLINTBEGIN(misc-unused-parameters, readability-non-const-parameter)

static Sanitizer_ResourceMemoryData latest_block;

static CUdeviceptr new_memory(size_t bytes) {
    return (uintptr_t)mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
}

// A tool may change the parameters at the entry.
CUresult cuMemAlloc(CUdeviceptr *dptr, size_t bytesize) {
    const call made = CALL(cuMemAlloc_v2, dptr, bytesize);
    report_call(made, SANITIZER_API_ENTER);
    const size_t bytes = ((const cuMemAlloc_v2_params *)made.parameters)->bytesize;
    *dptr = new_memory(bytes);
    latest_block = (Sanitizer_ResourceMemoryData){*dptr, bytes, &context};
    report(SANITIZER_CB_DOMAIN_RESOURCE, SANITIZER_CBID_RESOURCE_DEVICE_MEMORY_ALLOC,
           &latest_block);
    report_call(made, SANITIZER_API_EXIT);
    return CUDA_SUCCESS;
}

// It knows only the latest allocation.
CUresult cuMemGetAddressRange(CUdeviceptr *pbase, size_t *psize, CUdeviceptr dptr) {
    *pbase = latest_block.address;
    *psize = latest_block.size;
    return make(CALL(cuMemGetAddressRange_v2, pbase, psize, dptr), 0, 0, NULL);
}

CUresult cuMemFree(CUdeviceptr dptr) {
    return make(CALL(cuMemFree_v2, dptr), SANITIZER_CB_DOMAIN_RESOURCE,
                SANITIZER_CBID_RESOURCE_DEVICE_MEMORY_FREE, &(Sanitizer_ResourceMemoryData){dptr});
}

// Only the checker calls these three, to compare copies.
CUresult cuStreamCreate(CUstream *phStream, unsigned Flags) {
    *phStream = calloc(1, sizeof **phStream);
    return CUDA_SUCCESS;
}

CUresult cuMemcpyDtoHAsync(void *dstHost, CUdeviceptr srcDevice, size_t ByteCount,
                           CUstream hStream) {
    memcpy(dstHost, (const void *)srcDevice, ByteCount); // NOLINT(performance-no-int-to-ptr)
    return CUDA_SUCCESS;
}

CUresult cuStreamSynchronize(CUstream hStream) {
    return CUDA_SUCCESS;
}

CUresult cuMemAddressReserve(CUdeviceptr *ptr, size_t size, size_t alignment, CUdeviceptr addr,
                             unsigned long long flags) {
    *ptr = new_memory(size);
    return CUDA_SUCCESS;
}

CUresult cuMemMap(CUdeviceptr ptr, size_t size, size_t offset, CUmemGenericAllocationHandle handle,
                  unsigned long long flags) {
    return make(CALL(cuMemMap, ptr, size, offset, handle, flags), 0, 0, NULL);
}

CUresult cuMemSetAccess(CUdeviceptr ptr, size_t size, const CUmemAccessDesc *desc, size_t count) {
    return make(CALL(cuMemSetAccess, ptr, size, desc, count), SANITIZER_CB_DOMAIN_RESOURCE,
                SANITIZER_CBID_RESOURCE_DEVICE_MEMORY_ALLOC,
                &(Sanitizer_ResourceMemoryData){ptr, size});
}

CUresult cuMemUnmap(CUdeviceptr ptr, size_t size) {
    return make(CALL(cuMemUnmap, ptr, size), SANITIZER_CB_DOMAIN_RESOURCE,
                SANITIZER_CBID_RESOURCE_DEVICE_MEMORY_FREE,
                &(Sanitizer_ResourceMemoryData){ptr, size});
}

CUresult cuGreenCtxCreate(CUgreenCtx *phCtx, CUdevResourceDesc desc, CUdevice dev, unsigned flags) {
    *phCtx = malloc(1);
    return make(CALL(cuGreenCtxCreate, phCtx, desc, dev, flags), 0, 0, NULL);
}

// The report has the green context in place of the stream.
CUresult cuGreenCtxStreamCreate(CUstream *phStream, CUgreenCtx greenCtx, unsigned flags,
                                int priority) {
    *phStream = calloc(1, sizeof **phStream);
    (*phStream)->flags = flags;
    (*phStream)->green = greenCtx;
    return make(CALL(cuGreenCtxStreamCreate, phStream, greenCtx, flags, priority),
                SANITIZER_CB_DOMAIN_RESOURCE, SANITIZER_CBID_RESOURCE_STREAM_CREATED,
                &(Sanitizer_ResourceStreamData){&context, .stream = (CUstream)greenCtx});
}

CUresult cuStreamGetGreenCtx(CUstream hStream, CUgreenCtx *phCtx) {
    *phCtx = hStream->green;
    return CUDA_SUCCESS;
}

CUresult cuGreenCtxRecordEvent(CUgreenCtx hCtx, CUevent hEvent) {
    return make(CALL(cuGreenCtxRecordEvent, hCtx, hEvent), 0, 0, NULL);
}

CUresult cuGreenCtxWaitEvent(CUgreenCtx hCtx, CUevent hEvent) {
    return make(CALL(cuGreenCtxWaitEvent, hCtx, hEvent), 0, 0, NULL);
}

// As for an event that can be shared, there is no report.
CUresult cuEventRecordWithFlags(CUevent hEvent, CUstream hStream, unsigned flags) {
    return make(CALL(cuEventRecordWithFlags, hEvent, hStream, flags), 0, 0, NULL);
}

CUresult cuIpcGetEventHandle(CUipcEventHandle *pHandle, CUevent event) {
    return make(CALL(cuIpcGetEventHandle, pHandle, event), 0, 0, NULL);
}

CUresult cuStreamWriteValue32(CUstream stream, CUdeviceptr addr, cuuint32_t value, unsigned flags) {
    return make(CALL(cuStreamWriteValue32_v2, stream, addr, value, flags), 0, 0, NULL);
}

CUresult cuStreamWaitValue32(CUstream stream, CUdeviceptr addr, cuuint32_t value, unsigned flags) {
    return make(CALL(cuStreamWaitValue32_v2, stream, addr, value, flags), 0, 0, NULL);
}

#if CUDA_VERSION >= 13000
// It copies nothing. A batch's second kind of report has no copy's data.
CUresult cuMemcpyBatchAsync(CUdeviceptr *dsts, CUdeviceptr *srcs, size_t *sizes, size_t count,
                            CUmemcpyAttributes *attrs, size_t *attrsIdxs, size_t numAttrs,
                            CUstream hStream) {
    const uintptr_t words[] = {(uintptr_t)dsts, (uintptr_t)srcs,   (uintptr_t)sizes,
                               count,           (uintptr_t)attrs,  (uintptr_t)attrsIdxs,
                               numAttrs,        (uintptr_t)hStream};
    const call made = {__func__, __func__, SANITIZER_CBID_DRIVER_API_cuMemcpyBatchAsync_v2, words};
    return make(made, SANITIZER_CB_DOMAIN_MEMCPY, SANITIZER_CBID_MEMCPY_STARTING + 1, NULL);
}
#endif

// NOLINTEND(misc-unused-parameters, readability-non-const-parameter)

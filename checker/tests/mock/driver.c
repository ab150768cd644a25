// Stands in for CUDA's runtime, driver and Sanitizer API where there is no GPU. It makes the
// reports that a real driver was seen to make, in their order. Its streams hold only host
// functions.
#include "checker/tests/mock/driver.h"

#include "checker/tests/mock/reports.h"
#include "suites/hazards/variants/api.h"

#include <dlfcn.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#pragma clang diagnostic ignored "-Wunused-parameter"
// NOLINTBEGIN(misc-unused-parameters, readability-non-const-parameter)

static Sanitizer_CallbackFunc listener;
struct CUctx_st context;

SanitizerResult sanitizerSubscribe(Sanitizer_SubscriberHandle *subscriber,
                                   Sanitizer_CallbackFunc callback, void *userdata) {
    listener = callback;
    return SANITIZER_SUCCESS;
}

#define GIVES(result, declaration)                                                                 \
    declaration {                                                                                  \
        return result;                                                                             \
    }

// clang-format off
GIVES(0, SanitizerResult sanitizerEnableAllDomains(uint32_t enable, Sanitizer_SubscriberHandle subscriber))
GIVES(1, SanitizerResult sanitizerAddPatchesFromFile(const char *filename, CUcontext ctx))
GIVES(1, SanitizerResult sanitizerPatchInstructions(const Sanitizer_InstructionId instructionId, CUmodule module, const char *deviceCallbackName))
GIVES(1, SanitizerResult sanitizerPatchModule(CUmodule module))
GIVES(1, SanitizerResult sanitizerUnpatchModule(CUmodule module))
GIVES(1, SanitizerResult sanitizerGetFunctionPcAndSize(CUmodule module, const char *functionName, uint64_t *pc, uint64_t *size))
GIVES(0, SanitizerResult sanitizerEnableCallback(uint32_t enable, Sanitizer_SubscriberHandle subscriber, Sanitizer_CallbackDomain domain, Sanitizer_CallbackId cbid))
GIVES(cbid >= SANITIZER_CBID_RESOURCE_SIZE, SanitizerResult sanitizerGetCallbackState(uint32_t *enable, Sanitizer_SubscriberHandle subscriber, Sanitizer_CallbackDomain domain, Sanitizer_CallbackId cbid))
GIVES(1, SanitizerResult sanitizerSetLaunchCallbackData(Sanitizer_LaunchHandle launch, CUfunction kernel, Sanitizer_StreamHandle stream, const void *userdata))
GIVES(0, CUresult cuEventCreate(CUevent *phEvent, unsigned Flags))
GIVES(0, CUresult cuEventRecord(CUevent hEvent, CUstream hStream))
GIVES(0, CUresult cuEventQuery(CUevent hEvent))
GIVES(1, CUresult cuPointerGetAttribute(void *data, CUpointer_attribute attribute, CUdeviceptr ptr))
// clang-format on

CUresult cuStreamGetFlags(CUstream hStream, unsigned *flags) {
    *flags = hStream->flags;
    return CUDA_SUCCESS;
}

CUresult cuFuncGetParamInfo(CUfunction func, size_t paramIndex, size_t *paramOffset,
                            size_t *paramSize) {
    *paramSize = sizeof(void *);
    return paramIndex < 2 ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE;
}

static void start(void) {
    static atomic_flag has_started = ATOMIC_FLAG_INIT;
    const char *tool = getenv("CUDA_INJECTION64_PATH");
    if (atomic_flag_test_and_set(&has_started) || tool == NULL) {
        return;
    }
    int (*inject)(void) = (int (*)(void))dlsym(dlopen(tool, RTLD_NOW), "InitializeInjection");
    inject();
    if (listener != NULL) {
        listener(NULL, SANITIZER_CB_DOMAIN_RESOURCE,
                 SANITIZER_CBID_RESOURCE_CONTEXT_CREATION_FINISHED,
                 &(Sanitizer_ResourceContextData){&context, .device = 0});
    }
}

void report(Sanitizer_CallbackDomain domain, Sanitizer_CallbackId id, const void *data) {
    start();
    if (listener != NULL) {
        listener(NULL, domain, id, data);
    }
}

void report_call(call made, Sanitizer_ApiCallbackSite site) {
    static const int success;
    for (int i = 0; i < 2; i++) {
        const bool of_driver = (i == 1) == (site == SANITIZER_API_ENTER);
        const char *name = of_driver ? made.of_driver : made.of_runtime;
        report(of_driver ? SANITIZER_CB_DOMAIN_DRIVER_API : SANITIZER_CB_DOMAIN_RUNTIME_API,
               made.id,
               &(Sanitizer_CallbackData){site, name, made.parameters, &success, NULL, &context});
    }
}

int make(call made, Sanitizer_CallbackDomain domain, Sanitizer_CallbackId id, const void *data) {
    report_call(made, SANITIZER_API_ENTER);
    if (domain != 0) {
        report(domain, id, data);
    }
    report_call(made, SANITIZER_API_EXIT);
    return 0;
}

int cudaStreamCreateWithFlags(void **stream, unsigned flags) {
    CUstream made = calloc(1, sizeof *made);
    made->flags = flags;
    *stream = made;
    return make(CALL(cuStreamCreate, &made, flags), SANITIZER_CB_DOMAIN_RESOURCE,
                SANITIZER_CBID_RESOURCE_STREAM_CREATED,
                &(Sanitizer_ResourceStreamData){&context, .stream = made});
}

// The checker's own functions are run at once.
CUresult cuLaunchHostFunc(CUstream hStream, CUhostFn fn, void *userData) {
    fn(userData);
    return CUDA_SUCCESS;
}

int cudaLaunchHostFunc(void *stream, void (*function)(void *), void *argument) {
    ((CUstream)stream)->argument = argument;
    ((CUstream)stream)->function = function;
    return make(CALL(cuLaunchHostFunc, stream, function, argument), 0, 0, NULL);
}

int cudaStreamSynchronize(void *stream) {
    const call made = CALL(cuStreamSynchronize, stream);
    report_call(made, SANITIZER_API_ENTER);
    CUstream own = stream;
    void (*function)(void *) = own != NULL ? atomic_exchange(&own->function, NULL) : NULL;
    if (function != NULL) {
        function(own->argument);
    }
    report(SANITIZER_CB_DOMAIN_SYNCHRONIZE, SANITIZER_CBID_SYNCHRONIZE_STREAM_SYNCHRONIZED,
           &(Sanitizer_SynchronizeData){&context, stream});
    report_call(made, SANITIZER_API_EXIT);
    return 0;
}

int cudaStreamQuery(void *stream) {
    return make(CALL(cuStreamQuery, stream), 0, 0, NULL);
}

int cudaDeviceSynchronize(void) {
    return make((call){__func__, "cuCtxSynchronize", SANITIZER_CBID_DRIVER_API_cuCtxSynchronize}, 0,
                0, NULL);
}

int cudaEventCreate(void **event) {
    *event = malloc(1);
    return 0;
}

int cudaEventRecord(void *event, void *stream) {
    return make(CALL(cuEventRecord, event, stream), SANITIZER_CB_DOMAIN_EVENTS,
                SANITIZER_CBID_EVENTS_RECORD,
                &(Sanitizer_EventData){event, &context, .stream = stream});
}

int cudaStreamWaitEvent(void *stream, void *event, unsigned flags) {
    return make(CALL(cuStreamWaitEvent, stream, event, flags), SANITIZER_CB_DOMAIN_EVENTS,
                SANITIZER_CBID_EVENTS_STREAM_WAIT,
                &(Sanitizer_EventData){event, &context, .stream = stream});
}

int cudaMallocHost(void **memory, size_t bytes) {
    *memory = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    const Sanitizer_ResourceMemoryData block = {(uintptr_t)*memory, bytes, &context};
    return make(CALL(cuMemHostAlloc, memory, bytes), SANITIZER_CB_DOMAIN_RESOURCE,
                SANITIZER_CBID_RESOURCE_HOST_MEMORY_ALLOC, &block);
}

static int copy_bytes(call made, void *target, const void *source, size_t bytes, int direction,
                      void *stream) {
    static const Sanitizer_MemcpyDirection directions[] = {
        [TO_DEVICE] = SANITIZER_MEMCPY_DIRECTION_HOST_TO_DEVICE,
        [TO_HOST] = SANITIZER_MEMCPY_DIRECTION_DEVICE_TO_HOST,
        [WITHIN_DEVICE] = SANITIZER_MEMCPY_DIRECTION_DEVICE_TO_DEVICE,
    };
    const Sanitizer_MemcpyData copy = {
        .srcAddress = (uintptr_t)source,
        .dstAddress = (uintptr_t)target,
        .width = bytes,
        .height = 1,
        .depth = 1,
        .direction = directions[direction],
        .isAsync = made.id == SANITIZER_CBID_DRIVER_API_cuMemcpyAsync,
        .apiContext = &context,
        .apiStream = stream,
    };
    report_call(made, SANITIZER_API_ENTER);
    report(SANITIZER_CB_DOMAIN_MEMCPY, SANITIZER_CBID_MEMCPY_STARTING, &copy);
    memcpy(target, source, bytes);
    report_call(made, SANITIZER_API_EXIT);
    return 0;
}

int cudaMemcpy(void *target, const void *source, size_t bytes, int direction) {
    return copy_bytes(CALL(cuMemcpy, (uintptr_t)target, (uintptr_t)source, bytes), target, source,
                      bytes, direction, NULL);
}

int cudaMemcpyAsync(void *target, const void *source, size_t bytes, int direction, void *stream) {
    return copy_bytes(CALL(cuMemcpyAsync, (uintptr_t)target, (uintptr_t)source, bytes, stream),
                      target, source, bytes, direction, stream);
}

void mock_launch(void *stream, const void *first, const void *second) {
    void *arguments[] = {(void *)&first, (void *)&second};
    make(CALL(cuLaunchKernel, .hStream = stream, .kernelParams = arguments),
         SANITIZER_CB_DOMAIN_LAUNCH, SANITIZER_CBID_LAUNCH_BEGIN,
         &(Sanitizer_LaunchData){.context = &context, .stream = stream, .functionName = "kernel"});
}

// NOLINTEND(misc-unused-parameters, readability-non-const-parameter)

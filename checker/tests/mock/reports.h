// How the mock driver's files report their calls.
#ifndef CK_TESTS_MOCK_REPORTS_H
#define CK_TESTS_MOCK_REPORTS_H

#include <sanitizer.h>

// This needs types from the one above.
#include <generated_cuda_meta.h>

struct CUctx_st {
    int unused;
};

struct CUstream_st {
    unsigned flags;
    CUgreenCtx green;
    void (*_Atomic function)(void *); // the next wait runs it
    void *argument;
};

typedef struct {
    const char *of_runtime;
    const char *of_driver;
    Sanitizer_CallbackId id;
    const void *parameters;
} call;

#define CALL(routine, ...)                                                                         \
    (call) {                                                                                       \
        __func__, #routine, SANITIZER_CBID_DRIVER_API_##routine, &(routine##_params) {             \
            __VA_ARGS__                                                                            \
        }                                                                                          \
    }

#pragma GCC visibility push(hidden)

extern struct CUctx_st context;

void report(Sanitizer_CallbackDomain domain, Sanitizer_CallbackId id, const void *data);
void report_call(call made, Sanitizer_ApiCallbackSite site);

// Reports the call's entry, one thing, and its exit. A domain of 0 is no report.
int make(call made, Sanitizer_CallbackDomain domain, Sanitizer_CallbackId id, const void *data);

#pragma GCC visibility pop

#endif

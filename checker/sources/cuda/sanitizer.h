// NVIDIA's Sanitizer API, which is loaded at run time.
#ifndef CK_SOURCES_CUDA_SANITIZER_H
#define CK_SOURCES_CUDA_SANITIZER_H

#include <sanitizer.h>

// This needs types from the one above.
#include <generated_cuda_meta.h>

#include <stdbool.h>

#define CK_EACH_SANITIZER_CALL(CALL)                                                               \
    CALL(sanitizerSubscribe)                                                                       \
    CALL(sanitizerEnableAllDomains)                                                                \
    CALL(sanitizerEnableCallback)                                                                  \
    CALL(sanitizerGetCallbackState)                                                                \
    CALL(sanitizerGetFunctionPcAndSize)                                                            \
    CALL(sanitizerUnpatchModule)                                                                   \
    CALL(sanitizerAddPatchesFromFile)                                                              \
    CALL(sanitizerPatchInstructions)                                                               \
    CALL(sanitizerPatchModule)                                                                     \
    CALL(sanitizerSetLaunchCallbackData)

#define CK_DECLARE_SANITIZER_CALL(name) __typeof__(name) *(name);
typedef struct {
    CK_EACH_SANITIZER_CALL(CK_DECLARE_SANITIZER_CALL)
    bool is_recent; // 13.5 or later, which can change a module between launches
} ck_sanitizer_calls;

extern ck_sanitizer_calls ck_sanitizer;

#endif

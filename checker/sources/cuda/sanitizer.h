// NVIDIA's Sanitizer API, loaded from the user's toolkit.
#ifndef CK_SOURCES_CUDA_SANITIZER_H
#define CK_SOURCES_CUDA_SANITIZER_H

#include <sanitizer.h>

// This needs types from the one above.
#include <generated_cuda_meta.h>

#define CK_EACH_SANITIZER_CALL(CALL)                                                               \
    CALL(sanitizerSubscribe)                                                                       \
    CALL(sanitizerEnableAllDomains)                                                                \
    CALL(sanitizerAddPatchesFromFile)                                                              \
    CALL(sanitizerPatchInstructions)                                                               \
    CALL(sanitizerPatchModule)                                                                     \
    CALL(sanitizerSetLaunchCallbackData)

#define CK_DECLARE_SANITIZER_CALL(name) __typeof__(name) *(name);
typedef struct {
    CK_EACH_SANITIZER_CALL(CK_DECLARE_SANITIZER_CALL)
} ck_sanitizer_calls;

extern ck_sanitizer_calls ck_sanitizer;

#endif

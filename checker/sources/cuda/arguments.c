#include "checker/sources/cuda/arguments.h"

#include "checker/engine/index.h"
#include "checker/sources/cuda/calls.h"
#include "offload/random.h"

#include <cuda.h>
#include <string.h>

// The checker must hear of a module that such a call loads.
#define ASK(name, ...)                                                                             \
    (ck_cuda.name != NULL ? CK_UNLOCKED(ck_cuda.name(__VA_ARGS__)) : CK_CUDA_NOT_SUPPORTED)

typedef struct {
    uint64_t key;
    void *module;
    const char *name;
    bool has_sizes;
    CK_LIST(size_t) sizes;
} signature;

static ck_index signatures;

static signature ask_for_signature(void *handle) {
    signature found = {0};
    void *function = handle;
    if (ASK(cuFuncGetModule, &found.module, function) != 0 &&
        ASK(cuKernelGetFunction, &function, handle) == 0) {
        (void)ASK(cuFuncGetModule, &found.module, function);
    }
    (void)ASK(cuFuncGetName, &found.name, function);
    size_t offset = 0;
    size_t size = 0;
    int status = 0;
    while ((status = ASK(cuFuncGetParamInfo, function, found.sizes.count, &offset, &size)) == 0) {
        CK_APPEND(found.sizes, size);
    }
    found.has_sizes = status == CK_CUDA_INVALID_VALUE;
    return found;
}

// A CUkernel has a module in each context.
static const signature *signature_of(void *context, void *handle) {
    const uint64_t key = sd_random_bits((uintptr_t)context, (uintptr_t)handle);
    signature *known = ck_index_find(&signatures, key);
    if (known == NULL) {
        const signature found = ask_for_signature(handle);
        known = ck_index_get(&signatures, key, sizeof found);
        free(known->sizes.items); // another thread's
        *known = found;
        known->key = key;
    }
    return known;
}

static void free_sizes(void *record, void *unused) {
    (void)unused;
    free(((signature *)record)->sizes.items);
}

void ck_arguments_forget_functions(void) {
    ck_index_each(&signatures, free_sizes, NULL);
    ck_index_clear(&signatures);
}

static void add_words(ck_kernel_call *call, const char *data, size_t size) {
    for (size_t at = 0; at < size; at += sizeof(int64_t)) {
        int64_t word = 0;
        memcpy(&word, data + at, size - at < sizeof word ? size - at : sizeof word);
        CK_APPEND(call->arguments, word);
    }
}

static void add_packed_words(ck_kernel_call *call, void **extra) {
    const char *data = NULL;
    size_t size = 0;
    for (; extra[0] != CU_LAUNCH_PARAM_END; extra += 2) {
        if (extra[0] == CU_LAUNCH_PARAM_BUFFER_POINTER) {
            data = extra[1];
        } else if (extra[0] == CU_LAUNCH_PARAM_BUFFER_SIZE) {
            size = *(size_t *)extra[1];
        }
    }
    add_words(call, data, data != NULL ? size : 0);
}

ck_kernel_call ck_kernel_call_of(void *context, void *handle, void **parameters, void **extra) {
    const signature *known = signature_of(context, handle);
    ck_kernel_call call = {known->module, known->name, parameters == NULL || known->has_sizes};
    for (int i = 0; parameters != NULL && i < known->sizes.count; i++) {
        // The driver refuses such a launch.
        add_words(&call, parameters[i], parameters[i] != NULL ? known->sizes.items[i] : 0);
    }
    if (parameters == NULL && extra != NULL) {
        add_packed_words(&call, extra);
    }
    return call;
}

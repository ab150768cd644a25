#include "checker/sources/cuda/arguments.h"

#include "checker/engine/index.h"
#include "checker/sources/blocks.h"
#include "checker/sources/cuda/calls.h"

#include <cuda.h>
#include <string.h>

enum {
    MOST_PARAMETERS = 256
};

typedef struct {
    uint64_t function;
    int count;
    uint16_t sizes[MOST_PARAMETERS];
} signature;

static ck_index signatures;

// A launch takes either kind of handle.
static signature ask_for_signature(void *function) {
    signature found = {.function = (uintptr_t)function};
    size_t offset = 0;
    size_t size = 0;
    const bool is_kernel = CK_CUDA(cuFuncGetParamInfo, function, 0, &offset, &size) != 0;
    while (found.count < MOST_PARAMETERS) {
        const int status =
            is_kernel ? CK_CUDA(cuKernelGetParamInfo, function, found.count, &offset, &size)
                      : CK_CUDA(cuFuncGetParamInfo, function, found.count, &offset, &size);
        if (status != 0) {
            break;
        }
        found.sizes[found.count++] = size;
    }
    return found;
}

static const signature *signature_of(void *function) {
    if (ck_index_find(&signatures, (uintptr_t)function) == NULL) {
        const signature found = ask_for_signature(function);
        *(signature *)ck_index_get(&signatures, found.function, sizeof found) = found;
    }
    return ck_index_find(&signatures, (uintptr_t)function);
}

void ck_arguments_forget_functions(void) {
    ck_index_clear(&signatures);
}

static void scan(ck_addresses *found, const char *data, size_t size) {
    for (size_t at = 0; at + sizeof(int64_t) <= size; at += sizeof(int64_t)) {
        int64_t word = 0;
        memcpy(&word, data + at, sizeof word);
        if (word > INT32_MAX && word < (int64_t)1 << 48) {
            CK_APPEND(*found, word);
        }
    }
}

static void scan_packed(ck_addresses *found, void **extra) {
    const char *data = NULL;
    size_t size = 0;
    for (; extra[0] != CU_LAUNCH_PARAM_END; extra += 2) {
        if (extra[0] == CU_LAUNCH_PARAM_BUFFER_POINTER) {
            data = extra[1];
        } else if (extra[0] == CU_LAUNCH_PARAM_BUFFER_SIZE) {
            size = *(size_t *)extra[1];
        }
    }
    scan(found, data, data != NULL ? size : 0);
}

ck_addresses ck_arguments_scan(void *function, void **parameters, void **extra) {
    ck_addresses found = {0};
    if (parameters != NULL) {
        const signature *known = signature_of(function);
        for (int i = 0; i < known->count; i++) {
            scan(&found, parameters[i], known->sizes[i]);
        }
    } else if (extra != NULL) {
        scan_packed(&found, extra);
    }
    return found;
}

ck_reach ck_arguments_reach(ck_addresses addresses) {
    ck_reach reach = {0};
    for (int i = 0; i < addresses.count; i++) {
        const ck_block *block = ck_block_at(addresses.items[i]);
        if (block != NULL && !block->is_private) {
            CK_APPEND(reach, ((ck_range){addresses.items[i], block->range.end}));
        }
    }
    return reach;
}

void ck_reach_emit(ck_reach reach, ck_access kernel, ck_place *place) {
    kernel.mode = CK_MAY_USE;
    for (int i = 0; i < reach.count; i++) {
        const ck_piece piece = {.span = ck_span_of_range(reach.items[i])};
        kernel.bytes = (ck_bytes){&piece, 1};
        ck_place_add(place, &(ck_event){CK_ACCESS, .access = kernel});
    }
    ck_place_add(place, &(ck_event){.kind = CK_ESCAPE});
}

#include "checker/sources/llvm/runtime.h"

#include "checker/interpose/modules.h"
#include "checker/ledger/ledger.h"
#include "checker/sources/contents/contents.h"
#include "checker/sources/cuda/calls.h"

#include <stdlib.h>
#include <strings.h>

enum {
    MAP_RETURN_ADDRESS = 0x40, // from LLVM's omptarget.h
};

static int (*omp_get_default_device)(void);
static int (*omp_get_initial_device)(void);
static int64_t (*omp_get_mapped_ptr)(int64_t, int);
static int (*omp_target_is_present)(int64_t, int);
static int (*omp_target_memcpy)(int64_t, int64_t, size_t, size_t, size_t, int, int);
static ck_data_routine *data_begin;
static ck_data_routine *data_end;

#define FIND_BESIDE(known, routine)                                                                \
    routine = (__typeof__(routine))ck_find_function_beside(known, #routine)

// GCC's runtime has some of these names too, and a process may have both.
static void find_routines(void) {
    if (data_begin != NULL) {
        return;
    }
    static const ck_device_memory memory = {ck_omp_download, ck_omp_fill};
    ck_contents_reach_with(&memory);
    data_begin = (ck_data_routine *)ck_find_function("__tgt_target_data_begin_mapper");
    data_end = (ck_data_routine *)ck_find_function("__tgt_target_data_end_mapper");
    FIND_BESIDE(ck_find_function("__kmpc_fork_call"), omp_get_default_device);
    FIND_BESIDE(data_begin, omp_get_initial_device);
    FIND_BESIDE(data_begin, omp_get_mapped_ptr);
    FIND_BESIDE(data_begin, omp_target_is_present);
    FIND_BESIDE(data_begin, omp_target_memcpy);
}

// From Clang 22 on, the first question about a device starts it and loads the program's kernels.
// The runtime still counts its devices then.
static bool is_disabled(void) {
    static int answer = -1;
    if (answer < 0) {
        const char *policy = getenv("OMP_TARGET_OFFLOAD");
        answer = policy != NULL && strcasecmp(policy, "disabled") == 0;
    }
    return answer;
}

int ck_omp_device(int64_t given) {
    find_routines();
    const int device = given == -1 ? CK_UNLOCKED(omp_get_default_device()) : (int)given;
    const bool offloads =
        !is_disabled() && device >= 0 && device < CK_UNLOCKED(omp_get_initial_device());
    return offloads ? ck_device_if_followed(device) : -1;
}

bool ck_omp_is_present(int device, int64_t host) {
    return CK_UNLOCKED(omp_target_is_present(host, device));
}

// This is `use_device_ptr`, for the runtimes before Clang 16's.
static int64_t use_device_pointer(int device, int64_t host) {
    int64_t base = host;
    int64_t size = 0;
    int64_t type = MAP_RETURN_ADDRESS;
    data_begin(NULL, device, 1, &base, &host, &size, &type, NULL, NULL);
    const int64_t address = base;
    base = host;
    data_end(NULL, device, 1, &base, &host, &size, &type, NULL, NULL);
    return address;
}

int64_t ck_omp_device_address(int device, int64_t host) {
    return CK_UNLOCKED(omp_get_mapped_ptr != NULL ? omp_get_mapped_ptr(host, device)
                                                  : use_device_pointer(device, host));
}

ck_data_routine *ck_omp_data_routine(bool begins) {
    return begins ? data_begin : data_end;
}

// The runtime makes its device's context current, which the program must not notice.
static bool copy(int64_t target, int64_t source, size_t bytes, int device, bool upload) {
    if (omp_target_memcpy == NULL) {
        return false;
    }
    void *context = NULL;
    (void)CK_CUDA(cuCtxGetCurrent, &context);
    const int host = CK_IGNORED(omp_get_initial_device());
    const int status = CK_IGNORED(omp_target_memcpy(
        target, source, bytes, 0, 0, upload ? device : host, upload ? host : device));
    if (context != NULL) {
        (void)CK_CUDA(cuCtxSetCurrent, context);
    }
    return status == 0;
}

bool ck_omp_download(int device, void *target, int64_t source, size_t bytes) {
    return copy((int64_t)target, source, bytes, device, false);
}

void ck_omp_fill(int device, ck_range range, uint32_t word) {
    static uint32_t words[CK_FILL_WORDS];
    if (words[0] != word) {
        for (int i = 0; i < CK_FILL_WORDS; i++) {
            words[i] = word;
        }
    }
    for (int64_t at = range.start; at < range.end; at += sizeof words) {
        copy(at, (int64_t)words, ck_least(sizeof words, range.end - at), device, true);
    }
}

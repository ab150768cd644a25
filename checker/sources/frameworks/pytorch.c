#include "checker/sources/frameworks/pytorch.h"

#include "checker/sources/frameworks/caches.h"
#include "checker/sources/frameworks/entry.h"
#include "checker/sources/frameworks/pools.h"

#include <string.h>

// From c10/core/Device.h.
typedef struct {
    int8_t type;
    int8_t index;
} device;

enum {
    CUDA = 1
};

static void (*real_report)(int64_t, int64_t, size_t, size_t, device);

// A block's size is rounded up to 512 bytes at least, and is negative as it is freed.
static void report(int64_t start, int64_t bytes, size_t allocated, size_t reserved, device owner) {
    if (owner.type == CUDA && bytes > 0) {
        CK_FROM_HOOK(ck_cache_add_block(CK_ROW_POOL_OF_PYTORCH, (ck_range){start, start + bytes}));
    } else if (owner.type == CUDA) {
        CK_FROM_HOOK(ck_pool_remove_block(start));
    }
    real_report(start, bytes, allocated, reserved, owner);
}

bool ck_pytorch_wants(const char *name) {
    return strcmp(name, "_ZN3c1027reportMemoryUsageToProfilerEPvlmmNS_6DeviceE") == 0;
}

void *ck_pytorch_replacement(void *real) {
    real_report = (__typeof__(real_report))real;
    return (void *)report;
}

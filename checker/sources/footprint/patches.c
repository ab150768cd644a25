#include "checker/sources/footprint/patches.h"

#include "checker/engine/index.h"
#include "checker/ledger/ledger.h"
#include "checker/process/settings.h"
#include "checker/sources/cuda/calls.h"
#include "checker/sources/cuda/streams.h"

#include <pthread.h>
#include <unistd.h>

typedef struct {
    uint64_t device;
    char *probe;
    char *collector;
} device_code;

static ck_index devices;
static ck_index contexts_with_probe;
static ck_index patched_modules;

static char *file_for(const char *name, int architecture) {
    char *path = NULL;
    const int length = asprintf(&path, "%s/%s.sm_%d.cubin", ck_options.probes, name, architecture);
    return ck_allocated(length >= 0 ? path : NULL);
}

// A GPU runs the code of earlier ones with the same major version.
static void choose_for(int device) {
    int major = 0;
    int minor = 0;
    (void)CK_CUDA(cuDeviceGetAttribute, &major, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR,
                  device);
    (void)CK_CUDA(cuDeviceGetAttribute, &minor, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR,
                  device);
    device_code *code = ck_index_get(&devices, device, sizeof *code);
    for (; minor >= 0 && code->probe == NULL; minor--) {
        char *probe = file_for("probe", 10 * major + minor);
        if (access(probe, R_OK) == 0) {
            code->probe = probe;
            code->collector = file_for("collector", 10 * major + minor);
        } else {
            free(probe);
        }
    }
}

void ck_patches_choose(void) {
    int count = 0;
    if (!ck_options.order_only && devices.root == NULL && CK_CUDA(cuDeviceGetCount, &count) == 0) {
        for (int device = 0; device < count; device++) {
            choose_for(device);
        }
    }
}

const char *ck_probe_file(int device) {
    const device_code *code = ck_index_find(&devices, device);
    return code != NULL ? code->probe : NULL;
}

const char *ck_collector_file(int device) {
    const device_code *code = ck_index_find(&devices, device);
    return code != NULL ? code->collector : NULL;
}

// The API wants these calls one thread at a time. Only this touches `contexts_with_probe`.
static pthread_mutex_t patching = PTHREAD_MUTEX_INITIALIZER;

static bool patch(const Sanitizer_ResourceModuleData *data, const char *probe) {
    pthread_mutex_lock(&patching);
    const uint64_t context = (uintptr_t)data->context;
    bool done = ck_index_find(&contexts_with_probe, context) != NULL;
    if (!done && ck_sanitizer.sanitizerAddPatchesFromFile(probe, data->context) == 0) {
        done = ck_index_get(&contexts_with_probe, context, sizeof context);
    }
    done = done &&
           ck_sanitizer.sanitizerPatchInstructions(SANITIZER_INSTRUCTION_GLOBAL_MEMORY_ACCESS,
                                                   data->module, "on_access") == 0 &&
           ck_sanitizer.sanitizerPatchInstructions(SANITIZER_INSTRUCTION_MEMCPY_ASYNC, data->module,
                                                   "on_copy_to_shared") == 0 &&
           ck_sanitizer.sanitizerPatchModule(data->module) == 0;
    pthread_mutex_unlock(&patching);
    return done;
}

void ck_patches_apply(const Sanitizer_ResourceModuleData *data) {
    const char *probe = ck_probe_file(ck_context_of(data->context)->device);
    if (probe == NULL) {
        ck_give_up(CK_ROW_NO_PROBE);
    } else if (CK_IGNORED(patch(data, probe))) {
        ck_index_get(&patched_modules, (uintptr_t)data->module, sizeof(uint64_t));
    } else {
        ck_give_up(CK_ROW_PATCHING);
    }
}

bool ck_is_patched(void *module) {
    return ck_index_find(&patched_modules, (uintptr_t)module) != NULL;
}

void ck_patches_forget(void *module) {
    ck_index_remove(&patched_modules, (uintptr_t)module);
}

void ck_patches_close(void *context) {
    ck_ignore_begin();
    pthread_mutex_lock(&patching);
    ck_index_remove(&contexts_with_probe, (uintptr_t)context);
    pthread_mutex_unlock(&patching);
    ck_ignore_end();
}

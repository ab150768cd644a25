#include "checker/sources/footprint/patches.h"

#include "checker/engine/index.h"
#include "checker/interpose/modules.h"
#include "checker/ledger/ledger.h"
#include "checker/process/settings.h"
#include "checker/sources/cuda/calls.h"
#include "checker/sources/cuda/device_code.h"
#include "checker/sources/cuda/streams.h"
#include "checker/sources/footprint/pauses.h"
#include "offload/timer.h"

#include <pthread.h>

// Sanitizer_InstructionId, some of which older headers lack.
enum {
    BARRIER_RELEASE = 29,
    BULK_LOAD = 30,
    SHARED_MEMSET = 32,
    WARP_SYNC_RELEASE = 33,
    BULK_STORE = 35,
    BULK_COPY_IN_SHARED = 36,
    BULK_REDUCTION = 37,
    BULK_REDUCTION_IN_SHARED = 38,
    TENSOR_LOAD = 43,
    LAUNCH_CONTROL = 47,
};

typedef struct {
    uint64_t device;
    int major;
    const char *probe;
    const char *collector;
} device_code;

typedef struct {
    uint64_t module;
    void *context;
    const device_code *code;
    bool is_patched;
    bool shows_bulk_copies;
    bool shows_tensor_loads;
    bool shows_order;
    int64_t unobserved_accesses; // since its last observed launch
    double patching_seconds;     // as it last took
} module_record;

static ck_index devices;
static ck_index contexts_with_probe;
static ck_index modules;
static bool are_kept;

static void choose_for(int device) {
    const device_code found = {
        device, ck_major_capability(device),
        ck_device_code_file(ck_options.first_nan ? "nan_probe" : "probe", device),
        ck_device_code_file("collector", device)};
    *(device_code *)ck_index_get(&devices, device, sizeof found) = found;
}

bool ck_patches_are_wanted(void) {
    return !ck_options.order_only || ck_options.first_nan;
}

void ck_patches_choose(void) {
    int count = 0;
    if (ck_patches_are_wanted() && devices.root == NULL && CK_CUDA(cuDeviceGetCount, &count) == 0) {
        for (int device = 0; device < count; device++) {
            choose_for(device);
        }
    }
}

const char *ck_collector_file(int device) {
    const device_code *code = ck_index_find(&devices, device);
    return code != NULL ? code->collector : NULL;
}

static module_record *record_of(void *module) {
    return ck_index_find(&modules, (uintptr_t)module);
}

// The API wants these calls one thread at a time. Only this touches `contexts_with_probe`.
static pthread_mutex_t patching = PTHREAD_MUTEX_INITIALIZER;

static bool add_callback(const module_record *own, int instruction, const char *callback) {
    // NOLINTNEXTLINE(clang-analyzer-optin.core.EnumCastOutOfRange): older headers lack some.
    return ck_sanitizer.sanitizerPatchInstructions(instruction, ck_address((int64_t)own->module),
                                                   callback) == 0;
}

static bool add_callbacks_for_order(const module_record *own) {
    (void)add_callback(own, SANITIZER_INSTRUCTION_CUDA_BARRIER, "on_mbarrier");
    (void)add_callback(own, SANITIZER_INSTRUCTION_CLUSTER_BARRIER_ARRIVE, "on_cluster_barrier");
    return add_callback(own, SANITIZER_INSTRUCTION_BARRIER, "before_barrier") &&
           add_callback(own, BARRIER_RELEASE, "after_barrier") &&
           add_callback(own, WARP_SYNC_RELEASE, "after_warp_sync") &&
           add_callback(own, SANITIZER_INSTRUCTION_DEVICE_SIDE_MALLOC, "on_malloc") &&
           add_callback(own, SANITIZER_INSTRUCTION_DEVICE_ALIGNED_MALLOC, "on_malloc");
}

// A GPU refuses the instructions that it doesn't have.
static bool add_callbacks_for_shared(const module_record *own) {
    static const int fills[] = {
        SANITIZER_INSTRUCTION_REMOTE_SHARED_MEMORY_ACCESS,
        SANITIZER_INSTRUCTION_MATRIX_MEMORY_ACCESS,
        SANITIZER_INSTRUCTION_ASYNC_STORE,
        SANITIZER_INSTRUCTION_ASYNC_REDUCTION,
        SHARED_MEMSET,
        BULK_COPY_IN_SHARED,
        BULK_REDUCTION_IN_SHARED,
        LAUNCH_CONTROL,
    };
    for (size_t i = 0; i < sizeof fills / sizeof *fills; i++) {
        (void)add_callback(own, fills[i], "on_unseen_fill");
    }
    return add_callback(own, SANITIZER_INSTRUCTION_SHARED_MEMORY_ACCESS, "on_shared_access");
}

// Older versions crash in CUB's scan once its shared accesses are patched.
static bool add_callbacks(module_record *own) {
    if (ck_options.first_nan) {
        return add_callback(own, SANITIZER_INSTRUCTION_GLOBAL_MEMORY_ACCESS, "on_access");
    }
    own->shows_order =
        add_callbacks_for_order(own) && (!ck_sanitizer.is_recent || add_callbacks_for_shared(own));
    if (own->code->major >= 9) {
        own->shows_bulk_copies = add_callback(own, BULK_LOAD, "on_bulk_load") &&
                                 add_callback(own, BULK_STORE, "on_bulk_store") &&
                                 add_callback(own, BULK_REDUCTION, "on_bulk_reduction");
    }
    if (own->code->major == 9 && ck_sanitizer.is_recent) {
        own->shows_tensor_loads = add_callback(own, TENSOR_LOAD, "on_tensor_load");
    }
    return add_callback(own, SANITIZER_INSTRUCTION_GLOBAL_MEMORY_ACCESS, "on_access") &&
           add_callback(own, SANITIZER_INSTRUCTION_MEMCPY_ASYNC, "on_copy_to_shared");
}

static bool patch(module_record *own) {
    pthread_mutex_lock(&patching);
    const uint64_t context = (uintptr_t)own->context;
    bool done = ck_index_find(&contexts_with_probe, context) != NULL;
    if (!done && ck_sanitizer.sanitizerAddPatchesFromFile(own->code->probe, own->context) == 0) {
        done = ck_index_get(&contexts_with_probe, context, sizeof context);
    }
    const double start = sd_seconds();
    done = done && add_callbacks(own) &&
           ck_sanitizer.sanitizerPatchModule(ck_address((int64_t)own->module)) == 0;
    own->patching_seconds = sd_seconds() - start;
    pthread_mutex_unlock(&patching);
    return done;
}

void ck_patches_apply(const Sanitizer_ResourceModuleData *data) {
    const device_code *code = ck_index_find(&devices, ck_context_of(data->context)->device);
    if (code == NULL || code->probe == NULL) {
        ck_give_up(CK_ROW_NO_PROBE);
        return;
    }
    module_record made = {(uintptr_t)data->module, data->context, code, .is_patched = true};
    if (!CK_IGNORED(patch(&made))) {
        ck_give_up(CK_ROW_PATCHING);
        return;
    }
    if (!ck_sanitizer.is_recent && !ck_options.first_nan) {
        ck_give_up(CK_ROW_OLDER_SANITIZER);
    }
    ck_functions_read(data, code->major);
    *(module_record *)ck_index_get(&modules, made.module, sizeof made) = made;
}

bool ck_is_observable(void *module) {
    return record_of(module) != NULL;
}

bool ck_shows_order(void *module) {
    const module_record *own = record_of(module);
    return own != NULL && own->shows_order;
}

bool ck_is_patched(void *module) {
    const module_record *own = record_of(module);
    return own != NULL && own->is_patched;
}

// Meanwhile another thread may have changed or unloaded the module, or begun a graph. A GPU that
// doesn't become idle may be waiting for the program, so nothing is changed after that.
static void change(void *module, bool is_patched) {
    const bool is_alone = ck_driver_pause();
    module_record *own = record_of(module);
    if (own != NULL && own->is_patched != is_patched && !are_kept) {
        if (!is_alone || !ck_context_becomes_idle(own->context)) {
            are_kept = true;
        } else if (is_patched) {
            own->is_patched = CK_IGNORED(patch(own));
        } else {
            own->is_patched = CK_IGNORED(ck_sanitizer.sanitizerUnpatchModule(module)) != 0;
        }
        are_kept |= own->is_patched != is_patched;
    }
    ck_driver_resume();
}

void ck_patches_need(void *module) {
    module_record *own = record_of(module);
    if (own == NULL) {
        return;
    }
    own->unobserved_accesses = 0;
    if (!own->is_patched && !are_kept) {
        change(module, true);
    }
}

// A module is unpatched once being patched has cost as much as patching it again will. That goes
// by the clock, as it changes no verdict.
void ck_patches_count_unobserved(void *module, int64_t accesses) {
    module_record *own = record_of(module);
    if (own == NULL || !own->is_patched || are_kept || !ck_sanitizer.is_recent) {
        return;
    }
    own->unobserved_accesses += accesses;
    const double lost_seconds = 1e-9 * CK_ACCESS_NANOSECONDS * (double)own->unobserved_accesses;
    if (lost_seconds >= own->patching_seconds + 1e-6 * CK_UNPATCHING_MICROSECONDS) {
        change(module, false);
    }
}

static void find_unpatched(void *record, void *found) {
    if (!((module_record *)record)->is_patched) {
        *(module_record **)found = record;
    }
}

void ck_patches_keep(void) {
    while (!are_kept) {
        module_record *unpatched = NULL;
        ck_index_each(&modules, find_unpatched, (void *)&unpatched);
        if (unpatched != NULL) {
            change(ck_address((int64_t)unpatched->module), true);
        } else {
            are_kept = true;
        }
    }
}

ck_kernel_traits ck_traits_of(void *module, const char *kernel) {
    const module_record *own = record_of(module);
    const ck_function *function = own != NULL ? ck_function_named(module, kernel) : NULL;
    ck_kernel_traits traits = {.flags = ck_sanitizer.is_recent ? CK_FLAGS_SHOWN : CK_FLAGS_UNKNOWN,
                               .has_fence = true};
    if (function == NULL) {
        return traits;
    }
    const ck_code_traits code = ck_function_traits(function);
    traits.has_fence = code.has_fence;
    traits.may_signal_in_shared = code.may_signal_in_shared && !ck_is_of_gcc(module);
    traits.shared_end = function->shared_end;
    traits.shared_alignment = function->shared_alignment;
    if (ck_machine_code_is_known(own->code->major)) {
        const bool hides_flags = code.has_strong_accesses && !ck_sanitizer.is_recent;
        traits.ignores_previous_grid = !code.waits_for_grid;
        traits.prologue = code.prologue;
        traits.has_unseen_copies = code.stores_tensors ||
                                   (code.loads_tensors && !own->shows_tensor_loads) ||
                                   (code.copies_in_bulk && !own->shows_bulk_copies);
        traits.flags = hides_flags ? CK_FLAGS_HIDDEN : CK_FLAGS_SHOWN;
    }
    return traits;
}

void ck_patches_forget(void *module) {
    module_record *own = record_of(module);
    if (own != NULL) {
        ck_functions_forget(module);
        ck_index_remove(&modules, own->module);
    }
}

void ck_patches_close(void *context) {
    ck_ignore_begin();
    pthread_mutex_lock(&patching);
    ck_index_remove(&contexts_with_probe, (uintptr_t)context);
    pthread_mutex_unlock(&patching);
    ck_ignore_end();
}

#include "checker/hooks/hooks.h"

#include "checker/core/dispatch.h"
#include "checker/core/history.h"
#include "checker/core/intercept.h"
#include "checker/core/streams.h"
#include "checker/hooks/handles.h"

#include <fnmatch.h>
#include <stdio.h>
#include <string.h>

static const char libraries[] =
    "@(cuda[A-Z]|cu[A-Z]|cufft|cublas|cusolver|cusparse|curand|cudnn|cutensor|nccl)*";

// They neither queue work nor wait for any.
static const char harmless[] =
    "*@(Create|Destroy|bufferSize|Estimate|Version|Propert|Attribute|MemGetInfo|Error|Status|"
    "GetDevice|SetDevice|DeviceGet|DeviceSet|DeviceCan|CtxGet|CtxSet|StreamGet|IsCapturing|"
    "Host[RU]|MallocHost|HostAlloc|HostGet|ElapsedTime|Profiler|MathMode|AtomicsMode|GetStream|"
    "PointerMode|GetSize|SetAutoAllocation|SetWorkspace|Deterministic|Occupancy|cuInit)*";

// They return something else, or an earlier call's status.
static const char without_status[] =
    "*@(ErrorString|ErrorName|StatusString|StatusName|LastError|CreateChannelDesc|CudartVersion|"
    "LtGetVersion|cudnnGetVersion)*";

static const char polling[] = "@(*Query|MPI_Test*|MPI_I?(m)probe|MPI_Comm_@(rank|size)|*LastError)";

static bool matches(const char *pattern, const char *name) {
    return fnmatch(pattern, name, FNM_EXTMATCH) == 0;
}

static bool strip_suffix(char *name, const char *suffix) {
    const size_t length = strlen(name);
    const bool found =
        length > strlen(suffix) && strcmp(name + length - strlen(suffix), suffix) == 0;
    if (found) {
        name[length - strlen(suffix)] = '\0';
    }
    return found;
}

static ck_handler *find_handler(const char *name) {
    const ck_hook *const tables[] = {ck_region_hooks, ck_mapping_hooks, ck_task_hooks,
                                     ck_wait_hooks,   ck_memory_hooks,  ck_fft_hooks,
                                     ck_handle_hooks};
    for (size_t i = 0; i < sizeof tables / sizeof *tables; i++) {
        for (const ck_hook *hook = tables[i]; hook->name != NULL; hook++) {
            if (matches(hook->name, name)) {
                return hook->handler;
            }
        }
    }
    return NULL;
}

static void pass_on(ck_call *call) {
    ck_forward(call);
}

// It may have written to any buffer that it was given, or can reach, and may have waited.
void ck_hook_unmodelled(ck_call *call) {
    ck_dispatch_count_unmodelled(call);
    ck_forward(call);
    for (int i = 0; i < CK_WORDS; i++) {
        ck_history_escape(call->words[i]);
    }
    ck_note_unseen_work();
    const ck_handle *handle = ck_handle_find(call->words[0]);
    const int stream = handle != NULL ? ck_stream_number(call, handle->stream) : CK_HOST;
    ck_apply((ck_event){.kind = CK_DOUBT, .stream = stream});
}

// Within its task, a deferred data construct is made to block, so that its effects are there to
// see.
static void *find_real(const char *name) {
    char blocking[128];
    snprintf(blocking, sizeof blocking, "%s", name);
    if (matches("__tgt_target_data_*_nowait_mapper", name)) {
        const int stem = (int)(strlen(name) - strlen("nowait_mapper"));
        snprintf(blocking, sizeof blocking, "%.*smapper", stem, name);
    }
    return ck_find_symbol(blocking);
}

bool ck_hooks_describe(ck_routine *routine) {
    char name[128];
    if (!matches("@(cu|nccl|MPI_|omp_target_|__tgt_|__kmpc_)*", routine->name) ||
        snprintf(name, sizeof name, "%s", routine->name) >= (int)sizeof name) {
        return false;
    }
    routine->per_thread = strip_suffix(name, "_ptsz") || strip_suffix(name, "_ptds");
    routine->wide = strip_suffix(name, "_64") || matches("cufft*64", name);
    strip_suffix(name, "_v2");

    const bool library = matches(libraries, name);
    routine->gives_status = library && !matches(without_status, name);
    routine->polls = matches(polling, name);
    routine->is_construct = matches("__*", name);
    routine->runs_program = matches("__kmpc_fork_*", name);
    routine->handler = find_handler(name);
    if (routine->handler == NULL && !ck_dense_describe(routine, name) &&
        !ck_mpi_describe(routine, name) && library) {
        routine->handler = matches(harmless, name) ? pass_on : ck_hook_unmodelled;
    }
    routine->real = routine->handler != NULL ? find_real(routine->name) : NULL;
    return routine->real != NULL;
}

#include "checker/sources/driver/launches.h"

#include "checker/process/lock.h"
#include "checker/process/sites.h"
#include "checker/process/totals.h"
#include "checker/sources/cuda/progress.h"
#include "checker/sources/driver/inspected.h"
#include "checker/sources/driver/kernels.h"
#include "checker/sources/driver/overlaps.h"
#include "checker/sources/footprint/observer.h"
#include "checker/sources/footprint/patches.h"
#include "checker/sources/footprint/table.h"

typedef struct {
    void *handle;
    ck_grid grid;
    void **parameters;
    void **extra;
    bool may_start_early;
} request;

typedef struct {
    bool is_described;
    ck_launch launch;
    bool is_named; // its site has the kernel's name, or is to have none
    bool has_arguments;
    ck_sight sight; // as intended
    ck_kernel_traits traits;
    ck_timeline early; // for what may overlap the previous kernel, or 0
    unsigned division;
    bool is_reported;
    ck_observation *observation;
} plan;

// For this thread's call.
static _Thread_local plan planned;

static ck_access access_of(ck_operation *operation, ck_stream *stream, const char *name) {
    ck_access access = ck_stream_access(operation, stream);
    if (ck_author_of(operation) != CK_FROM_LIBRARY && name != NULL) {
        access.site = ck_site_of_kernel(access.site, name);
    }
    return access;
}

static void look_for_workspace(ck_operation *operation, const ck_kernel_call *kernel) {
    for (int i = 0; i < kernel->arguments.count; i++) {
        operation->uses_workspace |= ck_range_has(operation->workspace, kernel->arguments.items[i]);
    }
}

// The probe knows the prologue by the place of the wait.
static unsigned division_at_wait(void *module, const char *name) {
    ck_functions_locate(module, name);
    const ck_function *kernel = ck_function_named(module, name);
    if (kernel == NULL || kernel->start == 0) {
        return 0;
    }
    const uint64_t place = kernel->start / CK_INSTRUCTION_BYTES + planned.traits.prologue;
    return CK_PARTS_BY_PLACE | place % CK_PLACES << CK_PLACE_SHIFT;
}

static void decide(const ck_kernel_call *kernel) {
    const bool is_observed = ck_policy_observes(&planned.launch) || !kernel->has_arguments;
    planned.sight = is_observed ? CK_WAS_OBSERVED : CK_WAS_SAMPLED_OUT;
    if (is_observed) {
        ck_patches_need(kernel->module);
    } else if (!ck_observer_is_behind()) {
        const int64_t accesses = ck_policy_accesses_of(planned.launch.access.key);
        ck_patches_count_unobserved(kernel->module, ck_greatest(accesses, 0));
    }
    if (is_observed && planned.early != 0 && planned.traits.prologue > 0) {
        planned.division = division_at_wait(kernel->module, kernel->name);
    }
}

static void describe(ck_api_call *call, const ck_kernel_call *kernel, request asked) {
    planned.traits = ck_traits_of(kernel->module, kernel->name);
    const bool ignores_previous = planned.traits.ignores_previous_grid;
    if (asked.may_start_early && (ignores_previous || planned.traits.prologue > 0)) {
        planned.early = ck_overlap_begin(call->stream);
    }
    planned.launch.access = access_of(call->operation, call->stream, kernel->name);
    if (planned.early != 0 && ignores_previous) {
        planned.launch.access.timeline = planned.early;
    }
    planned.is_described = true;
    planned.is_named = kernel->name != NULL || call->operation->author == CK_FROM_LIBRARY;
    planned.has_arguments = kernel->has_arguments;
    planned.sight = CK_WAS_UNSEEN;
    ck_kernel_describe(&planned.launch, asked.grid, kernel);
    for (int i = 0; i < call->operation->named_count; i++) {
        ck_launch_add_reach(&planned.launch, call->operation->named[i]);
    }
    if (ck_inspects()) {
        const ck_operation_kind kind =
            ck_is_openmp(call->operation) ? CK_IS_KERNEL_OF_REGION : CK_IS_KERNEL;
        ck_inspected_add((ck_operands){kind, planned.launch.access.site, call->stream},
                         &planned.launch, kernel);
    }
    if (ck_is_observable(kernel->module) && !ck_options.first_nan) {
        decide(kernel);
    }
}

static void prepare(ck_api_call *call, request asked) {
    const bool is_judged = !call->is_capturing && ck_author_of(call->operation) != CK_FROM_ROW;
    if (is_judged || call->operation->workspace.end != 0) {
        const ck_kernel_call kernel =
            ck_kernel_call_of(call->context->handle, asked.handle, asked.parameters, asked.extra);
        look_for_workspace(call->operation, &kernel);
        if (is_judged) {
            describe(call, &kernel, asked);
        }
        free(kernel.arguments.items);
    }
    if (!call->is_capturing) {
        const int site = is_judged ? planned.launch.access.site : ck_site_of(call->operation);
        ck_progress_mark(call->stream, site, asked.may_start_early);
    }
}

static void emit_unseen(const ck_launch *launch, bool has_arguments, ck_author author) {
    // The map clauses say more of a region than its arguments do.
    if (author != CK_FROM_LLVM) {
        ck_kernel_emit_unseen(launch, has_arguments);
    }
}

static void emit_prologue(ck_api_call *call) {
    ck_launch prologue = {.access = planned.launch.access};
    prologue.access.timeline = planned.early;
    ck_observation_add(planned.observation, 1, CK_PROLOGUE, &prologue, NULL);
    ck_emit_join(planned.early, call->stream->timeline);
    ck_stream_queue_for(call->operation, call->stream);
}

// Other threads may have queued work since the entry, so the launch takes its turn again.
static void emit(ck_api_call *call, bool is_seen, void *module) {
    ck_operation *operation = call->operation;
    ck_stream_queue_for(operation, call->stream);
    if (operation->author == CK_FROM_PROGRAM) {
        ck_overlap_see_kernel(call->stream);
        ck_kernel_mind_flags(&planned.launch, planned.traits.flags);
    }
    if (planned.early != 0) {
        ck_emit_join(ck_task_now().timeline, planned.early);
    }
    if (is_seen && planned.division != 0) {
        emit_prologue(call);
    }
    if (is_seen) {
        ck_observation_add(planned.observation, 0, CK_KERNEL, &planned.launch, &planned.traits);
    } else if (planned.sight == CK_WAS_SAMPLED_OUT) {
        ck_launch_emit(&planned.launch, CK_WAS_SAMPLED_OUT, NULL);
    } else {
        ck_kernel_give_up(operation->author, module);
        emit_unseen(&planned.launch, planned.has_arguments, operation->author);
    }
    operation->observed |= is_seen || planned.sight == CK_WAS_SAMPLED_OUT;
}

static void count(ck_operation *operation, bool is_first) {
    ck_count(CK_LAUNCHES_SEEN);
    if (operation->author == CK_FROM_LIBRARY && is_first) {
        ck_count(CK_LIBRARY_CALLS);
        ck_count_unmodelled(ck_site_routine(ck_site_of(operation)));
    }
}

// The driver may split a launch, and then reports each piece.
void ck_launch_see(ck_api_call *call, const Sanitizer_LaunchData *data) {
    const bool is_described = planned.is_described;
    if (is_described && !planned.is_reported && planned.sight == CK_WAS_OBSERVED) {
        planned.observation = ck_observation_begin(data->context, planned.division);
        if (planned.observation != NULL && planned.launch.is_new) {
            ck_observation_look_inside(planned.observation, call->stream);
        }
    }
    const bool is_seen = ck_kernel_attach(planned.observation, data);
    if (planned.is_reported) {
        return;
    }
    planned.is_reported = is_described;

    ck_operation *operation = call->operation;
    const bool is_first = !operation->launched;
    operation->launched = true;
    if (ck_author_of(operation) == CK_FROM_ROW) {
        ck_stream_queue_for(operation, ck_api_stream(call, data->context, data->stream));
        return;
    }
    count(operation, is_first);
    if (is_described && !planned.is_named) {
        planned.launch.access.site =
            ck_site_of_kernel(planned.launch.access.site, data->functionName);
    }
    if (is_described) {
        emit(call, is_seen, data->module);
        return;
    }
    ck_stream *stream = ck_api_stream(call, data->context, data->stream);
    const ck_launch launch = {.access = access_of(operation, stream, data->functionName)};
    ck_kernel_give_up(operation->author, NULL);
    emit_unseen(&launch, false, operation->author);
}

static void finish(ck_api_call *call) {
    if (planned.early != 0) {
        ck_emit_join(planned.early, call->stream->timeline);
        ck_emit_about(CK_END, planned.early);
    }
    if (planned.observation != NULL) {
        ck_observation_collect(planned.observation, call->stream);
    }
    ck_inspected_finish(call->status == CUDA_SUCCESS);
    ck_launch_free(&planned.launch);
    planned = (plan){0};
}

static void prepare_plain(ck_api_call *call) {
    const cuLaunchKernel_params *given = call->parameters;
    prepare(call, (request){given->f, CK_GRID_OF(given), given->kernelParams, given->extra});
}

static void prepare_cooperative(ck_api_call *call) {
    const cuLaunchCooperativeKernel_params *given = call->parameters;
    prepare(call, (request){given->f, CK_GRID_OF(given), given->kernelParams});
}

static const CUlaunchAttributeValue *attribute_of(const ck_api_call *call, CUlaunchAttributeID id) {
    const CUlaunchConfig *config = ((const cuLaunchKernelEx_params *)call->parameters)->config;
    for (unsigned i = 0; config != NULL && config->attrs != NULL && i < config->numAttrs; i++) {
        if (config->attrs[i].id == id) {
            return &config->attrs[i].value;
        }
    }
    return NULL;
}

static void begin_configured(ck_api_call *call) {
    const cuLaunchKernelEx_params *given = call->parameters;
    ck_api_use_stream(call, given->config != NULL ? given->config->hStream : NULL);
}

static void prepare_configured(ck_api_call *call) {
    const cuLaunchKernelEx_params *given = call->parameters;
    const CUlaunchAttributeValue *early =
        attribute_of(call, CU_LAUNCH_ATTRIBUTE_PROGRAMMATIC_STREAM_SERIALIZATION);
    if (given->config != NULL) {
        prepare(call,
                (request){given->f, CK_GRID_OF(given->config), given->kernelParams, given->extra,
                          early != NULL && early->programmaticStreamSerializationAllowed});
    }
}

// Such an event is recorded from within the kernel.
static void finish_configured(ck_api_call *call) {
    finish(call);
    const CUlaunchAttributeValue *event =
        attribute_of(call, CU_LAUNCH_ATTRIBUTE_PROGRAMMATIC_EVENT);
    if (event != NULL && !call->is_capturing) {
        ck_event_record(event->programmaticEvent.event, call->stream->timeline);
    }
}

const ck_api_row ck_launch_rows[] = {
    {"cuLaunchKernel", .exit = finish, CK_STREAM_AT(cuLaunchKernel, hStream), .queues_work = true,
     .prepare = prepare_plain},
    {"cuLaunchCooperativeKernel", .exit = finish, CK_STREAM_AT(cuLaunchCooperativeKernel, hStream),
     .queues_work = true, .prepare = prepare_cooperative},
    {"cuLaunchKernelEx", begin_configured, finish_configured, .queues_work = true,
     .prepare = prepare_configured},
    {0},
};

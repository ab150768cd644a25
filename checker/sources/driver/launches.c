#include "checker/sources/driver/launches.h"

#include "checker/ledger/ledger.h"
#include "checker/process/settings.h"
#include "checker/process/sites.h"
#include "checker/process/totals.h"
#include "checker/sources/footprint/observer.h"
#include "checker/sources/host/host.h"

void ck_launch_judge_unobserved(ck_access kernel, ck_author author, ck_addresses arguments) {
    if (author != CK_FROM_LIBRARY) {
        ck_give_up(CK_ROW_JUDGED_BY_ARGUMENTS);
    }
    // The map clauses say more of a region than its arguments do.
    if (author != CK_FROM_LLVM) {
        const ck_reach reach = ck_arguments_reach(arguments);
        ck_place *place = ck_place_keep();
        ck_reach_emit(reach, kernel, place);
        ck_place_close(place);
        free(reach.items);
    }
}

void ck_launch_see(ck_api_call *call, const Sanitizer_LaunchData *data) {
    ck_operation *operation = call->operation;
    ck_stream *stream = ck_api_stream(call, data->context, data->stream);
    const ck_author author = ck_author_of(operation);
    const bool is_first = !operation->launched;
    operation->launched = true;
    if (author == CK_FROM_ROW) {
        ck_stream_queue_for(operation, stream);
        return;
    }
    ck_count(CK_LAUNCHES_SEEN);
    call->launch = ck_stream_access(operation, stream);
    if (author != CK_FROM_LIBRARY) {
        call->launch.site = ck_site_of_kernel(call->launch.site, data->functionName);
    } else if (is_first) {
        ck_count(CK_LIBRARY_CALLS);
        ck_count_unmodelled(ck_site_routine(call->launch.site));
    }

    // The collector can be queued only at the exit of a call.
    if (call->row->exit == NULL) {
        ck_launch_judge_unobserved(call->launch, author, (ck_addresses){0});
        return;
    }
    call->observation = ck_observation_begin(data);
    if (call->observation != NULL) {
        operation->observed = true;
        ck_observation_place(call->observation, call->launch);
    }
}

static void look_for_workspace(ck_operation *operation, ck_addresses arguments) {
    for (int i = 0; i < arguments.count; i++) {
        operation->uses_workspace |= arguments.items[i] >= operation->workspace.start &&
                                     arguments.items[i] < operation->workspace.end;
    }
}

// Before the launch, asking for the kernel's signature could load its module unseen.
static void finish(ck_api_call *call, void *function, void **parameters, void **extra) {
    ck_operation *operation = call->operation;
    const bool is_judged = call->launch.site != 0;
    const bool is_needed = operation->workspace.end != 0 || call->observation != NULL ||
                           (is_judged && operation->author != CK_FROM_LLVM);
    const ck_addresses arguments = is_needed && call->status == CUDA_SUCCESS
                                       ? ck_arguments_scan(function, parameters, extra)
                                       : (ck_addresses){0};
    look_for_workspace(operation, arguments);
    if (call->observation != NULL) {
        ck_observation_set_reach(call->observation, ck_arguments_reach(arguments));
        ck_observations_collect(&call->observation, 1, call->stream);
    } else if (is_judged) {
        ck_launch_judge_unobserved(call->launch, operation->author, arguments);
    }
    free(arguments.items);
}

static void finish_plain(ck_api_call *call) {
    const cuLaunchKernel_params *given = call->parameters;
    finish(call, given->f, given->kernelParams, given->extra);
}

static void finish_cooperative(ck_api_call *call) {
    const cuLaunchCooperativeKernel_params *given = call->parameters;
    finish(call, given->f, given->kernelParams, NULL);
}

static void begin_configured(ck_api_call *call) {
    const cuLaunchKernelEx_params *given = call->parameters;
    ck_api_use_stream(call, given->config != NULL ? given->config->hStream : NULL);
}

static void finish_configured(ck_api_call *call) {
    const cuLaunchKernelEx_params *given = call->parameters;
    finish(call, given->f, given->kernelParams, given->extra);
    // Such an event is recorded from within the kernel.
    for (unsigned i = 0; given->config != NULL && i < given->config->numAttrs; i++) {
        const CUlaunchAttribute *attribute = &given->config->attrs[i];
        if (attribute->id == CU_LAUNCH_ATTRIBUTE_PROGRAMMATIC_EVENT && !call->is_capturing) {
            ck_event_record(attribute->value.programmaticEvent.event, call->stream->timeline);
        }
    }
}

const ck_api_row ck_launch_rows[] = {
    {"cuLaunchKernel", .exit = finish_plain, CK_STREAM_AT(cuLaunchKernel, hStream),
     .queues_work = true},
    {"cuLaunchCooperativeKernel", .exit = finish_cooperative,
     CK_STREAM_AT(cuLaunchCooperativeKernel, hStream), .queues_work = true},
    {"cuLaunchKernelEx", begin_configured, finish_configured, .queues_work = true},
    {0},
};

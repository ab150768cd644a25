#include "checker/sources/driver/kernels.h"

#include "checker/ledger/ledger.h"
#include "checker/process/settings.h"
#include "checker/sources/blocks.h"
#include "checker/sources/driver/inspected.h"
#include "checker/sources/host/guards.h"
#include "offload/random.h"

void ck_kernel_describe(ck_launch *launch, ck_grid grid, const ck_kernel_call *call) {
    for (int axis = 0; axis < 3; axis++) {
        launch->shape =
            sd_random_bits(launch->shape, (uint64_t)grid.blocks[axis] << 32 | grid.threads[axis]);
    }
    for (int i = 0; i < call->arguments.count; i++) {
        ck_launch_add_argument(launch, call->arguments.items[i]);
    }
}

static void guard_pinned(ck_access access, ck_reach reach) {
    access.mode = CK_WRITE;
    for (int i = 0; i < reach.count; i++) {
        const ck_block *block = ck_cuda_block_at(reach.items[i].start);
        if (block != NULL && block->kind == CK_PINNED) {
            const ck_piece whole = {ck_span_of_range(block->range)};
            access.bytes = (ck_bytes){&whole, 1};
            ck_guard(&access);
        }
    }
}

void ck_kernel_mind_flags(ck_launch *launch, ck_flag_sight flags) {
    if (flags == CK_FLAGS_HIDDEN) {
        launch->access.flags |= CK_DOUBTFUL;
    } else if (flags == CK_FLAGS_SHOWN && !ck_options.order_only) {
        guard_pinned(launch->access, launch->reach);
        guard_pinned(launch->access, launch->indirect);
    }
}

bool ck_kernel_attach(const ck_observation *observation, const Sanitizer_LaunchData *data) {
    if (ck_options.first_nan) {
        ck_inspected_attach(data);
        return false;
    }
    return ck_observation_attach(observation, data);
}

void ck_kernel_give_up(ck_author author, void *module) {
    if (author == CK_FROM_LIBRARY) {
        return; // the report names the routine
    }
    ck_give_up(CK_ROW_JUDGED_BY_ARGUMENTS);
    if (module != NULL && !ck_options.order_only) {
        const bool was_busy = ck_is_observable(module) && !ck_is_patched(module);
        ck_give_up(was_busy ? CK_ROW_BUSY_SECONDS : CK_ROW_PATCHING);
    }
}

void ck_kernel_emit_unseen(const ck_launch *launch, bool has_arguments) {
    ck_launch_emit(launch, CK_WAS_UNSEEN, NULL);
    if (!has_arguments) {
        ck_emit_escape(0, false);
    }
}

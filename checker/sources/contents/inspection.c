#include "checker/sources/contents/inspection.h"

#include "checker/sources/blocks.h"
#include "checker/sources/contents/nans.h"
#include "checker/sources/contents/trace.h"
#include "offload/random.h"

static _Thread_local ck_operands awaits_team;

// A kernel may go anywhere in a buffer from the address that it was given.
static void add_blocks(ck_operands *operands, ck_reach reach) {
    for (int i = 0; i < reach.count; i++) {
        const ck_block *block = ck_block_at(reach.items[i].start);
        bool is_new = block != NULL && !block->is_private;
        for (int k = 0; is_new && k < operands->arrays.count; k++) {
            is_new = operands->arrays.items[k].span.start != block->range.start;
        }
        if (is_new) {
            const ck_array_operand array = {ck_span_of_range(block->range), true, true};
            CK_APPEND(operands->arrays, array);
        }
    }
}

void ck_operands_add_launch(ck_operands *operands, const ck_launch *launch) {
    add_blocks(operands, launch->reach);
    add_blocks(operands, launch->indirect);
    for (int i = 0; i < launch->arguments.count; i++) {
        const uint64_t word = launch->arguments.items[i];
        const bool may_be_address = word >> 40 != 0 && word >> 48 == 0;
        operands->arguments = sd_random_bits(operands->arguments, may_be_address ? 0 : word);
    }
}

static bool is_traced(const ck_operands *operands) {
    return ck_options.trace && operands->kind != CK_IS_KERNEL_OF_REGION;
}

void ck_inspect_before(ck_operands *operands) {
    if (is_traced(operands)) {
        ck_trace_before(operands);
    }
    if (ck_options.first_nan) {
        ck_nans_before(operands);
    }
}

void ck_inspect_after(ck_operands *operands, bool has_succeeded) {
    if (has_succeeded && ck_options.first_nan) {
        ck_nans_after(operands);
    }
    if (has_succeeded && is_traced(operands)) {
        ck_trace_after(operands);
    }
    free(operands->arrays.items);
    *operands = (ck_operands){0};
}

static bool is_on_device(ck_span span) {
    const ck_block *block = span.width > 0 ? ck_block_at(span.start) : NULL;
    return block != NULL && block->kind != CK_PINNED && !block->is_private;
}

void ck_inspect_copy(ck_operands copy, ck_span target, ck_span source) {
    if (is_on_device(source)) {
        CK_APPEND(copy.arrays, ((ck_array_operand){source, .has_input = true}));
    } else if (source.width > 0) {
        copy.kind = CK_IS_UPLOAD;
    }
    if (is_on_device(target)) {
        CK_APPEND(copy.arrays, ((ck_array_operand){target, .may_change = true}));
    }
    if (copy.arrays.count > 0) {
        ck_inspect_before(&copy);
        ck_inspect_after(&copy, true);
    }
}

// A region with no team has ended unseen.
void ck_inspect_after_next_team(ck_operands operands) {
    if (awaits_team.site != 0) {
        awaits_team.arrays.count = 0;
        awaits_team.has_unseen_arrays = true;
        ck_inspect_after(&awaits_team, true);
    }
    awaits_team = operands;
}

ck_operands ck_inspect_team_begin(void) {
    const ck_operands taken = awaits_team;
    awaits_team = (ck_operands){0};
    return taken;
}

void ck_inspect_team_end(ck_operands operands) {
    if (operands.site != 0) {
        ck_inspect_after(&operands, true);
    }
}

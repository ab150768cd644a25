// The entry points that GCC calls for OpenACC's directives.
#include "checker/sources/openacc/queues.h"
#include "checker/sources/openacc/routines.h"
#include "checker/sources/openmp/data.h"
#include "checker/sources/openmp/regions.h"
#include "checker/sources/sources.h"

// From gomp-constants.h. A region's further arguments each start with a tag.
enum {
    TAG_SHIFT = 28,
    TAG_SIZES = 1,
    TAG_QUEUE = 2,
    TAG_WAITS = 3,
    OPERAND_MASK = 0xffff, // as a queue, it says that the next argument has it
    FIRST_TAG = 6,
};

typedef struct {
    int first; // a position among the arguments
    int count;
} waits;

// The end of a data region has no arguments.
static _Thread_local CK_LIST(ck_acc_list) open_lists;

// Those past the words that a call keeps are on the caller's stack.
static int argument(const ck_call *call, int position) {
    const int64_t *on_stack = call->registers->stack;
    return position < CK_REGISTER_WORDS ? ck_int(call, position)
                                        : (int)on_stack[position - CK_REGISTER_WORDS];
}

// In a clause, the default queue stands for all.
static void follow(int device, int waiting, int awaited) {
    if (awaited == CK_DEFAULT_QUEUE) {
        ck_queue_follow_all(device, waiting);
    } else {
        ck_queue_follow(device, waiting, awaited);
    }
}

static ck_acc_list list_from(ck_call *call, int first) {
    const ck_gnu_items items = {call->words[first], ck_pointer(call, first + 1),
                                ck_pointer(call, first + 2), ck_pointer(call, first + 3)};
    return ck_acc_list_of(call, ck_acc_device(ck_int(call, 0)), items);
}

static void run_after(ck_call *call, ck_acc_list list, waits clause, ck_acc_work *work) {
    for (int i = 0; list.maps.device >= 0 && i < clause.count; i++) {
        const int awaited = argument(call, clause.first + i);
        ck_acc_wait_ahead(call, list.queue, awaited);
        follow(list.maps.device, list.queue, awaited);
    }
    ck_queues_run(call, &list, work);
    ck_gnu_list_free(list.maps);
}

static void run_region(ck_call *call) {
    ck_acc_list list = list_from(call, 2);
    waits clause = {0};
    for (int at = FIRST_TAG; argument(call, at) != 0;) {
        const unsigned tag = argument(call, at++);
        const int operand = (int)(tag & OPERAND_MASK);
        if (tag >> TAG_SHIFT == TAG_SIZES) {
            at += __builtin_popcount(operand);
        } else if (tag >> TAG_SHIFT == TAG_QUEUE) {
            list.queue = operand == OPERAND_MASK ? argument(call, at++) : operand;
        } else if (tag >> TAG_SHIFT == TAG_WAITS) {
            clause = (waits){at, operand};
            at += operand;
        }
    }
    run_after(call, list, clause, ck_region_run);
}

static void run_directive(ck_call *call, ck_acc_work *work) {
    ck_acc_list list = list_from(call, 1);
    list.queue = ck_int(call, 5);
    run_after(call, list, (waits){7, ck_int(call, 6)}, work);
}

static void enter_data(ck_call *call) {
    run_directive(call, ck_data_begin);
}

static void exit_data(ck_call *call) {
    run_directive(call, ck_data_end);
}

static void update(ck_call *call) {
    run_directive(call, ck_data_update);
}

static void begin_data(ck_call *call) {
    ck_acc_list list = list_from(call, 1);
    list.is_structured = true;
    CK_APPEND(open_lists, list);
    ck_queues_run(call, &list, ck_data_begin);
}

static void end_data(ck_call *call) {
    call->operation.is_openacc = true;
    if (open_lists.count == 0) {
        ck_forward(call);
        return;
    }
    run_after(call, open_lists.items[--open_lists.count], (waits){0}, ck_data_end);
}

static void wait_for_queues(ck_call *call) {
    const int device = ck_acc_device(CK_NO_ACC_FLAGS);
    call->operation.is_openacc = true;
    ck_forward(call);
    for (int i = 0; i < ck_int(call, 1); i++) {
        follow(device, ck_int(call, 0), argument(call, 2 + i));
    }
    if (ck_int(call, 1) == 0) {
        ck_queue_follow_all(device, ck_int(call, 0));
    }
}

static const ck_hook hooks[] = {
    {"GOACC_parallel_keyed", run_region}, {"GOACC_enter_data", enter_data},
    {"GOACC_exit_data", exit_data},       {"GOACC_update", update},
    {"GOACC_data_start", begin_data},     {"GOACC_data_end", end_data},
    {"GOACC_wait", wait_for_queues},      {0},
};

bool ck_openacc_claim(ck_routine *routine) {
    routine->author = CK_FROM_RUNTIME;
    return (ck_hook_up(routine, hooks) || ck_hook_up(routine, ck_acc_routine_hooks)) &&
           ck_acc_find_runtime(routine->real);
}

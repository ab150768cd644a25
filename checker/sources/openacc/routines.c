#include "checker/sources/openacc/routines.h"

#include "checker/sources/openacc/queues.h"
#include "checker/sources/openmp/data.h"
#include "checker/sources/openmp/transfers.h"

// gfortran's descriptor of an array.
typedef struct {
    int64_t start;
    int64_t offset;
    int64_t element_bytes;
    int version;
    signed char rank;
    int64_t span;
    struct {
        int64_t stride;
        int64_t lowest;
        int64_t highest;
    } axes[];
} descriptor;

// Fortran passes addresses.
static int integer_at(const ck_call *call, int position) {
    return ck_is_named(call, "_h_") ? *(const int *)ck_pointer(call, position)
                                    : ck_int(call, position);
}

static ck_range range_of_array(const descriptor *array) {
    int64_t bytes = array->element_bytes;
    for (int axis = 0; axis < array->rank; axis++) {
        bytes *= ck_greatest(array->axes[axis].highest - array->axes[axis].lowest + 1, 0);
    }
    return (ck_range){array->start, array->start + bytes};
}

static ck_range range_of_data(const ck_call *call) {
    if (ck_is_named(call, "_array_h_")) {
        return range_of_array(ck_pointer(call, 0));
    }
    int64_t bytes = ck_is_named(call, "_32_h_") ? integer_at(call, 1) : call->words[1];
    bytes = ck_is_named(call, "_64_h_") ? *(const int64_t *)ck_pointer(call, 1) : bytes;
    return (ck_range){call->words[0], call->words[0] + bytes};
}

static void run_on_item(ck_call *call, ck_range host, uint16_t kind, ck_acc_work *work) {
    const int64_t bytes = ck_range_size(host);
    ck_acc_list list = ck_acc_list_of(call, ck_acc_device(CK_NO_ACC_FLAGS),
                                      (ck_gnu_items){1, &host.start, &bytes, &kind});
    const bool has_size = !ck_is_named(call, "_array_h_") && !ck_is_named(call, "tach");
    list.queue = ck_is_named(call, "_async") ? integer_at(call, has_size ? 2 : 1) : CK_NO_QUEUE;
    ck_queues_run(call, &list, work);
    ck_gnu_list_free(list.maps);
}

static void enter(ck_call *call) {
    const uint16_t kind = ck_is_named(call, "copyin") ? CK_GNU_TO : CK_GNU_ALLOC;
    run_on_item(call, range_of_data(call), kind, ck_data_begin);
}

static void leave(ck_call *call) {
    const bool finalizes = ck_is_named(call, "finalize");
    const uint16_t copying = CK_GNU_FROM | (finalizes ? CK_GNU_FORCE : 0);
    const uint16_t deleting = finalizes ? CK_GNU_DELETE : CK_GNU_RELEASE;
    run_on_item(call, range_of_data(call), ck_is_named(call, "copyout") ? copying : deleting,
                ck_data_end);
}

static void update(ck_call *call) {
    const uint16_t kind = ck_is_named(call, "device") ? CK_GNU_TO : CK_GNU_FROM;
    run_on_item(call, range_of_data(call), kind, ck_data_update);
}

static void attach(ck_call *call) {
    run_on_item(call, (ck_range){call->words[0], call->words[0]}, CK_GNU_ATTACH, ck_data_begin);
}

static void forward(ck_call *call, const ck_map_list *maps) {
    (void)maps;
    ck_forward(call);
}

// The driver tells of its bytes.
static void copy_in_queue(ck_call *call) {
    ck_acc_list list = ck_acc_list_of(call, ck_acc_device(CK_NO_ACC_FLAGS), (ck_gnu_items){0});
    list.queue = ck_int(call, 3);
    ck_queues_run(call, &list, forward);
    ck_gnu_list_free(list.maps);
}

static ck_item item_of(ck_call *call, int64_t bytes) {
    return (ck_item){
        &call->operation, ck_acc_device(CK_NO_ACC_FLAGS), {call->words[0], call->words[0] + bytes}};
}

static void map_data(ck_call *call) {
    const ck_item item = item_of(call, call->words[2]);
    ck_forward(call);
    if (item.device >= 0 && call->words[2] > 0) {
        ck_item_associate(item, call->words[1], "");
    }
}

static void unmap_data(ck_call *call) {
    const ck_item item = item_of(call, 0);
    ck_forward(call);
    if (item.device >= 0) {
        ck_item_end(item);
    }
}

// A test that succeeds is a wait.
static void wait_for_queues(ck_call *call) {
    const int device = ck_acc_device(CK_NO_ACC_FLAGS);
    const bool is_for_all = ck_is_named(call, "_all");
    const bool is_queued = ck_name_matches("acc_wait?(_all)_async*", call->routine->activity.name);
    const int waiting = is_queued ? integer_at(call, is_for_all ? 0 : 1) : CK_NO_QUEUE;
    call->operation.is_openacc = true;
    if (ck_forward(call) && ck_is_named(call, "_test")) {
        return;
    }
    if (is_for_all) {
        ck_queue_follow_all(device, waiting);
    } else {
        ck_queue_follow(device, waiting, integer_at(call, 0));
    }
}

static void share_stream(ck_call *call) {
    ck_forward(call);
    void *stream = ck_address(ck_is_named(call, "_get_") ? call->result : call->words[1]);
    ck_queue_share(ck_acc_device(CK_NO_ACC_FLAGS), ck_int(call, 0), stream);
}

const ck_hook ck_acc_routine_hooks[] = {
    {"acc_?(p|present_or_)@(copyin|create)*", enter},
    {"acc_@(copyout|delete)*", leave},
    {"acc_update_@(device|self)*", update},
    {"acc_attach?(_async)", attach},
    {"acc_memcpy_*_async", copy_in_queue},
    {"acc_map_data", map_data},
    {"acc_unmap_data", unmap_data},
    {"acc_@(wait|async_wait|async_test)*", wait_for_queues},
    {"acc_[gs]et_cuda_stream", share_stream},
    {0},
};

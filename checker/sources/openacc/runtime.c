#include "checker/sources/openacc/runtime.h"

#include "checker/process/lock.h"
#include "checker/process/settings.h"
#include "checker/sources/openmp/globals.h"

// From openacc.h and gomp-constants.h.
enum {
    LAST_HOST_TYPE = 2,
    FALLS_BACK = 1,
};

typedef void data_routine(int flags, size_t count, int64_t *starts, int64_t *sizes, uint16_t *kinds,
                          int queue, int waits, ...);

static int (*acc_get_device_type)(void);
static int (*acc_get_device_num)(int type);
static int64_t (*acc_deviceptr)(int64_t host);
static void (*GOACC_data_start)(int, size_t, int64_t *, int64_t *, uint16_t *);
static void (*GOACC_data_end)(void);
static data_routine *GOACC_enter_data;
static data_routine *GOACC_exit_data;
static void (*GOACC_wait)(int queue, int waits, ...);

#define FIND(name) ((name) = (__typeof__(name))ck_find_function_beside(known, #name))

bool ck_acc_find_runtime(const void *known) {
    return FIND(GOACC_enter_data) && FIND(GOACC_exit_data) && FIND(acc_get_device_type) &&
           FIND(acc_get_device_num) && FIND(acc_deviceptr) && FIND(GOACC_data_start) &&
           FIND(GOACC_data_end) && FIND(GOACC_wait);
}

int ck_acc_device(int flags) {
    const int type = ~flags & FALLS_BACK ? 0 : CK_UNLOCKED(acc_get_device_type());
    return type > LAST_HOST_TYPE ? ck_device_if_followed(CK_UNLOCKED(acc_get_device_num(type)))
                                 : -1;
}

static int device_of(int64_t unused) {
    (void)unused;
    return ck_acc_device(CK_NO_ACC_FLAGS);
}

static int64_t device_address(int device, int64_t host) {
    (void)device;
    return CK_UNLOCKED(acc_deviceptr(host));
}

static bool is_present(int device, int64_t host) {
    return device_address(device, host) != 0;
}

static void load_program(int device) {
    device_address(device, 0);
}

static void begin_own_call(ck_call *call) {
    ck_operation_enter(&call->operation);
    ck_unlock();
}

static void end_own_call(ck_call *call) {
    ck_lock();
    ck_operation_leave(&call->operation);
}

void ck_acc_wait_ahead(ck_call *call, int waiting, int awaited) {
    begin_own_call(call);
    GOACC_wait(waiting, 1, awaited);
    end_own_call(call);
}

// A data region gets another around it, which leaves the dynamic reference count alone. A region
// may be asynchronous, and only `enter data` and `exit data` can be so too.
static void move_alone(ck_call *call, const ck_acc_list *list, int i, bool enters) {
    const ck_gnu_note *notes = list->maps.notes;
    const int64_t type = list->maps.items.types[i];
    const int at_exit = type & CK_MAP_FROM ? CK_GNU_FROM : CK_GNU_RELEASE;
    const int64_t at_entry = type & (list->is_structured ? CK_MAP_TO | CK_MAP_FROM : CK_MAP_TO);
    int64_t start = list->maps.items.starts[i];
    int64_t bytes = list->maps.items.sizes[i];
    uint16_t kind = (enters ? at_entry : at_exit) | notes[i].alignment;
    begin_own_call(call);
    if (!list->is_structured) {
        data_routine *move = enters ? GOACC_enter_data : GOACC_exit_data;
        move(CK_NO_ACC_FLAGS, 1, &start, &bytes, &kind, list->queue, 0);
    } else if (enters) {
        GOACC_data_start(CK_NO_ACC_FLAGS, 1, &start, &bytes, &kind);
    } else {
        GOACC_data_end();
    }
    end_own_call(call);
}

// The runtime packs a construct's items into one block. One that is mapped beforehand has a margin.
static void map_apart(ck_call *call, const ck_acc_list *list) {
    const ck_map_list *maps = &list->maps;
    for (int i = 0; !ck_options.order_only && ck_items_are_plain(maps) && i < maps->count; i++) {
        if (ck_gnu_can_be_apart(maps, i) && !(maps->items.types[i] & CK_MAP_PRESENT) &&
            maps->items.sizes[i] >= CK_SMALLEST_OWN_MAP && ck_item_is_new(maps, i)) {
            ck_gnu_set_apart(maps, i);
            move_alone(call, list, i, true);
        }
    }
}

static void release_apart(ck_call *call, const ck_acc_list *list) {
    const ck_gnu_note *notes = list->maps.notes;
    for (int i = list->maps.count - 1; i >= 0; i--) {
        if (notes[i].is_apart) {
            move_alone(call, list, i, false);
        }
    }
}

static bool take(ck_step step, ck_call *call, const ck_map_list *maps) {
    ck_acc_list list = *(const ck_acc_list *)maps->construct;
    list.maps = *maps;
    if (step == CK_OPEN_OWN_MAPS || (step == CK_BEGIN_DATA && list.is_structured)) {
        map_apart(call, &list);
    }
    if (step != CK_OPEN_OWN_MAPS && step != CK_CLOSE_OWN_MAPS) {
        ck_forward(call);
    }
    if (step == CK_CLOSE_OWN_MAPS || (step == CK_OTHER_DATA && list.is_structured)) {
        release_apart(call, &list);
    }
    return true;
}

static const ck_runtime openacc = {device_of,    is_present, device_address,
                                   load_program, take,       .is_gnus = true};

ck_acc_list ck_acc_list_of(ck_call *call, int device, ck_gnu_items items) {
    items.count = device >= 0 || ck_options.trace ? items.count : 0;
    ck_acc_list list = {ck_gnu_list_of(items), CK_NO_QUEUE};
    list.maps.runtime = &openacc;
    list.maps.device = device;
    call->operation.is_openacc = true;
    ck_globals_map(&call->operation, &list.maps);
    return list;
}

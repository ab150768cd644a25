// The entry points of GCC's OpenMP runtime. Its constructs come here blocking, with no `depend`.
#include "checker/process/lock.h"
#include "checker/process/settings.h"
#include "checker/sources/gnu/kinds.h"
#include "checker/sources/openmp/data.h"
#include "checker/sources/openmp/globals.h"
#include "checker/sources/openmp/regions.h"
#include "checker/sources/openmp/routines.h"
#include "checker/sources/sources.h"

// From gomp-constants.h.
enum {
    DEFAULT_DEVICE = -1,
    FLAG_EXIT_DATA = 2,
};

static int (*omp_get_default_device)(void);
static int (*omp_get_num_devices)(void);
static int (*omp_target_is_present)(int64_t, int);
static void (*GOMP_target_data_ext)(int, size_t, int64_t *, int64_t *, uint16_t *);
static void (*GOMP_target_end_data)(void);
static void (*GOMP_target_enter_exit_data)(int, size_t, int64_t *, int64_t *, uint16_t *, unsigned,
                                           void *);

// The end of `target data` has no arguments.
static _Thread_local CK_LIST(ck_map_list) open_lists;

static int device_of(int64_t given) {
    const int device = given == DEFAULT_DEVICE ? CK_UNLOCKED(omp_get_default_device()) : (int)given;
    const bool offloads = device >= 0 && device < CK_UNLOCKED(omp_get_num_devices());
    return offloads ? ck_device_if_followed(device) : -1;
}

static bool is_present(int device, int64_t host) {
    return CK_UNLOCKED(omp_target_is_present(host, device));
}

// This is `use_device_ptr`.
static int64_t device_address(int device, int64_t host) {
    ck_unlock();
    GOMP_target_data_ext(device, 1, &host, &(int64_t){0}, &(uint16_t){CK_GNU_DEVICE_ADDRESS});
    GOMP_target_end_data();
    ck_lock();
    return host;
}

static void load_program(int device) {
    device_address(device, 0);
}

static void move_alone(ck_call *call, const ck_map_list *list, int i, int kind, unsigned flags) {
    const ck_gnu_note *notes = list->notes;
    int64_t start = list->items.starts[i];
    int64_t bytes = list->items.sizes[i];
    uint16_t whole_kind = kind | notes[i].alignment;
    ck_operation_enter(&call->operation);
    ck_unlock();
    GOMP_target_enter_exit_data(list->device, 1, &start, &bytes, &whole_kind, flags, NULL);
    ck_lock();
    ck_operation_leave(&call->operation);
}

static bool is_mapped_in_full(const ck_map_list *list, int i) {
    const ck_mapping *mapping = ck_mapping_of_item(list, i);
    return mapping != NULL && mapping->owns_block &&
           ck_item_range(list, i).end <= mapping->host.end &&
           is_present(list->device, list->items.starts[i]);
}

// The runtime packs a construct's items into one block. An array that is mapped beforehand has a
// block of its own, with a margin. A region also takes a reference to what is there already, which
// another thread could otherwise unmap before it starts.
static void map_apart(ck_call *call, const ck_map_list *list, bool is_region) {
    for (int i = 0; !ck_options.order_only && ck_items_are_plain(list) && i < list->count; i++) {
        const bool is_new = list->items.sizes[i] >= CK_SMALLEST_OWN_MAP && ck_item_is_new(list, i);
        if (ck_gnu_can_be_apart(list, i) && (is_new || (is_region && is_mapped_in_full(list, i)))) {
            ck_gnu_set_apart(list, i);
            move_alone(call, list, i, (int)(list->items.types[i] & CK_MAP_TO), 0);
        }
    }
}

static void release_apart(ck_call *call, const ck_map_list *list, bool copies_back) {
    const ck_gnu_note *notes = list->notes;
    for (int i = 0; i < list->count; i++) {
        const bool is_copied = copies_back && (list->items.types[i] & CK_MAP_FROM);
        if (notes[i].is_apart) {
            move_alone(call, list, i, is_copied ? CK_GNU_FROM : CK_GNU_RELEASE, FLAG_EXIT_DATA);
        }
    }
}

static bool take(ck_step step, ck_call *call, const ck_map_list *list) {
    if (step == CK_OPEN_OWN_MAPS || step == CK_BEGIN_DATA) {
        map_apart(call, list, step == CK_OPEN_OWN_MAPS);
    }
    if (step != CK_OPEN_OWN_MAPS && step != CK_CLOSE_OWN_MAPS) {
        ck_forward(call);
    }
    if (step == CK_CLOSE_OWN_MAPS || step == CK_BEGIN_DATA) {
        release_apart(call, list, step == CK_CLOSE_OWN_MAPS);
    }
    return call->operation.launched;
}

static const ck_runtime gnu = {device_of,    is_present, device_address,
                               load_program, take,       .is_gnus = true};

// The second argument of GOMP_offload_register_ver. A link's size has its top bit set.
typedef struct {
    const void *functions[2];
    const struct {
        int64_t address;
        int64_t bytes;
    } *variables, *variables_end;
} host_table;

// A module gives the same table for each kind of device.
static bool register_globals(const ck_routine *routine, ck_registers *registers) {
    static const host_table *previous;
    const host_table *table = ck_address(registers->words[1]);
    ck_lock();
    for (int64_t i = 0; table != previous && i < table->variables_end - table->variables; i++) {
        const int64_t start = table->variables[i].address;
        ck_global_add(&gnu, (ck_range){start, start + ck_greatest(table->variables[i].bytes, 0)},
                      "");
    }
    previous = table;
    ck_unlock();
    ck_routine_invoke(routine, registers);
    return true;
}

static ck_map_list list_from(ck_call *call, int first) {
    const int device = device_of(ck_int(call, 0));
    ck_map_list list = ck_gnu_list_of((ck_gnu_items){
        device >= 0 || ck_options.trace ? call->words[first] : 0, ck_pointer(call, first + 1),
        ck_pointer(call, first + 2), ck_pointer(call, first + 3)});
    list.runtime = &gnu;
    list.device = device;
    ck_globals_map(&call->operation, &list);
    return list;
}

static void run_with_list(ck_call *call, int first, void (*run)(ck_call *, const ck_map_list *)) {
    const ck_map_list list = list_from(call, first);
    run(call, &list);
    ck_gnu_list_free(list);
}

static void run_region(ck_call *call) {
    run_with_list(call, 2, ck_region_run);
}

static void update_data(ck_call *call) {
    run_with_list(call, 1, ck_data_update);
}

static void enter_or_exit_data(ck_call *call) {
    run_with_list(call, 1, ck_int(call, 5) & FLAG_EXIT_DATA ? ck_data_end : ck_data_begin);
}

static void begin_data(ck_call *call) {
    const ck_map_list list = list_from(call, 1);
    CK_APPEND(open_lists, list);
    ck_data_begin(call, &list);
}

static void end_data(ck_call *call) {
    if (open_lists.count == 0) {
        ck_forward(call);
        return;
    }
    const ck_map_list list = open_lists.items[--open_lists.count];
    ck_data_end(call, &list);
    ck_gnu_list_free(list);
}

static const ck_hook hooks[] = {
    {"GOMP_target_ext", run_region},
    {"GOMP_target_update_ext", update_data},
    {"GOMP_target_enter_exit_data", enter_or_exit_data},
    {"GOMP_target_data_ext", begin_data},
    {"GOMP_target_end_data", end_data},
    {0},
};

#define FIND(name) ((name) = (__typeof__(name))ck_find_function_beside(routine->real, #name))

bool ck_gnu_claim(ck_routine *routine) {
    routine->author = CK_FROM_RUNTIME;
    routine->row = &gnu;
    if (ck_find_function_beside(routine->real, "GOMP_offload_register") == NULL) {
        return false;
    }
    if (strcmp(routine->activity.name, "GOMP_offload_register_ver") == 0) {
        routine->shortcut = register_globals;
        return true;
    }
    return FIND(omp_get_default_device) && FIND(omp_get_num_devices) &&
           FIND(omp_target_is_present) && FIND(GOMP_target_data_ext) &&
           FIND(GOMP_target_end_data) && FIND(GOMP_target_enter_exit_data) &&
           (ck_hook_up(routine, hooks) || ck_hook_up(routine, ck_routine_hooks));
}

#include "checker/sources/openmp/globals.h"

#include "checker/ledger/ledger.h"
#include "checker/process/lock.h"
#include "checker/process/settings.h"
#include "checker/sources/blocks.h"
#include "checker/sources/host/copies.h"
#include "checker/sources/host/storage.h"
#include "checker/sources/openmp/transfers.h"
#include "checker/sources/pages/pages.h"

#include <string.h>

typedef struct {
    const ck_runtime *runtime;
    ck_range host;
    const char *name;
    const char *initial; // its bytes before the program ran, or NULL if they are many
} variable;

static CK_LIST(variable) variables;
static bool is_mapped[CK_MOST_DEVICES];

static const char *copy_of(int64_t start, int64_t bytes) {
    if (bytes > CK_MOST_UNWATCHED_BYTES) {
        return NULL;
    }
    return memcpy(ck_allocated(malloc(bytes)), ck_address(start), bytes);
}

void ck_global_add(const ck_runtime *runtime, ck_range host, const char *name) {
    const ck_module *module = ck_module_at(ck_address(host.start));
    const int64_t bytes = ck_range_size(host);
    if (module != NULL && module->path[0] == '\0' && bytes > 0) {
        const variable added = {runtime, host, name, copy_of(host.start, bytes)};
        CK_APPEND(variables, added);
    }
}

// The host device keeps them in its kernels' library, where only whole pages can be watched.
static void map(ck_item item, variable own) {
    const int64_t start = own.runtime->device_address(item.device, own.host.start);
    if (start == 0 || start == own.host.start) {
        return;
    }
    const ck_range storage = {start, start + ck_range_size(own.host)};
    if (ck_block_at(start) == NULL) {
        ck_block_add((ck_block){storage, CK_OF_OPENMP, .device = item.device, .is_variable = true},
                     ck_site_of(item.operation), 0, own.name);
    }
    if (ck_module_at(ck_address(start)) != NULL) {
        const ck_range pages = ck_pages_inside(storage);
        ck_storage_add(storage, pages.start < pages.end ? pages : (ck_range){0});
    }
    ck_item_associate(item, start, own.name)->is_global = true;
    ck_copies_start_apart(own.host, own.initial);
}

static void map_all(ck_operation *operation, const ck_map_list *list) {
    ck_operation_enter(operation);
    list->runtime->load_program(list->device);
    (void)CK_UNLOCKED(ck_modules_refresh());
    ck_operation_leave(operation);
    for (int i = 0; i < variables.count; i++) {
        variable own = variables.items[i];
        if (own.runtime->is_gnus == list->runtime->is_gnus) {
            own.runtime = list->runtime;
            map((ck_item){operation, list->device, own.host}, own);
        }
    }
}

// The runtime rewrites the device's copy of a Fortran array's descriptor as it sees fit.
static void drop_descriptors(ck_operation *operation, const ck_map_list *list) {
    for (int i = 0; i < list->count; i++) {
        const bool is_descriptor = list->items.types[i] & CK_MAP_OPAQUE;
        const ck_mapping *mapping = is_descriptor ? ck_mapping_of_item(list, i) : NULL;
        if (mapping != NULL && mapping->is_global) {
            ck_item_end((ck_item){operation, list->device, mapping->host});
        }
    }
}

void ck_globals_map(ck_operation *operation, const ck_map_list *list) {
    if (list->device < 0 || variables.count == 0 || ck_options.order_only) {
        return;
    }
    if (!is_mapped[list->device]) {
        is_mapped[list->device] = true;
        map_all(operation, list);
    }
    drop_descriptors(operation, list);
}

#include "checker/sources/llvm/globals.h"

#include "checker/interpose/modules.h"
#include "checker/process/lock.h"
#include "checker/process/settings.h"
#include "checker/sources/blocks.h"
#include "checker/sources/host/copies.h"
#include "checker/sources/host/pages.h"
#include "checker/sources/host/storage.h"
#include "checker/sources/llvm/runtime.h"
#include "checker/sources/openmp/transfers.h"

// LLVM's __tgt_bin_desc, and its entries before and from Clang 20.
typedef struct {
    int32_t image_count;
    const void *images;
    const char *entries;
    const char *entries_end;
} binary;

typedef struct {
    int64_t address;
    const char *name;
    int64_t bytes;
    int32_t flags;
    int32_t data;
} older_entry;

typedef struct {
    uint64_t zero;
    uint16_t version;
    uint16_t kind;
    int32_t flags;
    int64_t address;
    const char *name;
    int64_t bytes;
    int64_t data[2];
} newer_entry;

enum {
    OF_OPENMP = 1
};

static CK_LIST(older_entry) variables;
static bool is_mapped[CK_MOST_DEVICES];

// Those with flags are links, which a map clause must name, or pointers to functions.
static void add(older_entry entry) {
    if (entry.bytes > 0 && entry.flags == 0) {
        CK_APPEND(variables, entry);
    }
}

// An older table may start with a null address too, but then a name follows.
static bool is_newer(const binary *own) {
    const newer_entry *first = (const void *)own->entries;
    return (own->entries_end - own->entries) % sizeof *first == 0 && first->zero == 0 &&
           first->version == 1 && first->kind < 256;
}

void ck_globals_register(const void *images) {
    const binary *own = images;
    const ck_module *module = ck_module_at(images);
    if (module == NULL || module->path[0] != '\0' || own->entries == own->entries_end) {
        return;
    }
    const size_t size = is_newer(own) ? sizeof(newer_entry) : sizeof(older_entry);
    for (const char *at = own->entries; at < own->entries_end; at += size) {
        const newer_entry *entry = (const void *)at;
        if (size == sizeof(older_entry)) {
            add(*(const older_entry *)at);
        } else if (entry->kind == OF_OPENMP) {
            add((older_entry){entry->address, entry->name, entry->bytes, entry->flags});
        }
    }
}

// The host device keeps them in its kernels' library, where only whole pages can be watched.
static void map(ck_operation *operation, int device, older_entry variable) {
    const ck_item item = {operation, device, {variable.address, variable.address + variable.bytes}};
    const int64_t start = ck_omp_device_address(device, variable.address);
    if (start == 0 || start == variable.address) {
        return;
    }
    const ck_range storage = {start, start + variable.bytes};
    if (ck_block_at(start) == NULL) {
        ck_block_add((ck_block){storage, CK_OF_OPENMP, .device = device}, ck_site_of(operation), 0,
                     variable.name);
    }
    if (ck_module_at(ck_address(start)) != NULL) {
        const ck_range pages = ck_pages_inside(storage);
        ck_storage_add(storage, pages.start < pages.end ? pages : (ck_range){0});
    }
    ck_item_associate(item, start, variable.name)->is_global = true;
    ck_copies_start_apart(item.host);
}

// An empty construct makes the runtime load the program's code, as the one that follows would.
void ck_globals_map(ck_operation *operation, int device) {
    if (is_mapped[device] || variables.count == 0 || ck_options.order_only) {
        return;
    }
    is_mapped[device] = true;
    ck_operation_enter(operation);
    ck_unlock();
    ck_omp_data_routine(true)(NULL, device, 0, NULL, NULL, NULL, NULL, NULL, NULL);
    ck_lock();
    ck_operation_leave(operation);
    for (int i = 0; i < variables.count; i++) {
        map(operation, device, variables.items[i]);
    }
}

#include "checker/sources/llvm/globals.h"

#include "checker/interpose/modules.h"
#include "checker/process/lock.h"
#include "checker/sources/openmp/globals.h"
#include "checker/sources/openmp/regions.h"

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
    OF_OPENMP = 1,
    FLAG_REQUIRES = 0x10, // from Clang 19 on, an entry whose data are the `requires` clauses
    UNIFIED_SHARED_MEMORY = 0x8,
};

static void see_requirements(int64_t clauses) {
    if (clauses & UNIFIED_SHARED_MEMORY) {
        ck_regions_share_memory();
    }
}

// Each module of an earlier Clang calls this as it is loaded.
CK_EXPORTED void register_requirements(int64_t clauses) __asm__("__tgt_register_requires");

void register_requirements(int64_t clauses) {
    ck_lock();
    void (*real)(int64_t) = ck_find_function_beside(ck_find_function("__tgt_unregister_lib"),
                                                    "__tgt_register_requires");
    see_requirements(clauses);
    ck_unlock();
    if (real != NULL) {
        real(clauses);
    }
}

// Those with other flags are links, which a map clause must name, or pointers to functions.
static void add(const ck_runtime *runtime, older_entry entry) {
    if (entry.flags == 0) {
        ck_global_add(runtime, (ck_range){entry.address, entry.address + entry.bytes}, entry.name);
    } else if (entry.flags == FLAG_REQUIRES) {
        see_requirements(entry.data);
    }
}

// An older table may start with a null address too, but then a name follows.
static bool is_newer(const binary *own) {
    const newer_entry *first = (const void *)own->entries;
    return (own->entries_end - own->entries) % sizeof *first == 0 && first->zero == 0 &&
           first->version == 1 && first->kind < 256;
}

void ck_llvm_add_globals(const ck_runtime *runtime, const void *images) {
    const binary *own = images;
    if (own->entries == own->entries_end) {
        return;
    }
    const size_t size = is_newer(own) ? sizeof(newer_entry) : sizeof(older_entry);
    for (const char *at = own->entries; at < own->entries_end; at += size) {
        const newer_entry *entry = (const void *)at;
        if (size == sizeof(older_entry)) {
            add(runtime, *(const older_entry *)at);
        } else if (entry->kind == OF_OPENMP) {
            add(runtime, (older_entry){entry->address, entry->name, entry->bytes, entry->flags,
                                       (int32_t)entry->data[0]});
        }
    }
}

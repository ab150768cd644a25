// The items of a construct, in the form in which Clang hands them over.
#ifndef CK_SOURCES_OPENMP_ITEMS_H
#define CK_SOURCES_OPENMP_ITEMS_H

#include "checker/sources/call.h"
#include "checker/sources/openmp/mappings.h"

// From LLVM's omptarget.h.
enum {
    CK_MAP_TO = 0x1,
    CK_MAP_FROM = 0x2,
    CK_MAP_ALWAYS = 0x4,
    CK_MAP_DELETE = 0x8,
    CK_MAP_POINTER_AND_OBJECT = 0x10, // `base` is the address of a pointer to the item
    CK_MAP_PRIVATE = 0x80,
    CK_MAP_LITERAL = 0x100, // `start` is a value
    CK_MAP_IMPLICIT = 0x200,
    CK_MAP_PRESENT = 0x1000,
    CK_MAP_ATTACH =
        0x4000, // from Clang 22 on: it only sets the pointer at `base`, and maps nothing
};
#define CK_MAP_NON_CONTIGUOUS ((int64_t)1 << 44) // `start` is a descriptor
#define CK_MAP_OPAQUE ((int64_t)1 << 40)         // our own: the runtime changes the device's copy
#define CK_MAP_PACKED ((int64_t)1 << 41)         // our own: storage that is no item's may follow it

typedef struct {
    const int64_t *bases;
    const int64_t *starts;
    const int64_t *sizes;
    const int64_t *types;
    const char *const *names; // with -g: ";NAME;FILE;LINE;COLUMN;;"
    const int64_t *mappers;
} ck_map_arrays;

typedef struct ck_runtime ck_runtime;

typedef struct {
    const ck_runtime *runtime;
    int device; // -1 where the construct runs on the host
    int count;
    ck_map_arrays items;
    void *notes; // these two are the runtime's own source's
    const void *construct;
} ck_map_list;

typedef enum {
    CK_OPEN_OWN_MAPS, // as `target data` would, around a region
    CK_CLOSE_OWN_MAPS,
    CK_RUN_REGION,
    CK_BEGIN_DATA,
    CK_OTHER_DATA,
} ck_step;

// All of these let go of the lock.
struct ck_runtime {
    // The device that an argument stands for, or -1 for the host.
    int (*device)(int64_t given);

    bool (*is_present)(int device, int64_t host);
    int64_t (*device_address)(int device, int64_t host);

    // Puts the program's code and variables on the device, as its first construct would.
    void (*load_program)(int device);

    // The last three steps call the real routine. Returns whether a region ran on the device.
    bool (*take)(ck_step step, ck_call *call, const ck_map_list *list);

    // GCC's runtimes for OpenMP and OpenACC have the same global variables.
    bool is_gnus;
};

bool ck_item_is_storage(const ck_map_list *list, int i);
ck_range ck_item_range(const ck_map_list *list, int i);
bool ck_item_has_mapper(const ck_map_list *list, int i);

// Whether it is storage that is not present. This lets go of the lock.
bool ck_item_is_new(const ck_map_list *list, int i);

// Whether the items say all that the runtime will copy.
bool ck_items_are_plain(const ck_map_list *list);

// Of those that are passed by value, and are no addresses.
uint64_t ck_items_hash_of_values(const ck_map_list *list);

// As the compiler spells it, or else empty.
void ck_item_name(const ck_map_list *list, int i, char *name, size_t room);

// NULL where there is none. Valid while the lock is held.
ck_mapping *ck_mapping_of_item(const ck_map_list *list, int i);

#endif

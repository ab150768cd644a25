// The items of a construct, as Clang hands them over.
#ifndef CK_SOURCES_LLVM_ITEMS_H
#define CK_SOURCES_LLVM_ITEMS_H

#include "checker/sources/call.h"
#include "checker/sources/mappings.h"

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
    CK_MAP_ATTACH =
        0x4000, // from Clang 22 on: it only sets the pointer at `base`, and maps nothing
};
#define CK_MAP_NON_CONTIGUOUS ((int64_t)1 << 44) // `start` is a descriptor

typedef struct {
    const int64_t *bases;
    const int64_t *starts;
    const int64_t *sizes;
    const int64_t *types;
    const char *const *names; // with -g: ";NAME;FILE;LINE;COLUMN;;"
    const int64_t *mappers;
} ck_map_arrays;

typedef struct {
    int device; // -1 where the construct runs on the host
    int count;
    ck_map_arrays items;
} ck_map_list;

// For routines that take the count and the arrays as arguments, from `first` on.
ck_map_list ck_map_list_of(const ck_call *call, int first);

bool ck_item_is_storage(const ck_map_list *list, int i);
ck_range ck_item_range(const ck_map_list *list, int i);
bool ck_item_has_mapper(const ck_map_list *list, int i);

// Whether the items say all that the runtime will copy.
bool ck_items_are_plain(const ck_map_list *list);

// NULL where there is none. Valid while the lock is held.
ck_mapping *ck_mapping_of_item(const ck_map_list *list, int i);

#endif

// The items of a target construct, as Clang hands them to LLVM's runtime.
#ifndef CK_HOOKS_MAP_LIST_H
#define CK_HOOKS_MAP_LIST_H

#include "checker/core/buffers.h"
#include "checker/core/call.h"
#include "checker/core/driver.h"

// From LLVM's omptarget.h.
enum {
    CK_MAP_TO = 0x1,
    CK_MAP_FROM = 0x2,
    CK_MAP_ALWAYS = 0x4,
    CK_MAP_POINTER_AND_OBJECT = 0x10, // `base` is the address of a pointer to the item
    CK_MAP_PRIVATE = 0x80,
    CK_MAP_LITERAL = 0x100, // `start` is a value
    CK_MAP_IMPLICIT = 0x200,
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

static inline int ck_offload_device(int64_t given) {
    const int device = ck_omp_device(given);
    return device < 0 || device >= ck_omp_initial_device() || device >= CK_MOST_DEVICES ? -1
                                                                                        : device;
}

// For routines that take the count and the arrays as arguments, from `first` on.
static inline ck_map_list ck_map_list_of(const ck_call *call, int first) {
    const ck_map_arrays items = {ck_pointer(call, first + 1), ck_pointer(call, first + 2),
                                 ck_pointer(call, first + 3), ck_pointer(call, first + 4),
                                 ck_pointer(call, first + 5), ck_pointer(call, first + 6)};
    return (ck_map_list){ck_offload_device(call->words[1]), ck_int(call, first), items};
}

// The device's copy of the part of a mapping that starts at `host`.
static inline ck_span ck_mapped_span(const ck_mapping *mapping, int64_t host, int64_t bytes) {
    const int64_t left = mapping->host.end - host;
    return ck_span_of(mapping->device_start + host - mapping->host.start,
                      bytes < left ? bytes : left);
}

// Checks the copies that item `i` makes between the host and a mapping that outlives the construct.
void ck_map_copy(ck_call *call, const ck_map_list *list, int i, int directions);

#endif

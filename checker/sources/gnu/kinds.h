// GCC's list of items, in the form that the sources for OpenMP share.
#ifndef CK_SOURCES_GNU_KINDS_H
#define CK_SOURCES_GNU_KINDS_H

#include "checker/sources/openmp/items.h"

// From gomp-constants.h. A kind's upper byte is the logarithm of the item's alignment.
enum {
    CK_GNU_ALLOC = 0,
    CK_GNU_TO = 1,
    CK_GNU_FROM = 2,
    CK_GNU_DELETE = 7,
    CK_GNU_DEVICE_ADDRESS = 0x10,
    CK_GNU_RELEASE = 0x17,
    CK_GNU_ATTACH = 0x50,
    CK_GNU_FORCE = 0x80, // OpenACC's `finalize`, in `exit data`
};

typedef struct {
    int64_t count;
    const int64_t *addresses;
    const int64_t *sizes;
    const uint16_t *kinds;
} ck_gnu_items;

// One for each item.
typedef struct {
    uint16_t alignment; // as in a kind
    bool stands_alone;  // it is neither part of a structure nor of an array's descriptor
    bool is_apart;      // the checker has mapped it by itself
} ck_gnu_note;

// It has no runtime or device yet, and its notes are as above.
ck_map_list ck_gnu_list_of(ck_gnu_items given);
void ck_gnu_list_free(ck_map_list list);

// Whether mapping the item by itself beforehand would change nothing for the program.
bool ck_gnu_can_be_apart(const ck_map_list *list, int i);
void ck_gnu_set_apart(const ck_map_list *list, int i);

#endif

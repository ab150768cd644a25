// What an OpenMP runtime does with a mapping: it creates it, copies it and ends it. All of these
// may let go of the lock, so they take the mapping by its device and a host address.
#ifndef CK_SOURCES_OPENMP_TRANSFERS_H
#define CK_SOURCES_OPENMP_TRANSFERS_H

#include "checker/sources/openmp/presence.h"

// Before a construct that is given the item.
void ck_item_check(ck_item item);

// Before an upload or a new mapping, which throws away what the device has or last had there.
void ck_item_replace(ck_item item);

// `flags` are an allocation's. Unless it `is_paired`, its two copies are not compared.
void ck_item_create(ck_item item, int64_t device_start, int flags, const char *name,
                    bool is_paired);

// Ties device memory that exists already to the host's.
ck_mapping *ck_item_associate(ck_item item, int64_t device_start, const char *name);

typedef enum {
    CK_WOULD_FAIL,
    CK_WOULD_ALLOCATE,
    CK_WOULD_UPLOAD,
} ck_if_absent;

// A construct takes a reference to an item that is present. For what it would have done itself to
// an absent one, it needs no order with the construct that did.
void ck_item_enter(ck_item item, ck_if_absent if_absent);

// Only counts the reference, once for each construct.
void ck_item_refer(ck_item item);

// Before a construct gives its reference up, or all of them.
void ck_item_leave(ck_item item, bool deletes, bool copies_back);

void ck_item_end(ck_item item);

// Before the runtime makes a copy.
void ck_item_foretell_copy(ck_item item, bool to_device);

typedef enum {
    CK_ON_REQUEST, // by an update, or `always`
    CK_BY_COUNT,   // for the first or the last reference
    CK_NOT_MADE,   // for any other
} ck_copy_reason;

void ck_item_copy(ck_item item, bool to_device, ck_copy_reason reason);

// The runtime has set the pointer at `pointer` to the device's copy of the item.
void ck_item_attach(ck_item item, int64_t pointer);

// Frees a block from omp_target_alloc, or with `host`, that of a mapping.
void ck_storage_free(ck_operation *operation, int64_t start, int64_t host, int flags);

// The bytes that are kept free after a block of OpenMP's.
int64_t ck_margin_after(ck_range block);

#endif

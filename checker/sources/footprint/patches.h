// Puts the probe into the program's modules as they are loaded. A patched kernel is slow even when
// nobody observes it. So where the Sanitizer API can do that, a module is unpatched after much
// unobserved work, and patched again for the next launch that is observed.
#ifndef CK_SOURCES_FOOTPRINT_PATCHES_H
#define CK_SOURCES_FOOTPRINT_PATCHES_H

#include "checker/sources/cuda/sanitizer.h"
#include "checker/sources/footprint/functions.h"

bool ck_patches_are_wanted(void);

// Finds the device-side code for each GPU. It calls the driver.
void ck_patches_choose(void);

// The collector's file for that GPU, or NULL.
const char *ck_collector_file(int device);

// For a module whose kernels are to be observed.
void ck_patches_apply(const Sanitizer_ResourceModuleData *data);
bool ck_is_observable(void *module);
bool ck_is_patched(void *module);

// Whether the probe sees its barriers, without which the cells would invent races.
bool ck_shows_order(void *module);

// One of these comes before each launch from such a module, at the entry of the driver's call.
// They let go of the lock.
void ck_patches_need(void *module);
void ck_patches_count_unobserved(void *module, int64_t accesses);

// Before a graph is built, likewise. A change would end a capture, and a node that is made from
// unpatched code crashes in patched code. So all modules are patched, and stay so.
void ck_patches_keep(void);

// Whether the probe can tell a kernel's volatile accesses from plain ones.
typedef enum {
    CK_FLAGS_UNKNOWN, // it can't, and there may be some
    CK_FLAGS_HIDDEN,  // it can't, and there are some
    CK_FLAGS_SHOWN,
} ck_flag_sight;

// Code that can't be read is taken to wait for the previous grid, to have fences, and to have no
// unseen copies.
typedef struct {
    bool ignores_previous_grid;
    int prologue; // as in ck_code_traits
    bool has_unseen_copies;
    ck_flag_sight flags;
    bool has_fence;
    bool may_signal_in_shared; // GCC's variables are never there
    int64_t shared_end;        // as in ck_function
    int64_t shared_alignment;
} ck_kernel_traits;

ck_kernel_traits ck_traits_of(void *module, const char *kernel);

void ck_patches_forget(void *module);
void ck_patches_close(void *context);

#endif

// The handler for the faults of watched pages. It knows x86-64 alone, takes no lock and allocates
// nothing.
#ifndef CK_SOURCES_PAGES_FAULTS_H
#define CK_SOURCES_PAGES_FAULTS_H

#include "checker/sources/pages/touch.h"

typedef enum {
    CK_OPENED,
    CK_STILL_STOPPED,
    CK_UNJUDGED,
} ck_outcome;

// The first two are called in the handler. `code` is the instruction.
typedef struct {
    ck_outcome (*see_touch)(const ck_touch *touch, void *code);
    void (*see_crash)(void *code); // a fault that no watcher has caused
    void (*see_unjudged_write)(ck_range pages);
} ck_fault_listener;

// Returns whether pages can be watched in this process. None is protected yet.
bool ck_faults_prepare(ck_fault_listener wanted);

#endif

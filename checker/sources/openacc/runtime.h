// GCC's OpenACC runtime, as one more runtime behind the sources for OpenMP.
//
// Its profiling interface would not do: it tells of no wait, and of no host address for a mapping.
#ifndef CK_SOURCES_OPENACC_RUNTIME_H
#define CK_SOURCES_OPENACC_RUNTIME_H

#include "checker/sources/gnu/kinds.h"

// From openacc.h and gomp-constants.h.
enum {
    CK_DEFAULT_QUEUE = -1,
    CK_NO_QUEUE = -2,
    CK_NO_ACC_FLAGS = ~0, // they are passed inverted
};

typedef struct {
    ck_map_list maps;
    int queue;
    bool is_structured; // a data region
} ck_acc_list;

// Returns whether it is there, in the module of `known`.
bool ck_acc_find_runtime(const void *known);

// The current one, or -1 for the host. `flags` are the first argument of a construct.
int ck_acc_device(int flags);

// Its maps are freed with ck_gnu_list_free.
ck_acc_list ck_acc_list_of(ck_call *call, int device, ck_gnu_items items);

// Has the runtime do what a `wait` clause says, ahead of its construct.
void ck_acc_wait_ahead(ck_call *call, int waiting, int awaited);

#endif

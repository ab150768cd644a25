// The state of cuBLAS and cuSOLVER handles.
#ifndef CK_HOOKS_HANDLES_H
#define CK_HOOKS_HANDLES_H

#include <stdbool.h>
#include <stdint.h>

typedef struct {
    uint64_t key;
    int64_t stream;
    int device;
    bool scalars_on_device;
} ck_handle;

// NULL for a handle whose creation wasn't seen.
const ck_handle *ck_handle_find(int64_t handle);

#endif

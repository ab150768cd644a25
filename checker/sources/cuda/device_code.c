#include "checker/sources/cuda/device_code.h"

#include "checker/engine/memory.h"
#include "checker/process/settings.h"
#include "checker/sources/cuda/calls.h"

#include <stdio.h>
#include <unistd.h>

// From cuda.h.
enum {
    CAPABILITY_MAJOR = 75,
    CAPABILITY_MINOR = 76,
};

static int attribute_of(int device, int attribute) {
    int value = 0;
    (void)CK_CUDA(cuDeviceGetAttribute, &value, attribute, device);
    return value;
}

int ck_major_capability(int device) {
    return attribute_of(device, CAPABILITY_MAJOR);
}

// A GPU runs the code of earlier ones with the same major version.
const char *ck_device_code_file(const char *name, int device) {
    const int major = ck_major_capability(device);
    for (int minor = attribute_of(device, CAPABILITY_MINOR); minor >= 0; minor--) {
        char *path = NULL;
        const int length =
            asprintf(&path, "%s/%s.sm_%d.cubin", ck_options.probes, name, 10 * major + minor);
        if (access(ck_allocated(length >= 0 ? path : NULL), R_OK) == 0) {
            return path;
        }
        free(path);
    }
    return NULL;
}

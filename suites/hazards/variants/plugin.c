// A user's library, whose name starts as NVIDIA's do.
#include "suites/hazards/variants/api.h"

int plugin_copy(void *handle, int count, const double *x, double *y) {
    return cublasDcopy_v2(handle, count, x, 1, y, 1);
}

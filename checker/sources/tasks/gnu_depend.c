#include "checker/sources/tasks/gnu_depend.h"

#include "checker/interpose/modules.h"

// The kinds in a depend object, from gomp-constants.h.
enum {
    OBJECT_IN = 1,
    OBJECT_INOUTSET = 5,
};

// omp_all_memory is an `out` with no address.
static ck_dependence dependence_on(int64_t address, ck_depend_kind kind) {
    return (ck_dependence){address, address == 0 && kind == CK_DEPEND_OUT ? CK_DEPEND_ALL : kind};
}

static ck_dependence read_object(const int64_t *object) {
    if (object[1] == OBJECT_INOUTSET) {
        return dependence_on(object[0], CK_DEPEND_SET);
    }
    return dependence_on(object[0], object[1] == OBJECT_IN ? CK_DEPEND_IN : CK_DEPEND_OUT);
}

// The short form is {all, out, addresses...}, and the long one {0, all, out, mutexinoutset, in,
// addresses..., objects...}.
ck_dependences ck_gnu_read_dependences(const int64_t *depend) {
    ck_dependences list = {0};
    if (depend == NULL) {
        return list;
    }
    const bool is_short = depend[0] != 0;
    const int64_t count = is_short ? depend[0] : depend[1];
    if (count == 0) {
        return list;
    }
    const int64_t outs = is_short ? depend[1] : depend[2] + depend[3];
    const int64_t addresses = is_short ? count : outs + depend[4];
    const int64_t *items = depend + (is_short ? 2 : 5);
    for (int64_t i = 0; i < addresses; i++) {
        CK_APPEND(list, dependence_on(items[i], i < outs ? CK_DEPEND_OUT : CK_DEPEND_IN));
    }
    for (int64_t i = addresses; i < count; i++) {
        CK_APPEND(list, read_object(ck_address(items[i])));
    }
    return list;
}

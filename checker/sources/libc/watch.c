#include "checker/sources/libc/watch.h"

#include "checker/process/settings.h"
#include "checker/sources/host/copies.h"
#include "checker/sources/host/stops.h"
#include "checker/sources/libc/heap.h"
#include "checker/sources/libc/memory_routines.h"
#include "checker/sources/libc/system_calls.h"
#include "checker/sources/pages/faults.h"
#include "checker/sources/pages/pages.h"

static bool is_possible;

void ck_watch_prepare(void) {
    is_possible = !ck_options.order_only && ck_faults_prepare();
    ck_copies_start();
}

// A launcher or a shell keeps its allocations as they are.
void ck_watch_see_modules(void) {
    static const char *const signs[] = {"__tgt_unregister_lib", "GOMP_target_ext", "PMPI_Init"};
    for (size_t i = 0; is_possible && i < sizeof signs / sizeof *signs; i++) {
        if (ck_find_function(signs[i]) != NULL) {
            ck_heap_start();
        }
    }
}

void ck_watch_stop(void) {
    ck_pages_stop();
}

void *ck_watch_replacement(const ck_module *importer, const char *name, void *real) {
    if (!is_possible) {
        return NULL;
    }
    void *own = ck_heap_replacement(importer, name, real);
    if (own != NULL || importer->owner != CK_OF_PROGRAM) {
        return own;
    }
    own = ck_memory_routine_replacement(name, real);
    if (own != NULL) {
        return ck_is_device_code(importer) ? NULL : own;
    }
    return ck_system_call_replacement(name, real);
}

#include "checker/process/unwinder.h"

#include "checker/interpose/imports.h"
#include "checker/process/lock.h"

#include <execinfo.h>
#include <stddef.h>

static _Thread_local bool is_unwinding;

// With a size that ends before the counts of loads, the unwinder leaves its cache alone, which the
// loader's lock would have guarded.
static int list_modules(int (*see)(struct dl_phdr_info *, size_t, void *), void *data) {
    if (!is_unwinding && !ck_lock_is_mine()) {
        return dl_iterate_phdr(see, data);
    }
    const ck_modules all = ck_modules_now();
    int result = 0;
    for (int i = 0; i < all.count && result == 0; i++) {
        const ck_module *module = &all.items[i];
        struct dl_phdr_info info = {module->base, module->path, module->headers,
                                    module->header_count};
        result = see(&info, offsetof(struct dl_phdr_info, dlpi_adds), data);
    }
    return result;
}

// The first call loads GCC's unwinder. One that was built for a C library before 2.35 finds its
// tables with dl_iterate_phdr.
void ck_unwinder_start(void) {
    void *frame = NULL;
    backtrace(&frame, 1);
    ck_modules_refresh();
    const ck_module *unwinder = ck_module_at(ck_find_function("_Unwind_Find_FDE"));
    if (unwinder != NULL && unwinder->owner == CK_OF_SYSTEM) {
        ck_import_replace(unwinder, "dl_iterate_phdr", (void *)list_modules);
    }
}

int ck_unwind(void **frames, int most) {
    is_unwinding = true;
    const int count = backtrace(frames, most);
    is_unwinding = false;
    return count;
}

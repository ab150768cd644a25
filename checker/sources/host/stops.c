#include "checker/sources/host/stops.h"

#include "checker/engine/index.h"
#include "checker/process/lock.h"
#include "checker/process/python_stack.h"
#include "checker/sources/host/comparing.h"
#include "checker/sources/host/guards.h"
#include "checker/sources/host/host_reads.h"
#include "checker/sources/host/host_writes.h"
#include "checker/sources/host/sample.h"
#include "checker/sources/host/storage.h"
#include "checker/sources/host/task_code.h"
#include "checker/sources/host/traffic.h"
#include "checker/sources/operation.h"

#include <execinfo.h>
#include <string.h>

typedef struct {
    uint64_t key;
    bool is_known;
    bool has_regions;
} module_record;

static _Atomic(const char *) last_device_code; // its module's path

static bool exports_regions(const ck_module *module) {
    static const char prefix[] = "__omp_offloading_";
    const char *name = ck_module_table(module, DT_STRTAB);
    const char *end = name + ck_module_entry(module, DT_STRSZ);
    while ((name = memmem(name, end - name, prefix, strlen(prefix))) != NULL) {
        if (ck_module_function(module, name++) != NULL) {
            return true;
        }
    }
    return false;
}

bool ck_is_device_code(const ck_module *module) {
    static ck_index modules;
    if (module == NULL || module->owner != CK_OF_PROGRAM || module->path[0] == '\0') {
        return false;
    }
    module_record *record = ck_index_get(&modules, (uintptr_t)module->path, sizeof *record);
    if (!record->is_known) {
        record->is_known = true;
        record->has_regions = exports_regions(module);
    }
    return record->has_regions;
}

typedef struct {
    ck_stack stack;
    bool is_in_region;
    bool is_called_back; // by CUDA, on a thread that may make no call of it
} origin;

static void find_origin(origin *from, void *code) {
    ck_stack *stack = &from->stack;
    for (int i = 0; i < stack->count; i++) {
        const ck_module *module = ck_module_at(stack->frames[i]);
        from->is_called_back |= module != NULL && module->owner == CK_OF_CUDA;
        from->is_in_region |= ck_is_device_code(module);
        if (stack->frames[i] == code) {
            stack->frames[i] = (char *)code + 1; // as if it were a return address
        }
    }
    ck_stack_sift(stack);
    stack->script = NULL;
}

static int site_of(const origin *from, const char *routine) {
    const bool is_programs =
        from->stack.called == CK_OF_PROGRAM && from->stack.count > 0 && !from->is_called_back;
    return is_programs ? ck_site_from(routine, NULL, &from->stack) : 0;
}

int ck_site_of_host_code(const char *routine) {
    if (ck_is_ignoring() || ck_operation_now() != NULL) {
        return 0;
    }
    origin from = {0};
    from.stack.count = backtrace(from.stack.frames, CK_MOST_FRAMES);
    find_origin(&from, NULL);
    from.stack.script = ck_python_stack();
    return from.is_in_region ? 0 : site_of(&from, routine);
}

static void exempt_for_call(ck_stop *stop) {
    const ck_range array = ck_host_array_at(stop->touch.bytes.start);
    const ck_range page = ck_pages_from(stop->touch.bytes.start, 1);
    const ck_range range = {ck_least(array.start, page.start), ck_greatest(array.end, page.end)};
    stop->exemption =
        ck_exemption_of_call(range, stop->touch.writes, stop->is_transfer, stop->site_of_call);
}

static void emit(const ck_touch *touch) {
    const ck_access access = {ck_task_now().timeline,
                              ck_new_numbers(1),
                              touch->site,
                              touch->writes ? CK_WRITE : CK_READ,
                              CK_BY_CODE,
                              touch->is_vector ? CK_WIDE : 0};
    ck_emit_access(access, ck_span_of_range(touch->bytes));
}

static bool is_stopped_for(const ck_touch *touch, ck_watcher watcher) {
    return ck_protection_stops(ck_page_protection(touch->bytes.start, watcher), touch->writes);
}

static void see_write(const ck_touch *touch) {
    const ck_range page = ck_pages_from(touch->bytes.start, 1);
    ck_array *array = ck_array_in(page);
    const bool is_watched = array != NULL && ck_range_has(array->watched, page.start);
    ck_writes_expect(is_watched ? ck_array_pages(array, ck_window_at(page.start, &array->stops))
                                : page,
                     touch->site);
    ck_pages_protect(page, CK_FOR_COPIES, CK_OPEN);
    if (touch->site != 0 && !touch->reads) {
        ck_comparing_see_store(touch->bytes);
    }
}

static void see_host_code(const ck_touch *touch) {
    const bool is_guarded = is_stopped_for(touch, CK_FOR_PENDING);
    const bool is_followed = is_stopped_for(touch, CK_FOR_TASKS);
    if (is_followed) {
        ck_task_code_see_touch(touch);
    }
    ck_task_catch_up();
    ck_transfers_see_use(touch->bytes, touch->writes);
    if (is_guarded) {
        ck_guards_see_touch(touch);
    }
    if (touch->site != 0 && (is_guarded || is_followed)) {
        emit(touch);
    }
    if (touch->reads && ck_page_protection(touch->bytes.start, CK_FOR_COPIES) == CK_CLOSED) {
        ck_reads_see_touch(touch);
    }
    if (touch->writes && is_stopped_for(touch, CK_FOR_COPIES)) {
        see_write(touch);
    }
}

bool ck_stop_needs_frames(const ck_stop *stop) {
    const ck_module *module = ck_module_at(stop->code);
    return module == NULL || module->path != last_device_code ||
           !is_stopped_for(&stop->touch, CK_FOR_REGIONS);
}

void ck_stop_see(ck_stop *stop) {
    ck_touch touch = stop->touch;
    const ck_module *module = ck_module_at(stop->code);
    origin from = {stop->stack, .is_in_region = ck_is_device_code(module)};
    if (from.is_in_region) {
        last_device_code = module->path;
    }
    touch.is_in_libc = module != NULL && module->owner == CK_OF_SYSTEM;
    const bool is_storage = is_stopped_for(&touch, CK_FOR_REGIONS);
    find_origin(&from, stop->code);
    if (!from.is_in_region && stop->is_in_call) {
        exempt_for_call(stop);
    } else if (is_storage) {
        ck_storage_see_touch(&touch, from.is_in_region);
    } else {
        touch.site = from.is_in_region ? 0 : site_of(&from, "host code");
        see_host_code(&touch);
    }
}

void ck_stop_see_crash(void *code) {
    if (ck_is_device_code(ck_module_at(code))) {
        ck_storage_see_crash();
    }
}

#include "checker/sources/libc/memory_routines.h"

#include "checker/interpose/imports.h"
#include "checker/process/lock.h"
#include "checker/sources/host/staging.h"
#include "checker/sources/host/stops.h"
#include "checker/sources/libc/buffers.h"
#include "checker/sources/pages/pages.h"

#include <errno.h>
#include <gnu/libc-version.h>
#include <string.h>

// The program's own, which may be a sanitizer's.
static __typeof__(&memmove) move = memmove;
static __typeof__(&memset) set = memset;
static __typeof__(&memcmp) compare = memcmp;

// What a region, a library or a signal handler does is left to the stops.
static void begin(ck_libc_call *call, ck_range first, ck_range second, bool writes_second) {
    const bool stops_first = ck_pages_stop_in(first, false);
    const bool stops_second = ck_pages_stop_in(second, writes_second);
    if ((!stops_first && !stops_second) || !ck_may_lock()) {
        return;
    }
    const int error = errno;
    ck_lock();
    call->site = ck_site_of_host_code(call->routine);
    ck_unlock();
    if (call->site != 0 && stops_first) {
        ck_buffer_use(call, first, false);
    }
    if (call->site != 0 && stops_second) {
        ck_buffer_use(call, second, writes_second);
    }
    errno = error;
}

static void end(ck_libc_call *call) {
    if (call->site != 0) {
        ck_buffers_end(call);
    }
}

static void *copy(const char *name, void *to, const void *from, size_t bytes) {
    ck_libc_call call = {name};
    begin(&call, ck_buffer((int64_t)from, bytes), ck_buffer((int64_t)to, bytes), true);
    move(to, from, bytes);
    end(&call);
    return to;
}

static void *own_memcpy(void *to, const void *from, size_t bytes) {
    return copy("memcpy", to, from, bytes);
}

static void *own_memmove(void *to, const void *from, size_t bytes) {
    return copy("memmove", to, from, bytes);
}

static void *own_mempcpy(void *to, const void *from, size_t bytes) {
    return (char *)copy("mempcpy", to, from, bytes) + bytes;
}

static void *own_memset(void *to, int value, size_t bytes) {
    ck_libc_call call = {"memset"};
    begin(&call, (ck_range){0}, ck_buffer((int64_t)to, bytes), true);
    set(to, value, bytes);
    end(&call);
    return to;
}

// This is how LLVM's host device uploads and downloads.
static void *runtimes_memcpy(void *to, const void *from, size_t bytes) {
    if (!ck_staging_is_due() || !ck_may_lock()) {
        return memcpy(to, from, bytes);
    }
    const ck_range target = ck_buffer((int64_t)to, bytes);
    ck_lock();
    void *staged_source = ck_staging_begin(ck_buffer((int64_t)from, bytes), true);
    void *staged_target = ck_staging_begin(target, false);
    ck_unlock();
    memcpy(staged_target != NULL ? staged_target : to, staged_source != NULL ? staged_source : from,
           bytes);
    ck_lock();
    ck_staging_end(staged_source, (ck_range){0});
    ck_staging_end(staged_target, target);
    ck_unlock();
    return to;
}

void *ck_runtime_copy_replacement(const ck_module *importer, const char *name) {
    const bool is_wanted =
        strcmp(name, "memcpy") == 0 && strncmp(importer->name, "libomptarget", 12) == 0;
    return is_wanted ? runtimes_memcpy : NULL;
}

// The C library reports an overflow, and ends the process.
static size_t checked(size_t bytes, void *to, size_t room) {
    if (bytes > room) {
        __builtin___memset_chk(to, 0, bytes, room);
    }
    return bytes;
}

static void *own_memcpy_chk(void *to, const void *from, size_t bytes, size_t room) {
    return own_memcpy(to, from, checked(bytes, to, room));
}

static void *own_memmove_chk(void *to, const void *from, size_t bytes, size_t room) {
    return own_memmove(to, from, checked(bytes, to, room));
}

static void *own_mempcpy_chk(void *to, const void *from, size_t bytes, size_t room) {
    return own_mempcpy(to, from, checked(bytes, to, room));
}

static void *own_memset_chk(void *to, int value, size_t bytes, size_t room) {
    return own_memset(to, value, checked(bytes, to, room));
}

static int own_memcmp(const void *left, const void *right, size_t bytes) {
    ck_libc_call call = {"memcmp"};
    begin(&call, ck_buffer((int64_t)left, bytes), ck_buffer((int64_t)right, bytes), false);
    const int order = compare(left, right, bytes);
    end(&call);
    return order;
}

// A sanitizer would take the checker's reads of whole pages for the program's overruns and races.
void ck_memory_routines_start(void) {
    static const char *const names[] = {"memcpy", "memmove", "memset", "memcmp", "bcmp"};
    const ck_module *own = ck_module_at((void *)ck_memory_routines_start);
    const ck_module *library = ck_module_at((void *)gnu_get_libc_version);
    for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
        void *plain = ck_module_function(library, names[i]);
        if (plain != NULL && plain != ck_find_function(names[i])) {
            ck_import_replace(own, names[i], plain);
        }
    }
    move = (__typeof__(move))ck_find_function("memmove") ?: move;
    set = (__typeof__(set))ck_find_function("memset") ?: set;
    compare = (__typeof__(compare))ck_find_function("memcmp") ?: compare;
}

void *ck_memory_routine_replacement(const char *name, void *real) {
    static const struct {
        const char *name;
        void *own;
    } routines[] = {
        {"memcpy", own_memcpy},
        {"memmove", own_memmove},
        {"mempcpy", own_mempcpy},
        {"__mempcpy", own_mempcpy},
        {"__memcpy_chk", own_memcpy_chk},
        {"__memmove_chk", own_memmove_chk},
        {"__mempcpy_chk", own_mempcpy_chk},
        {"memset", own_memset},
        {"__memset_chk", own_memset_chk},
        {"memcmp", own_memcmp},
        {"bcmp", own_memcmp},
        {"__memcmpeq", own_memcmp},
    };
    for (size_t i = 0; i < sizeof routines / sizeof *routines; i++) {
        if (name[0] == routines[i].name[0] && strcmp(name, routines[i].name) == 0) {
            return real == NULL || real == ck_find_function(name) ? routines[i].own : NULL;
        }
    }
    return NULL;
}

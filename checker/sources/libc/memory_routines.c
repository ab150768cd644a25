#include "checker/sources/libc/memory_routines.h"

#include "checker/interpose/modules.h"
#include "checker/process/lock.h"
#include "checker/sources/host/host.h"
#include "checker/sources/host/stops.h"
#include "checker/sources/pages/pages.h"

#include <errno.h>
#include <string.h>

typedef struct {
    const char *name;
    ck_range ranges[2];
    bool writes_second;
    ck_exemption *exemptions[2];
} call;

static ck_range sized(const void *start, size_t bytes) {
    return (ck_range){(int64_t)start, (int64_t)((uintptr_t)start + bytes)};
}

static bool is_stopped(const call *own, int index) {
    return ck_pages_stop_in(own->ranges[index], index == 1 && own->writes_second);
}

// What a region or a library does is left to the stops.
static void begin(call *own) {
    if ((!is_stopped(own, 0) && !is_stopped(own, 1)) || ck_lock_is_mine()) {
        return;
    }
    const int error = errno;
    ck_lock();
    const int site = ck_site_of_host_code(own->name);
    for (int i = 0; i < 2 && site != 0; i++) {
        const bool writes = i == 1 && own->writes_second;
        if (is_stopped(own, i)) {
            ck_host_code_uses(own->ranges[i], writes, site);
            own->exemptions[i] = ck_exemption_begin(
                own->ranges[i], writes ? CK_NEEDS_WRITING : CK_NEEDS_READING, site);
        }
    }
    ck_unlock();
    errno = error;
}

static void end(call *own) {
    for (int i = 0; i < 2; i++) {
        if (own->exemptions[i] != NULL) {
            const int error = errno;
            ck_lock();
            ck_exemption_end(own->exemptions[i]);
            ck_unlock();
            errno = error;
        }
    }
}

static void *copy(const char *name, void *to, const void *from, size_t bytes) {
    call own = {name, {sized(from, bytes), sized(to, bytes)}, .writes_second = true};
    begin(&own);
    memmove(to, from, bytes);
    end(&own);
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

static int own_memcmp(const void *left, const void *right, size_t bytes) {
    call own = {"memcmp", {sized(left, bytes), sized(right, bytes)}};
    begin(&own);
    const int order = memcmp(left, right, bytes);
    end(&own);
    return order;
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

#include "checker/sources/libc/buffers.h"

#include "checker/process/lock.h"
#include "checker/sources/host/host.h"
#include "checker/sources/host/stops.h"
#include "checker/sources/pages/holds.h"
#include "checker/sources/pages/pages.h"

#include <errno.h>

// Also at the end, since a watcher may have come meanwhile.
static void tell_of_write(ck_range bytes, const void *owner) {
    const ck_libc_call *call = owner;
    if (!call->is_told && !ck_pages_have_watcher(bytes)) {
        return;
    }
    if (ck_may_lock()) {
        ck_lock();
        ck_host_expect_write(bytes, call->site);
        ck_unlock();
    } else {
        ck_pages_tell_later(bytes);
    }
}

void ck_buffer_may_use(ck_libc_call *call, ck_range bytes, bool writes) {
    ck_hold_open(bytes, writes, call);
    if (writes) {
        tell_of_write(bytes, call);
    }
}

void ck_buffer_use(ck_libc_call *call, ck_range bytes, bool writes) {
    const bool matters = ck_pages_matter(bytes);
    call->is_told |= matters && writes;
    if (matters && ck_may_lock()) {
        ck_lock();
        call->site = call->site != 0 ? call->site : ck_site_of_host_code(call->routine);
        if (call->site != 0) {
            ck_host_code_uses(bytes, writes, call->site);
        }
        ck_unlock();
    }
    ck_buffer_may_use(call, bytes, writes);
}

void ck_buffers_end(ck_libc_call *call) {
    const int error = errno;
    ck_holds_end(call, tell_of_write);
    errno = error;
}

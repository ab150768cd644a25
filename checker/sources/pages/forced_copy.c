#include "checker/sources/pages/forced_copy.h"

#include "checker/interpose/modules.h"
#include "checker/sources/pages/pages.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

// Returns what is left, as a system may forbid this. The file is not kept, since the program could
// close it.
static ck_range copy_by_file(char *own, ck_range range, bool writes) {
    const int error = errno;
    const int file = open("/proc/self/mem", O_RDWR | O_CLOEXEC);
    for (ssize_t done = file >= 0; done > 0 && range.start < range.end;) {
        const size_t bytes = ck_range_size(range);
        done =
            writes ? pwrite(file, own, bytes, range.start) : pread(file, own, bytes, range.start);
        range.start += done > 0 ? done : 0;
        own += done > 0 ? done : 0;
    }
    if (file >= 0) {
        close(file);
    }
    errno = error;
    return range;
}

static void copy(char *own, ck_range range, bool writes) {
    const ck_range rest =
        ck_pages_stop_in(range, writes) ? copy_by_file(own, range, writes) : range;
    const bool is_stopped = ck_pages_stop_in(rest, writes);
    own += rest.start - range.start;
    if (is_stopped) {
        ck_pages_exempt(rest, writes);
    }
    memcpy(writes ? ck_address(rest.start) : own, writes ? own : ck_address(rest.start),
           ck_range_size(rest));
    if (is_stopped) {
        ck_pages_end_exemption(rest, writes);
    }
}

void ck_pages_read(void *own, ck_range source) {
    copy(own, source, false);
}

void ck_pages_write(ck_range target, const void *own) {
    copy((char *)own, target, true);
}

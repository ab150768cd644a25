#include "checker/sources/libc/lasting.h"

#include "checker/process/lock.h"
#include "checker/sources/host/host.h"

#include <errno.h>

static void exempt(int64_t key, ck_range bytes, ck_need need) {
    if (ck_may_lock()) {
        ck_lock();
        ck_exempt_until_freed(key, bytes, need);
        ck_unlock();
    }
}

void ck_lasting_begin(ck_range bytes) {
    exempt(bytes.start, bytes, CK_NEEDS_WRITING);
}

// The C library's thread has all signals blocked, and reads the request after it has ended it.
void ck_lasting_begin_io(ck_libc_call *call, const struct aiocb *request, bool writes) {
    ck_lasting_begin(ck_buffer((int64_t)request, sizeof *request));
    const ck_range buffer = ck_buffer((int64_t)request->aio_buf, request->aio_nbytes);
    ck_buffer_use(call, buffer, writes);
    exempt((int64_t)&request->aio_buf, buffer, writes ? CK_NEEDS_WRITING : CK_NEEDS_READING);
}

void ck_lasting_see_io(const struct aiocb *request) {
    if (request->__error_code != EINPROGRESS) {
        exempt((int64_t)&request->aio_buf, (ck_range){0}, CK_NEEDS_NOTHING);
    }
}

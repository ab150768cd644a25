#include "checker/sources/libc/system_calls.h"

#include "checker/engine/memory.h"
#include "checker/interpose/modules.h"
#include "checker/process/lock.h"
#include "checker/sources/host/copies.h"
#include "checker/sources/host/host.h"
#include "checker/sources/operation.h"
#include "checker/sources/pages/extents.h"
#include "checker/sources/pages/pages.h"

#include <errno.h>
#include <limits.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/socket.h>

typedef enum {
    POINTERS, // any argument may point to a path or a record
    ARRAYS,   // or into an array, of which it may use the rest
    BYTES,    // the first argument is a file's number, and then come a buffer and its size
    ITEMS,    // as fread's
    CHECKED_ITEMS,
    VECTOR,
    MESSAGE,
    UNMAPS,
    MAPS,
    PROTECTS,
    UNSEEN, // the kernel uses memory at times that can't be known
} shape;

// clang-format off
#define EACH_ROUTINE(ROW) \
    ROW(read, BYTES, true) ROW(pread, BYTES, true) ROW(pread64, BYTES, true) \
    ROW(__read_chk, BYTES, true) ROW(__pread_chk, BYTES, true) ROW(__pread64_chk, BYTES, true) \
    ROW(recv, BYTES, true) ROW(recvfrom, BYTES, true) ROW(__recv_chk, BYTES, true) \
    ROW(__recvfrom_chk, BYTES, true) \
    ROW(write, BYTES, false) ROW(pwrite, BYTES, false) ROW(pwrite64, BYTES, false) \
    ROW(send, BYTES, false) ROW(sendto, BYTES, false) \
    ROW(fread, ITEMS, true) ROW(fread_unlocked, ITEMS, true) \
    ROW(__fread_chk, CHECKED_ITEMS, true) ROW(__fread_unlocked_chk, CHECKED_ITEMS, true) \
    ROW(fwrite, ITEMS, false) ROW(fwrite_unlocked, ITEMS, false) \
    ROW(readv, VECTOR, true) ROW(preadv, VECTOR, true) ROW(preadv64, VECTOR, true) \
    ROW(preadv2, VECTOR, true) ROW(preadv64v2, VECTOR, true) \
    ROW(writev, VECTOR, false) ROW(pwritev, VECTOR, false) ROW(pwritev64, VECTOR, false) \
    ROW(pwritev2, VECTOR, false) ROW(pwritev64v2, VECTOR, false) \
    ROW(recvmsg, MESSAGE, true) ROW(sendmsg, MESSAGE, false) \
    ROW(munmap, UNMAPS, true) ROW(mremap, UNMAPS, true) ROW(mmap, MAPS, true) \
    ROW(mmap64, MAPS, true) ROW(mprotect, PROTECTS, true) ROW(pkey_mprotect, PROTECTS, true) \
    EACH_OF(ROW, ARRAYS, getrandom, getentropy, ioctl, syscall, madvise, mlock) \
    EACH_OF(ROW, ARRAYS, mlock2, mq_send, mq_receive, msgsnd, msgrcv, arc4random_buf) \
    EACH_OF(ROW, POINTERS, open, open64, openat, openat64, creat, creat64) \
    EACH_OF(ROW, POINTERS, fopen, fopen64, freopen, freopen64, __open_2, __open64_2) \
    EACH_OF(ROW, POINTERS, stat, stat64, lstat, lstat64, fstat, fstat64) \
    EACH_OF(ROW, POINTERS, fstatat, fstatat64, statx, __xstat, __fxstat, __lxstat) \
    EACH_OF(ROW, POINTERS, access, mkdir, rmdir, chdir, opendir, getcwd) \
    EACH_OF(ROW, POINTERS, unlink, remove, rename, link, symlink, readlink) \
    EACH_OF(ROW, POINTERS, truncate, chmod, pipe, pipe2, poll, select) \
    EACH_OF(ROW, POINTERS, getrusage, times, uname, sysinfo, waitpid, wait) \
    EACH_OF(ROW, UNSEEN, aio_read, aio_read64, aio_write, aio_write64, lio_listio, lio_listio64) \
    EACH_OF(ROW, UNSEEN, sendmmsg, recvmmsg, vmsplice, process_vm_readv, process_vm_writev, io_submit) \
    ROW(io_uring_submit, UNSEEN, true) ROW(io_uring_submit_and_wait, UNSEEN, true) \
    ROW(ibv_reg_mr, UNSEEN, true) ROW(ibv_reg_mr_iova2, UNSEEN, true)

#define EACH_OF(ROW, how, a, b, c, d, e, f) \
    ROW(a, how, true) ROW(b, how, true) ROW(c, how, true) \
    ROW(d, how, true) ROW(e, how, true) ROW(f, how, true)
// clang-format on

enum {
    WORDS = 7 // as many as syscall() takes
};

typedef int64_t any_routine(int64_t, int64_t, int64_t, int64_t, int64_t, int64_t, int64_t);

typedef struct {
    const char *name;
    shape shape;
    bool writes;
    any_routine *own;
    any_routine *real;
} row;

typedef struct {
    const row *row;
    ck_operation operation;
    CK_LIST(ck_exemption *) exemptions;
} call;

static ck_range sized(int64_t start, uint64_t bytes) {
    return (ck_range){start, start + (int64_t)(bytes < (1ULL << 47) ? bytes : 0)};
}

static void exempt(call *own, ck_range range, bool is_exact) {
    if (!ck_pages_matter(range)) {
        return;
    }
    ck_lock();
    const bool writes = own->row->writes;
    const bool is_programs = is_exact && !ck_is_ignoring() && ck_operation_now() == NULL;
    if (is_programs) {
        ck_access access = ck_access_by(&own->operation, ck_task_now().timeline,
                                        writes ? CK_WRITE : CK_READ, writes ? 0 : CK_DELIBERATE);
        const ck_piece piece = {ck_span_of_range(range)};
        access.actor = CK_BY_CODE;
        access.bytes = (ck_bytes){&piece, 1};
        ck_host_access(&access);
    }
    ck_exemption *exemption = ck_exemption_begin(
        range, writes ? CK_NEEDS_WRITING : CK_NEEDS_READING, own->operation.site);
    CK_APPEND(own->exemptions, exemption); // NOLINT(bugprone-sizeof-expression)
    ck_unlock();
}

static void exempt_vector(call *own, const struct iovec *parts, int64_t count) {
    for (int64_t i = 0; parts != NULL && i < ck_least(count, IOV_MAX); i++) {
        exempt(own, sized((int64_t)parts[i].iov_base, parts[i].iov_len), true);
    }
}

static void exempt_arguments(call *own, const int64_t *words) {
    for (int i = 0; i < WORDS; i++) {
        ck_range range = sized(words[i], CK_PAGE);
        if (own->row->shape == ARRAYS && ck_page_was_protected(words[i])) {
            ck_lock();
            range.end = ck_greatest(range.end, ck_host_array_at(words[i]).end);
            ck_unlock();
        }
        if (ck_page_was_protected(words[i]) || ck_page_was_protected(range.end - 1)) {
            exempt(own, range, false);
        }
    }
}

static void see_new_protection(shape how, ck_range range) {
    ck_lock();
    if (how == UNSEEN) {
        ck_pages_give_up();
    } else if (how == PROTECTS && ck_range_size(range) > 0) {
        ck_extents_ban(ck_pages_around(range));
        ck_copies_forget(ck_pages_around(range));
        ck_pages_exempt(range, true);
    } else if (ck_range_size(range) > 0) {
        ck_host_forget(range);
    }
    ck_unlock();
}

static void prepare(call *own, const int64_t *words) {
    const struct msghdr *message = ck_address(words[1]);
    const shape how = own->row->shape;
    if (how == POINTERS || how == ARRAYS) {
        exempt_arguments(own, words);
    } else if (how == BYTES) {
        exempt(own, sized(words[1], words[2]), true);
    } else if (how == ITEMS || how == CHECKED_ITEMS) {
        const int64_t *sizes = words + (how == ITEMS ? 1 : 2);
        exempt(own, sized(words[0], (uint64_t)sizes[0] * sizes[1]), true);
    } else if (how == VECTOR) {
        exempt_vector(own, ck_address(words[1]), (int)words[2]);
    } else if (how == MESSAGE && message != NULL) {
        exempt_vector(own, message->msg_iov, (int64_t)message->msg_iovlen);
    } else if (how != MESSAGE && (how != MAPS || (words[3] & MAP_FIXED))) {
        see_new_protection(how, sized(words[0], words[1]));
    }
}

// This also runs if the thread is cancelled in the call.
static void finish(call *own) {
    const int error = errno;
    if (own->exemptions.count > 0) {
        ck_lock();
        for (int i = 0; i < own->exemptions.count; i++) {
            ck_exemption_end(own->exemptions.items[i]);
        }
        ck_unlock();
        free((void *)own->exemptions.items);
    }
    errno = error;
}

static int64_t run(const row *routine, const int64_t *words) {
    __attribute__((cleanup(finish))) call own = {routine, {{routine->name}, CK_FROM_PROGRAM}};
    if (ck_pages_are_watched() && !ck_lock_is_mine()) {
        const int error = errno;
        prepare(&own, words);
        errno = error;
    }
    return routine->real(words[0], words[1], words[2], words[3], words[4], words[5], words[6]);
}

#define DEFINE(name, how, writes)                                                                  \
    static row row_##name;                                                                         \
    static int64_t own_##name(int64_t a, int64_t b, int64_t c, int64_t d, int64_t e, int64_t f,    \
                              int64_t g) {                                                         \
        return run(&row_##name, (const int64_t[]){a, b, c, d, e, f, g});                           \
    }                                                                                              \
    static row row_##name = {#name, how, writes, own_##name};
EACH_ROUTINE(DEFINE)

#define LIST(name, how, writes) &row_##name,

void *ck_system_call_replacement(const char *name, void *real) {
    static row *const rows[] = {EACH_ROUTINE(LIST)};
    for (size_t i = 0; i < sizeof rows / sizeof *rows; i++) { // NOLINT(bugprone-sizeof-expression)
        if (name[0] == rows[i]->name[0] && strcmp(name, rows[i]->name) == 0) {
            rows[i]->real = rows[i]->real != NULL ? rows[i]->real : (any_routine *)real;
            return real == NULL || real == (void *)rows[i]->real ? (void *)rows[i]->own : NULL;
        }
    }
    return NULL;
}

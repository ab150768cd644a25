#include "checker/sources/libc/system_calls.h"

#include "checker/engine/index.h"
#include "checker/process/lock.h"
#include "checker/sources/call.h"
#include "checker/sources/host/host.h"
#include "checker/sources/libc/buffers.h"
#include "checker/sources/libc/lasting.h"
#include "checker/sources/libc/signatures.h"
#include "checker/sources/pages/holds.h"
#include "checker/sources/pages/pages.h"
#include "checker/sources/pages/signals.h"
#include "offload/random.h"

#include <errno.h>
#include <limits.h>
#include <linux/aio_abi.h>
#include <pthread.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/utsname.h>
#include <ucontext.h>

enum {
    WORDS = 8,                             // as many as any signature has
    STACK_WORDS = 2,                       // which that leaves for the stack
    RECORD_BYTES = sizeof(struct utsname), // which is the largest
    ANY_BYTES = 1 << 14,
    ENTRY_BYTES = 16,
    POPULATE_READ = 22, // and the next, which older headers lack
};

typedef struct {
    ck_libc_call buffers;
    int64_t words[WORDS];
    sigset_t mask; // these two stand in for an argument
    struct sigevent event;
    const struct aiocb *asked_about;
} call;

static void may_use(call *own, const void *start, uint64_t bytes, bool writes) {
    ck_buffer_may_use(&own->buffers, ck_buffer((int64_t)start, bytes), writes);
}

static void use(call *own, const void *start, uint64_t bytes, bool writes) {
    ck_buffer_use(&own->buffers, ck_buffer((int64_t)start, bytes), writes);
}

// What starts in a page of the heap that was never protected is a small object, and no array's
// part.
static void use_any(call *own, const void *start) {
    const bool may_be_long = ck_page_was_protected((int64_t)start) || ck_module_at(start) != NULL;
    may_use(own, start, may_be_long ? ANY_BYTES : RECORD_BYTES, true);
}

static void use_vector(call *own, const struct iovec *parts, int64_t count, bool writes,
                       __typeof__(&use) use_part) {
    if (parts == NULL || count < 0 || count > IOV_MAX) {
        return;
    }
    may_use(own, parts, count * sizeof *parts, false);
    for (int64_t i = 0; i < count; i++) {
        use_part(own, parts[i].iov_base, parts[i].iov_len, writes);
    }
}

static void use_message(call *own, const struct msghdr *message, bool writes) {
    if (message != NULL) {
        may_use(own, message, sizeof *message, writes);
        may_use(own, message->msg_name, message->msg_namelen, writes);
        may_use(own, message->msg_control, message->msg_controllen, writes);
        use_vector(own, message->msg_iov, (int64_t)message->msg_iovlen, writes, use);
    }
}

static void use_messages(call *own, const struct mmsghdr *messages, unsigned count, bool writes) {
    may_use(own, messages, count * sizeof *messages, true);
    for (int64_t i = 0; messages != NULL && i < ck_least(count, IOV_MAX); i++) {
        use_message(own, &messages[i].msg_hdr, writes);
    }
}

// A child of vfork shares its parent's table of holds, and doesn't come back to end them. So it
// takes none where there is no watcher yet.
static void use_for_exec(call *own, const void *start) {
    if (ck_pages_have_watcher(ck_buffer((int64_t)start, PATH_MAX))) {
        may_use(own, start, PATH_MAX, false);
    }
}

static void use_strings(call *own, const char *const *strings) {
    use_for_exec(own, (const void *)strings);
    for (; strings != NULL && *strings != NULL; strings++) {
        use_for_exec(own, *strings);
    }
}

// Each entry of futex_waitv has three words, of which the second is the address.
static void use_futexes(call *own, const int64_t (*entries)[3], unsigned count) {
    may_use(own, entries, count * sizeof *entries, false);
    for (int64_t i = 0; entries != NULL && i < ck_least(count, IOV_MAX); i++) {
        may_use(own, ck_address(entries[i][1]), sizeof(int), true);
    }
}

// The kernel copies or pins the buffers before io_submit returns.
static void use_requests(call *own, const struct iocb *const *requests, int64_t count) {
    may_use(own, (const void *)requests, count * sizeof(void *), false);
    for (int64_t i = 0; requests != NULL && i < count; i++) {
        may_use(own, requests[i], sizeof *requests[i], true);
        const int kind = requests[i]->aio_lio_opcode;
        const void *buffer = ck_address((int64_t)requests[i]->aio_buf);
        if (kind == IOCB_CMD_PREAD || kind == IOCB_CMD_PWRITE) {
            use(own, buffer, requests[i]->aio_nbytes, kind == IOCB_CMD_PREAD);
        } else if (kind == IOCB_CMD_PREADV || kind == IOCB_CMD_PWRITEV) {
            use_vector(own, buffer, (int64_t)requests[i]->aio_nbytes, kind == IOCB_CMD_PREADV, use);
        }
    }
}

static void begin_ios(call *own, const struct aiocb *const *requests, int count) {
    for (int i = 0; i < count; i++) {
        if (requests[i] != NULL && requests[i]->aio_lio_opcode != LIO_NOP) {
            ck_lasting_begin_io(&own->buffers, requests[i],
                                requests[i]->aio_lio_opcode == LIO_READ);
        }
    }
}

static void advise(call *own, const void *start, uint64_t bytes, int advice) {
    const bool clears = advice == MADV_DONTNEED || advice == MADV_FREE || advice == MADV_REMOVE;
    if (clears || advice == POPULATE_READ || advice == POPULATE_READ + 1) {
        may_use(own, start, bytes, advice != POPULATE_READ);
    }
}

static void change_address_space(ck_range range, void (*tell)(ck_range)) {
    ck_pages_see_mapping();
    if (range.start == range.end) {
        return;
    }
    if (ck_may_lock()) {
        ck_lock();
        tell(ck_pages_of(range));
        ck_unlock();
    } else if (ck_pages_have_watcher(range)) {
        ck_hold_for_good(range);
    }
}

typedef struct {
    uint64_t key;
    void (*function)(union sigval);
    union sigval value;
} notice;

static void run_notice(union sigval record) {
    const notice *own = record.sival_ptr;
    ck_signals_unblock_ours();
    own->function(own->value);
}

// The C library starts a timer's threads with all signals blocked.
static void start_unblocked(call *own, int64_t *word) {
    static ck_index notices;
    const struct sigevent *event = ck_address(*word);
    if (event == NULL || event->sigev_notify != SIGEV_THREAD || !ck_may_lock()) {
        return;
    }
    own->event = *event;
    const notice wanted = {sd_random_bits((uintptr_t)event->sigev_notify_function,
                                          (uintptr_t)event->sigev_value.sival_ptr),
                           event->sigev_notify_function, event->sigev_value};
    ck_lock();
    notice *kept = ck_index_get(&notices, wanted.key, sizeof *kept);
    *kept = wanted;
    ck_unlock();
    own->event.sigev_notify_function = run_notice;
    own->event.sigev_value.sival_ptr = kept;
    *word = (int64_t)&own->event;
}

// The kernel's sets have one word.
static void block_all_but_ours(call *own, int64_t *word) {
    if (*word != 0) {
        sigemptyset(&own->mask);
        memcpy(&own->mask, ck_address(*word), sizeof(uint64_t));
        ck_signals_keep_ours(&own->mask);
        *word = (int64_t)&own->mask;
    }
}

static void keep_stack(const stack_t *stack) {
    if (stack != NULL && !(stack->ss_flags & SS_DISABLE)) {
        ck_lasting_begin(ck_buffer((int64_t)stack->ss_sp, stack->ss_size));
    }
}

static void prepare_argument(call *own, ck_argument kind, int64_t *word) {
    void *start = ck_address(*word);
    switch (kind) {
    case CK_NO_MEMORY:
    case CK_NUMBERS_CALL:
        break;
    case CK_READS_RECORD:
        may_use(own, start, PATH_MAX, false);
        break;
    case CK_WRITES_WORDS:
        may_use(own, start, 2 * sizeof(int64_t), true);
        break;
    case CK_WRITES_LOCK:
        may_use(own, start, sizeof(pthread_cond_t), true);
        break;
    case CK_WRITES_RECORD:
        may_use(own, start, RECORD_BYTES, true);
        break;
    case CK_WRITES_ANY:
        use_any(own, start);
        break;
    case CK_WRITES_SET:
        may_use(own, start, word[-1], true);
        break;
    case CK_READS_PROGRAM:
        use_for_exec(own, start);
        break;
    case CK_READS_STRINGS:
        use_strings(own, (const char *const *)start);
        break;
    case CK_READS_ALL:
    case CK_WRITES_ALL:
        use(own, start, word[1], kind == CK_WRITES_ALL);
        break;
    case CK_READS_SOME:
    case CK_WRITES_SOME:
        may_use(own, start, word[1] + sizeof(long), kind == CK_WRITES_SOME); // a message's type
        break;
    case CK_WRITES_ENTRIES:
        may_use(own, start, (uint64_t)(uint32_t)word[1] * ENTRY_BYTES, true);
        break;
    case CK_READS_ITEMS:
    case CK_WRITES_ITEMS:
        use(own, start, (uint64_t)word[1] * word[2], kind == CK_WRITES_ITEMS);
        break;
    case CK_WRITES_CHECKED_ITEMS:
        use(own, start, (uint64_t)word[2] * word[3], true);
        break;
    case CK_READS_VECTOR:
    case CK_WRITES_VECTOR:
        use_vector(own, start, (int)word[1], kind == CK_WRITES_VECTOR, use);
        break;
    case CK_MAY_USE_VECTOR:
        use_vector(own, start, (int)word[1], true, may_use);
        break;
    case CK_READS_MESSAGES:
    case CK_WRITES_MESSAGES:
        use_messages(own, start, word[1], kind == CK_WRITES_MESSAGES);
        break;
    case CK_READS_MESSAGE:
    case CK_WRITES_MESSAGE:
        use_message(own, start, kind == CK_WRITES_MESSAGE);
        break;
    case CK_UNMAPS:
    case CK_MAPS:
        change_address_space(
            ck_buffer(kind == CK_UNMAPS || (word[3] & MAP_FIXED) ? *word : 0, word[1]),
            ck_host_forget);
        break;
    case CK_PROTECTS:
        change_address_space(ck_buffer(*word, word[1]), ck_host_see_protection);
        break;
    case CK_ADVISES:
        advise(own, start, word[1], (int)word[2]);
        break;
    case CK_WAITS_ON_FUTEXES:
        use_futexes(own, start, word[1]);
        break;
    case CK_SUBMITS:
        use_requests(own, (const struct iocb *const *)start, word[-1]);
        break;
    case CK_BLOCKS_SIGNALS:
        block_all_but_ours(own, word);
        break;
    case CK_STARTS_THREADS:
        may_use(own, start, sizeof own->event, false);
        start_unblocked(own, word);
        break;
    case CK_OPENS_RING:
        ck_pages_give_up(CK_ROW_IO_URING);
        break;
    case CK_KEEPS_BYTES:
        ck_lasting_begin(ck_buffer(*word, word[1]));
        break;
    case CK_KEEPS_STREAM_BUFFER:
        ck_lasting_begin(ck_buffer(*word, word[2]));
        break;
    case CK_KEEPS_BUFSIZ:
        ck_lasting_begin(ck_buffer(*word, BUFSIZ));
        break;
    case CK_KEEPS_STACK:
        may_use(own, start, sizeof(stack_t), false);
        keep_stack(start);
        break;
    case CK_KEEPS_CONTEXT:
        ck_lasting_begin(ck_buffer(*word, sizeof(ucontext_t)));
        keep_stack(&(stack_t){((ucontext_t *)start)->uc_stack.ss_sp,
                              .ss_size = ((ucontext_t *)start)->uc_stack.ss_size});
        break;
    case CK_BEGINS_READING:
    case CK_BEGINS_WRITING:
        ck_lasting_begin_io(&own->buffers, start, kind == CK_BEGINS_READING);
        break;
    case CK_KEEPS_REQUEST:
        ck_lasting_begin(ck_buffer(*word, sizeof(struct aiocb)));
        break;
    case CK_BEGINS_IOS:
        begin_ios(own, (const struct aiocb *const *)start, (int)word[1]);
        break;
    case CK_ENDS_IO:
        own->asked_about = start;
        break;
    }
}

static void prepare(call *own, const char *signature) {
    int64_t *words = own->words;
    if (signature[0] == CK_NUMBERS_CALL) {
        signature = ck_signature_of_number(*words++);
    }
    for (int i = 0; signature[i] != '\0'; i++) {
        prepare_argument(own, signature[i], &words[i]);
    }
}

// This also runs if the thread is cancelled in the call.
static void finish(call *own) {
    if (own->asked_about != NULL) {
        const int error = errno;
        ck_lasting_see_io(own->asked_about);
        errno = error;
    }
    ck_buffers_end(&own->buffers);
}

static bool run(const ck_routine *routine, ck_registers *registers) {
    __attribute__((cleanup(finish))) call own;
    own.buffers = (ck_libc_call){routine->activity.name};
    own.asked_about = NULL;
    if (ck_pages_are_watched()) {
        const int error = errno;
        for (int i = 0; i < WORDS; i++) {
            own.words[i] = i < CK_REGISTER_WORDS ? registers->words[i]
                                                 : registers->stack[i - CK_REGISTER_WORDS];
        }
        prepare(&own, routine->row);
        memcpy(registers->words, own.words, CK_REGISTER_WORDS * sizeof(int64_t));
        errno = error;
    }
    const char *signature = routine->row;
    if (signature[0] == CK_KEEPS_CONTEXT || signature[0] == CK_READS_PROGRAM) {
        ck_routine_invoke(routine, registers); // makecontext and execl take any number of arguments
    } else {
        ck_invoke(routine->real, registers, STACK_WORDS);
    }
    return true;
}

bool ck_system_call_is_wanted(const char *name) {
    const char *signature = ck_signature_of(name);
    return signature != NULL && signature[0] != '\0';
}

void *ck_system_call_replacement(const char *name, void *real) {
    if (!ck_system_call_is_wanted(name)) {
        return NULL;
    }
    const char *signature = ck_signature_of(name);
    if (signature[0] == CK_NUMBERS_CALL) {
        ck_signatures_number();
    }
    return ck_stub_for(
        &(ck_routine){{name}, real, .row = signature, .is_libcs = true, .shortcut = run});
}

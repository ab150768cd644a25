#include "checker/process/handlers.h"

#include <stdatomic.h>
#include <stdint.h>
#include <sys/syscall.h>
#include <unistd.h>

static _Thread_local const void *volatile handler;
static _Thread_local volatile int deferrals;
static _Thread_local _Atomic uint64_t waiting; // as the kernel's set of signals

int ck_thread_id(void) {
    return (int)syscall(SYS_gettid);
}

const void *ck_handler_now(void) {
    return handler;
}

void ck_handler_set(const void *frame) {
    handler = frame;
}

void ck_signals_defer(void) {
    deferrals++;
}

void ck_signals_resume(void) {
    if (--deferrals == 0 && waiting != 0) {
        const uint64_t set = atomic_exchange(&waiting, 0);
        syscall(SYS_rt_sigprocmask, SIG_UNBLOCK, &set, NULL, sizeof set);
    }
}

static bool is_synchronous(int number) {
    return number == SIGSEGV || number == SIGBUS || number == SIGFPE || number == SIGILL ||
           number == SIGTRAP || number == SIGSYS || number == SIGABRT;
}

// It is blocked at once too, for a handler that doesn't block its own signal.
bool ck_signal_must_wait(int number, siginfo_t *info, ucontext_t *context) {
    if (deferrals == 0 || is_synchronous(number)) {
        return false;
    }
    const uint64_t set = (uint64_t)1 << (number - 1);
    syscall(SYS_rt_sigprocmask, SIG_BLOCK, &set, NULL, sizeof set);
    if (syscall(SYS_rt_tgsigqueueinfo, getpid(), ck_thread_id(), number, info) != 0) {
        return false;
    }
    sigaddset(&context->uc_sigmask, number);
    waiting |= set;
    return true;
}

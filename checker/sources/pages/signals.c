#include "checker/sources/pages/signals.h"

#include "checker/interpose/modules.h"
#include "checker/process/handlers.h"
#include "checker/process/last_stack.h"
#include "checker/process/lock.h"
#include "checker/sources/pages/holds.h"
#include "checker/sources/pages/jumps.h"

#include <dlfcn.h>
#include <errno.h>
#include <stdatomic.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/syscall.h>
#include <unistd.h>

typedef void detailed_handler(int, siginfo_t *, void *);

static struct {
    __typeof__(&sigaction) sigaction;
    __typeof__(&signal) signal;
    __typeof__(&signal) iso_signal;
    __typeof__(&pthread_sigmask) pthread_sigmask;
    __typeof__(&sigprocmask) sigprocmask;
    atomic_bool are_known;
} real;

#define LOOK_UP(member, name) (real.member = (__typeof__(real.member))dlsym(RTLD_NEXT, name))

static bool (*_Atomic own_handler)(int, siginfo_t *, ucontext_t *);
static struct sigaction programs[2]; // for SIGSEGV and SIGTRAP
static _Thread_local bool was_called;

// The program's handlers of all other signals, by their type.
static _Atomic(sighandler_t) plain_handlers[NSIG];
static _Atomic(detailed_handler *) detailed_handlers[NSIG];
static atomic_int handler_flags[NSIG];

// Another library's constructor may come before this one's.
void ck_signals_start(void) {
    if (!real.are_known) {
        LOOK_UP(sigaction, "sigaction");
        LOOK_UP(signal, "signal");
        LOOK_UP(iso_signal, "__sysv_signal");
        LOOK_UP(pthread_sigmask, "pthread_sigmask");
        LOOK_UP(sigprocmask, "sigprocmask");
        ck_jumps_start();
        real.are_known = true;
    }
}

static bool is_taken(int number) {
    return own_handler != NULL && (number == SIGSEGV || number == SIGTRAP);
}

void ck_signals_keep_ours(sigset_t *set) {
    sigdelset(set, SIGSEGV);
    sigdelset(set, SIGTRAP);
}

void ck_signals_unblock_ours(void) {
    const uint64_t set = 1 << (SIGSEGV - 1) | 1 << (SIGTRAP - 1);
    syscall(SYS_rt_sigprocmask, SIG_UNBLOCK, &set, NULL, sizeof set);
}

// This also runs if an exception leaves the handler.
static void leave_handler(const void **outer) {
    const int error = errno;
    ck_holds_end((const void *)outer, ck_holds_tell_later);
    ck_handler_set(*outer);
    errno = error;
}

static void call_handler(const struct sigaction *action, int number, siginfo_t *info,
                         void *context) {
    __attribute__((cleanup(leave_handler))) const void *outer = ck_handler_now();
    ck_handler_set((const void *)&outer);
    if (action->sa_flags & SA_SIGINFO) {
        action->sa_sigaction(number, info, context);
    } else {
        action->sa_handler(number);
    }
}

// A handler that runs only once has been taken away, and must be there when its signal comes again.
static void put_back(int number, detailed_handler *wrapper) {
    struct sigaction action;
    real.sigaction(number, NULL, &action);
    action.sa_sigaction = wrapper;
    action.sa_flags = handler_flags[number] | SA_SIGINFO;
    real.sigaction(number, &action, NULL);
}

// The handler's mask may have the two, and so may that of sigsuspend or ppoll.
static bool may_run_now(int number, siginfo_t *info, void *context, detailed_handler *wrapper) {
    const int error = errno;
    const bool waits = ck_signal_must_wait(number, info, context);
    if (waits && (handler_flags[number] & SA_RESETHAND)) {
        put_back(number, wrapper);
    } else if (!waits && own_handler != NULL && number != SIGSEGV) {
        ck_signals_unblock_ours();
    }
    errno = error;
    return !waits;
}

static void run_plain(int number, siginfo_t *info, void *context) {
    if (may_run_now(number, info, context, run_plain)) {
        const struct sigaction action = {.sa_handler = plain_handlers[number]};
        call_handler(&action, number, info, context);
    }
}

static void run_detailed(int number, siginfo_t *info, void *context) {
    if (may_run_now(number, info, context, run_detailed)) {
        const struct sigaction action = {.sa_sigaction = detailed_handlers[number],
                                         .sa_flags = SA_SIGINFO};
        call_handler(&action, number, info, context);
    }
}

// A fault comes again when the handler returns, and other signals must be sent again.
static void take_default_action(int number, siginfo_t *info, void *context) {
    const int error = errno;
    if (ck_last_stack_is_for(number)) {
        ck_last_stack_log(number, context);
    }
    if (number != CK_STACK_REQUEST || info->si_code != SI_TKILL) {
        real.sigaction(number, &(struct sigaction){.sa_handler = SIG_DFL}, NULL);
        if (number == SIGTRAP || info->si_code <= 0) {
            raise(number);
        }
    }
    errno = error;
}

static void wrap(int number, struct sigaction *action) {
    if (action->sa_handler == SIG_DFL && ck_last_stack_is_for(number)) {
        *action = (struct sigaction){.sa_sigaction = take_default_action,
                                     .sa_flags = SA_SIGINFO | SA_RESTART};
        return;
    }
    if (action->sa_handler == SIG_DFL || action->sa_handler == SIG_IGN ||
        action->sa_sigaction == run_plain || action->sa_sigaction == run_detailed) {
        return;
    }
    handler_flags[number] = action->sa_flags;
    if (action->sa_flags & SA_SIGINFO) {
        detailed_handlers[number] = action->sa_sigaction;
        action->sa_sigaction = run_detailed;
    } else {
        plain_handlers[number] = action->sa_handler;
        action->sa_sigaction = run_plain;
        action->sa_flags |= SA_SIGINFO;
    }
}

static int set_wrapped(int number, const struct sigaction *action, struct sigaction *old) {
    const sighandler_t plain = plain_handlers[number];
    detailed_handler *const detailed = detailed_handlers[number];
    struct sigaction wanted = action != NULL ? *action : (struct sigaction){0};
    wrap(number, &wanted);
    if (real.sigaction(number, action != NULL ? &wanted : NULL, old) != 0) {
        return -1;
    }
    if (old != NULL && old->sa_sigaction == take_default_action) {
        *old = (struct sigaction){.sa_handler = SIG_DFL};
    } else if (old != NULL && old->sa_sigaction == run_detailed) {
        old->sa_sigaction = detailed;
    } else if (old != NULL && old->sa_sigaction == run_plain) {
        old->sa_handler = plain;
        old->sa_flags &= ~SA_SIGINFO;
    }
    return 0;
}

void ck_signals_log_last_stacks(void) {
    for (int number = 1; number < NSIG; number++) {
        struct sigaction action;
        if (ck_last_stack_is_for(number) && real.sigaction(number, NULL, &action) == 0 &&
            action.sa_handler == SIG_DFL) {
            set_wrapped(number, &action, NULL);
        }
    }
}

static void deliver(int number, siginfo_t *info, void *context) {
    const int error = errno;
    const bool is_ours = own_handler(number, info, context);
    errno = error;
    if (is_ours) {
        return;
    }
    const struct sigaction action = programs[number == SIGTRAP];
    if (action.sa_handler == SIG_DFL || action.sa_handler == SIG_IGN) {
        if (action.sa_handler == SIG_DFL || info->si_code > 0) { // a fault can't be ignored
            take_default_action(number, info, context);
        }
        return;
    }
    if (action.sa_flags & SA_RESETHAND) {
        programs[number == SIGTRAP].sa_handler = SIG_DFL;
    }
    sigset_t mask;
    sigorset(&mask, &((ucontext_t *)context)->uc_sigmask, &action.sa_mask);
    ck_signals_keep_ours(&mask);
    real.pthread_sigmask(SIG_SETMASK, &mask, NULL);
    call_handler(&action, number, info, context);
}

// A handler for a stack's overflow needs its other stack.
static int stand_in_for(int number) {
    struct sigaction own = {.sa_sigaction = deliver, .sa_flags = SA_SIGINFO | SA_NODEFER};
    own.sa_flags |= programs[number == SIGTRAP].sa_flags & (SA_ONSTACK | SA_RESTART);
    sigfillset(&own.sa_mask);
    ck_signals_keep_ours(&own.sa_mask);
    return real.sigaction(number, &own, NULL);
}

// The C library's headers give the parameters reserved names.
// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
CK_EXPORTED int sigaction(int number, const struct sigaction *action, struct sigaction *old) {
    ck_signals_start();
    was_called = true;
    if (number <= 0 || number >= NSIG || ck_lock_is_mine()) {
        return real.sigaction(number, action, old);
    }
    if (!is_taken(number)) {
        return set_wrapped(number, action, old);
    }
    const struct sigaction before = programs[number == SIGTRAP];
    if (action != NULL) {
        programs[number == SIGTRAP] = *action;
    }
    if (old != NULL) {
        *old = before;
    }
    return action != NULL ? stand_in_for(number) : 0;
}

// The real routine chooses the flags, since it knows of siginterrupt.
static sighandler_t set_handler(int number, sighandler_t handler, __typeof__(&signal) set,
                                int flags) {
    struct sigaction action = {.sa_handler = handler, .sa_flags = flags};
    struct sigaction old;
    if (is_taken(number)) {
        return sigaction(number, &action, &old) == 0 ? old.sa_handler : SIG_ERR;
    }
    if (sigaction(number, NULL, &old) != 0 || set(number, handler) == SIG_ERR) {
        return SIG_ERR;
    }
    real.sigaction(number, NULL, &action);
    if (action.sa_handler == handler) {
        set_wrapped(number, &action, NULL);
    }
    return old.sa_handler;
}

CK_EXPORTED sighandler_t signal(int number, sighandler_t handler) {
    ck_signals_start();
    return set_handler(number, handler, real.signal, SA_RESTART);
}

// This is signal() in a program that is built for strict ISO C.
CK_EXPORTED sighandler_t __sysv_signal(int number, sighandler_t handler) {
    ck_signals_start();
    return set_handler(number, handler, real.iso_signal, (int)(SA_RESETHAND | SA_NODEFER));
}

static const sigset_t *without_ours(int how, const sigset_t *set, sigset_t *copy) {
    if (set == NULL || how == SIG_UNBLOCK) {
        return set;
    }
    *copy = *set;
    ck_signals_keep_ours(copy);
    return copy;
}

CK_EXPORTED int pthread_sigmask(int how, const sigset_t *set, sigset_t *old) {
    sigset_t copy;
    ck_signals_start();
    return real.pthread_sigmask(how, without_ours(how, set, &copy), old);
}

CK_EXPORTED int sigprocmask(int how, const sigset_t *set, sigset_t *old) {
    sigset_t copy;
    ck_signals_start();
    return real.sigprocmask(how, without_ours(how, set, &copy), old);
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)

// A sanitizer that is linked into the program comes first, and passes the call on.
bool ck_signals_reserve(void) {
    __typeof__(&sigaction) first = (__typeof__(first))dlsym(RTLD_DEFAULT, "sigaction");
    struct sigaction unused;
    was_called = false;
    first(SIGUSR1, NULL, &unused);
    ck_signals_unblock_ours();
    return was_called;
}

bool ck_signals_take(bool (*handler)(int, siginfo_t *, ucontext_t *)) {
    set_wrapped(SIGSEGV, NULL, &programs[0]);
    set_wrapped(SIGTRAP, NULL, &programs[1]);
    own_handler = handler;
    return stand_in_for(SIGSEGV) == 0 && stand_in_for(SIGTRAP) == 0;
}

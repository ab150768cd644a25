#include "checker/sources/pages/signals.h"

#include <dlfcn.h>
#include <errno.h>
#include <stdatomic.h>
#include <stddef.h>

#define EXPORTED __attribute__((visibility("default")))

#define NEXT(name)                                                                                 \
    ({                                                                                             \
        static _Atomic(void *) next;                                                               \
        next = next != NULL ? next : dlsym(RTLD_NEXT, #name);                                      \
        (__typeof__(&(name)))next;                                                                 \
    })

static atomic_bool is_reserved;
static bool (*_Atomic own_handler)(int, siginfo_t *, ucontext_t *);
static struct sigaction programs[2]; // for SIGSEGV and SIGTRAP

static bool is_taken(int number) {
    return own_handler != NULL && (number == SIGSEGV || number == SIGTRAP);
}

static void spare_ours(sigset_t *set) {
    if (is_reserved) {
        sigdelset(set, SIGSEGV);
        sigdelset(set, SIGTRAP);
    }
}

static int real_sigaction(int number, const struct sigaction *action, struct sigaction *old) {
    return NEXT(sigaction)(number, action, old);
}

// A fault comes again when the handler returns, and other signals must be sent again.
static void take_default_action(int number, const siginfo_t *info, bool is_ignored) {
    if (is_ignored && info->si_code <= 0) {
        return;
    }
    real_sigaction(number, &(struct sigaction){.sa_handler = SIG_DFL}, NULL);
    if (number == SIGTRAP || info->si_code <= 0) {
        raise(number);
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
        take_default_action(number, info, action.sa_handler == SIG_IGN);
        return;
    }
    if (action.sa_flags & SA_RESETHAND) {
        programs[number == SIGTRAP].sa_handler = SIG_DFL;
    }
    sigset_t mask;
    sigorset(&mask, &((ucontext_t *)context)->uc_sigmask, &action.sa_mask);
    pthread_sigmask(SIG_SETMASK, &mask, NULL);
    if (action.sa_flags & SA_SIGINFO) {
        action.sa_sigaction(number, info, context);
    } else {
        action.sa_handler(number);
    }
}

// A handler for a stack's overflow needs its other stack.
static int stand_in_for(int number) {
    struct sigaction own = {.sa_sigaction = deliver, .sa_flags = SA_SIGINFO | SA_NODEFER};
    own.sa_flags |= programs[number == SIGTRAP].sa_flags & (SA_ONSTACK | SA_RESTART);
    sigfillset(&own.sa_mask);
    spare_ours(&own.sa_mask);
    return real_sigaction(number, &own, NULL);
}

// The C library's headers give the parameters reserved names.
// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
EXPORTED int sigaction(int number, const struct sigaction *action, struct sigaction *old) {
    struct sigaction wanted = action != NULL ? *action : (struct sigaction){0};
    if (!is_taken(number)) {
        spare_ours(&wanted.sa_mask);
        return real_sigaction(number, action != NULL ? &wanted : NULL, old);
    }
    if (old != NULL) {
        *old = programs[number == SIGTRAP];
    }
    if (action == NULL) {
        return 0;
    }
    programs[number == SIGTRAP] = wanted;
    return stand_in_for(number);
}

static sighandler_t set_handler(int number, sighandler_t handler, int flags) {
    struct sigaction old;
    const struct sigaction action = {.sa_handler = handler, .sa_flags = flags};
    return sigaction(number, &action, &old) == 0 ? old.sa_handler : SIG_ERR;
}

EXPORTED sighandler_t signal(int number, sighandler_t handler) {
    return is_taken(number) ? set_handler(number, handler, SA_RESTART)
                            : NEXT(signal)(number, handler);
}

// This is signal() in a program that is built for strict ISO C.
EXPORTED sighandler_t __sysv_signal(int number, sighandler_t handler) {
    return is_taken(number) ? set_handler(number, handler, (int)(SA_RESETHAND | SA_NODEFER))
                            : NEXT(__sysv_signal)(number, handler);
}

static const sigset_t *without_ours(int how, const sigset_t *set, sigset_t *copy) {
    if (set == NULL || how == SIG_UNBLOCK) {
        return set;
    }
    *copy = *set;
    spare_ours(copy);
    return copy;
}

EXPORTED int pthread_sigmask(int how, const sigset_t *set, sigset_t *old) {
    sigset_t copy;
    return NEXT(pthread_sigmask)(how, without_ours(how, set, &copy), old);
}

EXPORTED int sigprocmask(int how, const sigset_t *set, sigset_t *old) {
    sigset_t copy;
    return NEXT(sigprocmask)(how, without_ours(how, set, &copy), old);
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)

bool ck_signals_reserve(void) {
    Dl_info first;
    Dl_info own;
    is_reserved = dladdr(dlsym(RTLD_DEFAULT, "sigaction"), &first) &&
                  dladdr((void *)ck_signals_reserve, &own) && first.dli_fbase == own.dli_fbase;
    if (is_reserved) {
        // These look the real routines up now, as a handler could not.
        sigset_t mask;
        sigprocmask(SIG_BLOCK, NULL, &mask);
        pthread_sigmask(SIG_SETMASK, &mask, NULL);
        sigaction(SIGSEGV, NULL, NULL);
    }
    return is_reserved;
}

bool ck_signals_take(bool (*handler)(int, siginfo_t *, ucontext_t *)) {
    real_sigaction(SIGSEGV, NULL, &programs[0]);
    real_sigaction(SIGTRAP, NULL, &programs[1]);
    own_handler = handler;
    return stand_in_for(SIGSEGV) == 0 && stand_in_for(SIGTRAP) == 0;
}

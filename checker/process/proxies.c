#include "checker/process/proxies.h"

#include "checker/ledger/ledger.h"
#include "checker/process/lock.h"

#include <errno.h>
#include <linux/futex.h>
#include <sched.h>
#include <stdatomic.h>
#include <string.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

enum {
    FREE,
    CLAIMED,
    POSTED,
    AWAITED, // by a thread that sleeps
    ABANDONED,
    DONE,
};

typedef struct {
    _Alignas(64) atomic_int state;
    ck_request request;
    _Alignas(16) char data[CK_REQUEST_BYTES];
} slot;

typedef struct {
    atomic_int posts;
    atomic_bool is_asleep;
    atomic_int processor;
    atomic_int client_processor;
    atomic_int abandoned; // requests that it has yet to get through
    slot slots[CK_STOPS_AT_ONCE];
} proxy;

static proxy proxies[CK_PROXIES];
static atomic_int started;
static _Thread_local bool is_proxy;

// Returns whether it has slept for the whole second. Counting these, and not reading a clock,
// leaves out the time for which a process is suspended.
static bool sleep_while(atomic_int *word, int value) {
    const struct timespec second = {.tv_sec = 1};
    return syscall(SYS_futex, word, FUTEX_WAIT_PRIVATE, value, &second) != 0 && errno == ETIMEDOUT;
}

static void wake(atomic_int *word) {
    syscall(SYS_futex, word, FUTEX_WAKE_PRIVATE, 1);
}

// Waking a thread takes longer than most requests. Spinning is of no use on the other's processor.
static void spin_while(const atomic_int *word, int value, int other_processor) {
    const int turns = other_processor != sched_getcpu() ? CK_HANDOVER_SPINS : 0;
    for (int turn = 0; turn < turns && *word == value; turn++) {
#ifdef __x86_64__
        __builtin_ia32_pause();
#endif
    }
}

static void serve(proxy *own, slot *place) {
    ck_lock();
    if (place->state != ABANDONED) {
        place->request.run(place->data);
    } else {
        place->request.undo = NULL;
    }
    ck_unlock();
    int state = place->state;
    while (state != ABANDONED && !atomic_compare_exchange_weak(&place->state, &state, DONE)) {
    }
    if (state == AWAITED) {
        wake(&place->state);
    } else if (state == ABANDONED) {
        if (place->request.undo != NULL) {
            ck_lock();
            place->request.undo(place->data);
            ck_unlock();
        }
        own->abandoned--;
        place->state = FREE;
    }
}

static void *work(void *unused) {
    static atomic_int arrivals;
    proxy *own = &proxies[arrivals++ % CK_PROXIES];
    is_proxy = true;
    while (true) {
        const int posts = own->posts;
        own->processor = sched_getcpu();
        for (slot *place = own->slots; place < own->slots + CK_STOPS_AT_ONCE; place++) {
            const int state = place->state;
            if (state == POSTED || state == AWAITED || state == ABANDONED) {
                serve(own, place);
            }
        }
        spin_while(&own->posts, posts, own->client_processor);
        own->is_asleep = true;
        while (own->posts == posts) {
            sleep_while(&own->posts, posts);
        }
        own->is_asleep = false;
    }
    return unused;
}

bool ck_proxies_start(void) {
    while (started < CK_PROXIES && ck_start_thread(work)) {
        started++;
    }
    return started == CK_PROXIES;
}

bool ck_proxies_forget(void) {
    const bool had_them = atomic_exchange(&started, 0) > 0;
    if (had_them) {
        memset(proxies, 0, sizeof proxies);
    }
    return had_them;
}

static slot *claim(proxy *own) {
    while (own->abandoned == 0) {
        for (slot *place = own->slots; place < own->slots + CK_STOPS_AT_ONCE; place++) {
            if (atomic_compare_exchange_strong(&place->state, &(int){FREE}, CLAIMED)) {
                return place;
            }
        }
        sched_yield();
    }
    return NULL;
}

static bool wait_for(proxy *own, slot *place) {
    if (atomic_compare_exchange_strong(&place->state, &(int){POSTED}, AWAITED)) {
        for (int seconds = 0; seconds < CK_HANDOVER_SECONDS && place->state == AWAITED;) {
            seconds += sleep_while(&place->state, AWAITED);
        }
    }
    const bool gives_up = atomic_compare_exchange_strong(&place->state, &(int){AWAITED}, ABANDONED);
    own->abandoned += gives_up;
    return !gives_up;
}

static void copy(void *to, const void *from, size_t bytes) {
    if (bytes > 0) {
        memcpy(to, from, bytes);
    }
}

bool ck_proxies_ask(ck_request request) {
    proxy *own = &proxies[request.proxy];
    slot *place = started == CK_PROXIES ? claim(own) : NULL;
    if (place == NULL) {
        return false;
    }
    place->request = request;
    copy(place->data, request.data, request.bytes);
    own->client_processor = sched_getcpu();
    place->state = POSTED;
    own->posts++;
    if (own->is_asleep) {
        wake(&own->posts);
    }
    spin_while(&place->state, POSTED, own->processor);
    if (!wait_for(own, place)) {
        return false;
    }
    copy(request.data, place->data, request.bytes);
    place->state = FREE;
    return true;
}

bool ck_is_proxy(void) {
    return is_proxy;
}

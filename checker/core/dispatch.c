#include "checker/core/dispatch.h"

#include "checker/core/findings.h"
#include "checker/core/intercept.h"
#include "checker/core/log.h"
#include "checker/core/settings.h"
#include "checker/core/sites.h"
#include "checker/core/streams.h"
#include "checker/core/watchdog.h"
#include "checker/hooks/hooks.h"
#include "checker/order/memory.h"
#include "offload/shake.h"

#include <errno.h>
#include <inttypes.h>
#include <limits.h>
#include <string.h>
#include <unistd.h>

#define EXPORTED __attribute__((visibility("default")))
#define EIGHT(array, first)                                                                        \
    (array)[first], (array)[(first) + 1], (array)[(first) + 2], (array)[(first) + 3],              \
        (array)[(first) + 4], (array)[(first) + 5], (array)[(first) + 6], (array)[(first) + 7]
#define EIGHT_OF(type) type, type, type, type, type, type, type, type

typedef int64_t any_routine(EIGHT_OF(int64_t), EIGHT_OF(int64_t), EIGHT_OF(int64_t),
                            EIGHT_OF(int64_t), EIGHT_OF(double));

enum {
    NOT_READY = 600,
    PEER_ALREADY_ENABLED = 704,
};

typedef struct {
    ck_routine *routine;
    void *stub;
} known_routine;

ck_settings ck_options;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static CK_LIST(known_routine) routines;
static uint64_t constructs;
static pid_t process; // a forked child has no device, and must leave the log alone

void ck_lock(void) {
    pthread_mutex_lock(&lock);
}

void ck_unlock(void) {
    pthread_mutex_unlock(&lock);
}

static void *stub_of(const ck_routine *described) {
    for (int i = 0; i < routines.count; i++) {
        if (strcmp(routines.items[i].routine->name, described->name) == 0) {
            routines.items[i].routine->real = described->real; // its library may have been reloaded
            return routines.items[i].stub;
        }
    }
    ck_routine *routine = CK_NEW(ck_routine);
    *routine = *described;
    routine->name = ck_allocated(strdup(described->name));
    CK_APPEND(routines, ((known_routine){routine, ck_intercept_stub(routine)}));
    return routines.items[routines.count - 1].stub;
}

void *ck_dispatch_stub_for(const char *name) {
    ck_routine described = {.name = name};
    if (!ck_hooks_describe(&described)) {
        return NULL;
    }
    ck_lock();
    void *stub = stub_of(&described);
    ck_unlock();
    return stub;
}

bool ck_forward(ck_call *call) {
    const int64_t *words = call->words;
    any_routine *real = (any_routine *)call->routine->real;
    const ck_routine *outer = ck_watchdog_enter(call->routine);
    ck_unlock();
    call->result = real(EIGHT(words, 0), EIGHT(words, 8), EIGHT(words, 16), EIGHT(words, 24),
                        EIGHT(call->reals, 0));
    ck_intercept_modules(); // the call may have loaded the driver
    ck_lock();
    ck_watchdog_leave(outer);
    ck_hooks_see_callbacks();
    return (int)call->result == 0;
}

// A program that repeats a failed call from another line, with no region between, has handled it.
static void check_status(ck_call *call) {
    static _Thread_local struct {
        ck_routine *routine;
        int site;
        int64_t output;
        uint64_t constructs;
    } failed;
    const int status = (int)call->result;
    const int64_t output = call->output != 0 ? call->output : call->words[0];
    if (status != 0 && status != NOT_READY && status != PEER_ALREADY_ENABLED) {
        ck_report((ck_finding){"failed-call", true, ck_site_of(call), .status = status});
        failed = (__typeof__(failed)){call->routine, call->site, output, constructs};
    } else if (status == 0 && call->routine == failed.routine) {
        if (output == failed.output && constructs == failed.constructs &&
            ck_site_of(call) != failed.site) {
            ck_report((ck_finding){"handled", .site = failed.site});
        }
        failed.routine = NULL;
    }
}

void ck_dispatch(ck_call *call) {
    const int error = errno;
    ck_intercept_modules();
    ck_lock();
    ck_hooks_see_callbacks();
    call->routine->handler(call);
    if (call->routine->gives_status) {
        check_status(call);
    }
    ck_unlock();
    errno = error;
}

void ck_dispatch_count_construct(void) {
    if (ck_log_is_due(++constructs)) {
        ck_log("constructs\t%" PRIu64, constructs);
    }
}

// The first is logged at once, as the program may crash.
void ck_dispatch_count_unmodelled(const ck_call *call) {
    if (call->routine->unmodelled_calls++ == 0) {
        ck_log("unmodelled\t%s\t1", call->routine->name);
    }
}

void ck_dispatch_finish(void) {
    ck_findings_finish();
    for (int i = 0; i < routines.count; i++) {
        const ck_routine *routine = routines.items[i].routine;
        if (routine->unmodelled_calls > 0) {
            ck_log("unmodelled\t%s\t%" PRIu64, routine->name, routine->unmodelled_calls);
        }
    }
    ck_log("constructs\t%" PRIu64, constructs);
    if (ck_accesses_dropped() > 0) {
        ck_log("limit\tpending");
    }
}

static bool is_set(const char *name) {
    const char *value = getenv(name);
    return value != NULL && value[0] != '\0';
}

static void start_shaking(void) {
    sd_shake_settings settings;
    const char *problem = sd_shake_read_environment(&settings);
    if (problem != NULL) {
        fprintf(stderr, "shakedown check: %s\n", problem);
        _Exit(2);
    }
    sd_shake_start(settings, ck_rank());
}

__attribute__((constructor)) static void start(void) {
    const char *folder = getenv("SHAKEDOWN_CHECK_FOLDER");
    if (process != 0 || folder == NULL) {
        return;
    }
    process = getpid();
    const char *hang = getenv("SHAKEDOWN_CHECK_HANG");
    ck_options = (ck_settings){
        .folder = ck_allocated(strdup(folder)),
        .order_only = is_set("SHAKEDOWN_CHECK_ORDER_ONLY"),
        .trace = is_set("SHAKEDOWN_CHECK_TRACE"),
        .events = is_set("SHAKEDOWN_CHECK_EVENTS"),
        .hang_seconds = hang != NULL ? strtod(hang, NULL) : INT_MAX,
    };
    start_shaking();
    ck_log("attached");
    ck_intercept_modules();
}

__attribute__((destructor)) static void stop(void) {
    if (process == getpid() && routines.count > 0) {
        ck_lock();
        ck_dispatch_finish();
        ck_unlock();
    }
}

// Each module with target regions calls this as it is loaded, so a plug-in is seen in time.
EXPORTED void register_module(void *images) __asm__("__tgt_register_lib");

void register_module(void *images) {
    void (*real)(void *) = (void (*)(void *))ck_find_symbol("__tgt_register_lib");
    real(images);
    start();
    if (process != 0) {
        ck_intercept_modules();
    }
}

#include "checker/sources/driver/attach.h"

#include "checker/process/log.h"
#include "checker/process/settings.h"
#include "checker/process/sites.h"
#include "checker/sources/contents/nans.h"
#include "checker/sources/cuda/calls.h"
#include "checker/sources/cuda/progress.h"
#include "checker/sources/driver/copies.h"
#include "checker/sources/driver/entries.h"
#include "checker/sources/driver/graphs.h"
#include "checker/sources/driver/launches.h"
#include "checker/sources/driver/layouts.h"
#include "checker/sources/driver/resources.h"
#include "checker/sources/driver/waits.h"
#include "checker/sources/footprint/observer.h"

#include <dlfcn.h>
#include <errno.h>
#include <string.h>

ck_sanitizer_calls ck_sanitizer;

static void (*before_runtime_call)(void);

static void see_work(ck_api_call *call, Sanitizer_CallbackDomain domain, Sanitizer_CallbackId id,
                     const void *data) {
    if (domain == SANITIZER_CB_DOMAIN_MEMCPY && id != SANITIZER_CBID_MEMCPY_STARTING) {
        return; // a batch's other reports have data of another type
    }
    if (domain == SANITIZER_CB_DOMAIN_RESOURCE) {
        ck_resource_see(call, id, data);
    } else if (domain == SANITIZER_CB_DOMAIN_GRAPHS || call->graph != NULL) {
        ck_graph_see(call, domain, id, data);
    } else if (domain == SANITIZER_CB_DOMAIN_LAUNCH && id == SANITIZER_CBID_LAUNCH_BEGIN) {
        ck_launch_see(call, data);
    } else if (domain == SANITIZER_CB_DOMAIN_MEMCPY) {
        ck_copy_see(call, data);
    } else if (domain == SANITIZER_CB_DOMAIN_MEMSET) {
        ck_memset_see(call, data);
    } else if (domain == SANITIZER_CB_DOMAIN_EVENTS) {
        ck_event_see(call, id, data);
    } else if (domain == SANITIZER_CB_DOMAIN_SYNCHRONIZE &&
               id <= SANITIZER_CBID_SYNCHRONIZE_CONTEXT_SYNCHRONIZED) {
        ck_synchronisation_see(call, id, data);
    }
}

static void on_callback(void *unused, Sanitizer_CallbackDomain domain, Sanitizer_CallbackId id,
                        const void *data) {
    (void)unused;
    if (ck_is_ignoring()) {
        if (domain == SANITIZER_CB_DOMAIN_GRAPHS) {
            ck_graph_see_own_upload(id, data);
        }
        return;
    }
    const int error = errno;
    if (domain == SANITIZER_CB_DOMAIN_RUNTIME_API && ck_operation_now() == NULL) {
        before_runtime_call();
    }
    ck_lock();
    ck_cuda_is_heard = true;
    ck_report_copy copy;
    data = ck_report_for_headers(domain, id, data, &copy);
    if (domain == SANITIZER_CB_DOMAIN_RUNTIME_API || domain == SANITIZER_CB_DOMAIN_DRIVER_API) {
        ck_api_see(domain == SANITIZER_CB_DOMAIN_DRIVER_API, id, data);
    } else if (ck_api_call_now() != NULL) {
        see_work(ck_api_call_now(), domain, id, data);
    } else {
        // NVIDIA's libraries have ways into the driver that it doesn't announce.
        see_work(ck_api_open_unannounced(), domain, id, data);
        ck_api_close_unannounced();
    }
    ck_unlock();
    errno = error;
}

#define FIND_CALL(name)                                                                            \
    ck_sanitizer.name = (__typeof__(ck_sanitizer.name))dlsym(library, #name);                      \
    whole &= ck_sanitizer.name != NULL;

// Each callback costs time, even if nothing is done in it.
static bool enable_reports(Sanitizer_SubscriberHandle subscriber) {
    if (ck_sanitizer.sanitizerEnableAllDomains(1, subscriber) != SANITIZER_SUCCESS) {
        return false;
    }
    (void)ck_sanitizer.sanitizerEnableCallback(0, subscriber, SANITIZER_CB_DOMAIN_LAUNCH,
                                               SANITIZER_CBID_LAUNCH_AFTER_SYSCALL_SETUP);
    (void)ck_sanitizer.sanitizerEnableCallback(0, subscriber, SANITIZER_CB_DOMAIN_LAUNCH,
                                               SANITIZER_CBID_LAUNCH_END);
    return true;
}

// Returns what went wrong, or NULL.
static const char *subscribe_to(const char *file) {
    void *library = dlopen(file, RTLD_NOW);
    if (library == NULL) {
        return dlerror();
    }
    bool whole = true;
    CK_EACH_SANITIZER_CALL(FIND_CALL)
    if (!whole) {
        return "it lacks a routine";
    }
    Sanitizer_SubscriberHandle subscriber = NULL;
    const SanitizerResult result = ck_sanitizer.sanitizerSubscribe(&subscriber, on_callback, NULL);
    if (result == SANITIZER_ERROR_MAX_LIMIT_REACHED) {
        return "another tool has it";
    }
    if (result == SANITIZER_SUCCESS) {
        ck_layouts_learn(subscriber);
    }
    return result == SANITIZER_SUCCESS && enable_reports(subscriber) ? NULL
                                                                     : "it refuses this driver";
}

// The command names a recent library and then, after a colon, an older one. Either may be missing.
static const char *subscribe(void) {
    const char *problem = "it was not found";
    char *recent = ck_allocated(strdup(ck_options.sanitizer));
    char *older = recent;
    strsep(&older, ":");
    if (recent[0] != '\0') {
        problem = subscribe_to(recent);
    }
    ck_sanitizer.is_recent = problem == NULL;
    if (problem != NULL && older != NULL && older[0] != '\0') {
        problem = subscribe_to(older);
    }
    free(recent);
    return problem;
}

void ck_driver_attach(void (*between_calls)(void)) {
    before_runtime_call = between_calls;
    ck_lock();
    ck_cuda_find_calls();
    const char *problem = CK_IGNORED(subscribe());
    if (problem != NULL) {
        ck_log("unattached\t%s", problem);
    }
    ck_unlock();
}

void ck_driver_finish(void) {
    ck_observer_settle();
    ck_nans_poll();
    const ck_sites running = ck_progress_running();
    for (int i = 0; i < running.count; i++) {
        ck_log("running\t%d", ck_site_logged(running.items[i]));
    }
    free(running.items);
}

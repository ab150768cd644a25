#include "suites/harness/watchdog.h"

#include "offload/errors.h"
#include "offload/timer.h"
#include "suites/harness/case.h"
#include "suites/harness/outcome.h"
#include "suites/harness/verdicts.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>

// Long enough for the other ranks' watchdogs to speak before this one ends the job.
static const double grace_seconds = 1;

static double patience;
static _Atomic double last_sign_of_life;
static const char *_Atomic last_activity = "starting";

void case_doing(const char *activity) {
    last_activity = activity;
    last_sign_of_life = sd_seconds();
}

static void *watch(void *unused) {
    (void)unused;
    while (sd_seconds() < last_sign_of_life + patience) {
        sd_sleep_until(last_sign_of_life + patience);
    }
    printf("Rank %d has made no progress for %g s. It was last at: %s\n", case_now.rank, patience,
           last_activity);
    if (case_now.ranks > 1) {
        sd_sleep_until(sd_seconds() + grace_seconds);
    }
    case_fail(VERDICT_HANG);
}

void case_watchdog_start(double seconds) {
    patience = seconds;
    case_doing("starting");
    pthread_t thread;
    if (pthread_create(&thread, NULL, watch, NULL) != 0) {
        printf("The watchdog's thread could not start.\n");
        case_end(VERDICT_NOT_RUN, SD_EXIT_FAILURE);
    }
}

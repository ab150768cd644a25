#include "suites/harness/outcome.h"

#include "offload/errors.h"
#include "offload/shake.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

case_position case_now = {.ranks = 1, .form = ""};

void case_say_verdict(const char *verdict) {
    printf("VERDICT: %s (rank %d of %d)\n", verdict, case_now.rank, case_now.ranks);
    fflush(stdout);
}

void case_end(const char *verdict, int status) {
    case_say_verdict(verdict);
    _Exit(status);
}

void case_say_replay(void) {
    const sd_shake_settings shake = sd_shake_current();
    printf("  in round %d, with seed %" PRIu64 "; to replay:\n", case_now.round, shake.seed);
    printf("  SHAKEDOWN_SHAKE=%d SHAKEDOWN_SEED=%" PRIu64 " SHAKEDOWN_REPEAT=%d ", shake.enabled,
           shake.seed, case_now.round + 1);
    if (case_now.ranks > 1) {
        printf("mpiexec -n %d ", case_now.ranks);
    }
    printf("%s %s\n", program_invocation_name, case_now.form);
}

void case_fail(const char *verdict) {
    case_say_replay();
    case_end(verdict, SD_EXIT_WRONG);
}

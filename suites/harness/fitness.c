#include "suites/harness/fitness.h"

#include "offload/errors.h"
#include "offload/output.h"
#include "suites/harness/case.h"
#include "suites/harness/outcome.h"
#include "suites/harness/runtime.h"
#include "suites/harness/verdicts.h"

#include <stdio.h>
#include <stdlib.h>

static bool storage_is_shared;

void case_skip(const char *reason) {
    printf("VERDICT: " VERDICT_SKIPPED ": %s\n", reason);
    case_runtime_stop();
    exit(sd_output_finish(SD_EXIT_SUCCESS));
}

void case_needs_device_copies(void) {
    if (storage_is_shared) {
        case_skip("the device shares the host's storage");
    }
}

void case_prove_offloading(void) {
    int on_host = 1;
    int witness = 1;
    if (omp_get_num_devices() > 0) {
#pragma omp target map(tofrom : on_host) map(to : witness)
        {
            on_host = omp_is_initial_device();
            witness = 0;
        }
    }
    if (on_host) {
        printf("Target regions don't run on a device. `pwmini --case si8` will say why.\n");
        case_end(VERDICT_NOT_RUN, SD_EXIT_FAILURE);
    }
    storage_is_shared = witness == 0;
}

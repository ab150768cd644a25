// The runtime of a case that needs only OpenMP.
#include "offload/errors.h"
#include "offload/shake.h"
#include "suites/harness/outcome.h"
#include "suites/harness/runtime.h"
#include "suites/harness/verdicts.h"

#include <stdio.h>

const bool case_runtime_needs_device_copies = false;

void case_runtime_start(int *argc, char ***argv) {
    (void)argc;
    (void)argv;
    sd_shake_settings settings;
    const char *problem = sd_shake_read_environment(&settings);
    if (problem != NULL) {
        printf("%s\n", problem);
        case_end(VERDICT_NOT_RUN, SD_EXIT_USAGE);
    }
    sd_shake_start(settings, 0);
}

void case_runtime_stop(void) {
}

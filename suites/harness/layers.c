#include "suites/harness/layers.h"

#include "offload/errors.h"
#include "offload/messages.h"
#include "suites/harness/outcome.h"
#include "suites/harness/runtime.h"
#include "suites/harness/verdicts.h"

#pragma weak case_thread_level

const bool case_runtime_needs_device_copies = true;

static sd_platform platform;
static sd_stream *streams[2];

static void fail_to_start(sd_exit status) {
    (void)status;
    case_say_verdict(VERDICT_NOT_RUN);
}

// The layers find some wrong results themselves, such as an overwritten guard.
static void fail_in_round(sd_exit status) {
    case_say_replay();
    case_say_verdict(status == SD_EXIT_WRONG ? VERDICT_WRONG_RESULT : VERDICT_CRASH);
}

void case_runtime_start(int *argc, char ***argv) {
    sd_on_failure(fail_to_start);
    const int level = &case_thread_level != NULL ? case_thread_level : MPI_THREAD_FUNNELED;
    sd_ranks_start_at_level(argc, argv, level);
    case_now.rank = sd_world().rank;
    case_now.ranks = sd_world().size;
    platform = sd_platform_open();
    sd_on_failure(fail_in_round);
}

void case_runtime_stop(void) {
    for (int which = 0; which < 2; which++) {
        if (streams[which] != NULL) {
            sd_stream_destroy(streams[which]);
        }
    }
    sd_ranks_stop();
}

const sd_platform *case_platform(void) {
    return &platform;
}

bool case_mpi_takes_device_addresses(void) {
    return sd_mpi_is_gpu_aware() || platform.device_is_host;
}

sd_stream *case_layer_stream(int which) {
    if (streams[which] == NULL) {
        streams[which] = sd_stream_create();
    }
    return streams[which];
}

#include "offload/device.h"

#include "offload/errors.h"
#include "offload/ranks.h"
#include "offload/shake.h"

#include <limits.h>
#include <omp.h>
#include <stdio.h>

// Rank 0's settings count for all, so that one seed replays the whole job.
void sd_device_start_shaking(void) {
    struct {
        sd_shake_settings settings;
        char problem[128];
    } shared = {0};
    const char *problem = sd_shake_read_environment(&shared.settings);
    snprintf(shared.problem, sizeof shared.problem, "%s", problem == NULL ? "" : problem);
    sd_group_broadcast(sd_world(), &shared, sizeof shared);
    if (shared.problem[0] != '\0') {
        sd_refuse("%s", shared.problem);
    }
    sd_shake_start(shared.settings, sd_world().rank);
}

int sd_device_select(void) {
    // The runtime counts only what CUDA_VISIBLE_DEVICES and the job's cgroup let through.
    const int visible = omp_get_num_devices();
    if (visible == 0) {
        SD_FAIL(SD_EXIT_FAILURE, "OpenMP has no offload device; is OMP_TARGET_OFFLOAD disabled?");
    }
    const int device = sd_node().rank % visible;
    omp_set_default_device(device);

    int fell_back = 1;
#pragma omp target map(tofrom : fell_back)
    fell_back = omp_is_initial_device();
    if (fell_back) {
        SD_FAIL(SD_EXIT_FAILURE,
                "a target region for device %d ran on the host; is OMP_TARGET_OFFLOAD disabled?",
                device);
    }
    return device;
}

// A CPU is best served by one team of all its threads.
int sd_device_teams(size_t iterations) {
    const size_t teams = SD_DEVICE_IS_GPU ? iterations / 128 + 1 : 1;
    return teams < INT_MAX ? (int)teams : INT_MAX;
}

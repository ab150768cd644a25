#include "offload/world.h"

#include "offload/timer.h"

#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <unistd.h>

static sd_group world = {.size = 1};

// A launcher that hears of an abort drops what is still in the pipes, the reason included.
static void let_launcher_read(int descriptor) {
    const double deadline = sd_seconds() + 1;
    int unread = 0;
    while (ioctl(descriptor, FIONREAD, &unread) == 0 && unread > 0 && sd_seconds() < deadline) {
        sched_yield();
    }
}

void sd_ranks_abort(int status) {
    fflush(NULL);
    if (world.size > 1) {
        let_launcher_read(STDOUT_FILENO);
        let_launcher_read(STDERR_FILENO);
        MPI_Abort(world.comm, status);
    }
    // Exit handlers would tear the runtime down under library work that is still in flight.
    _Exit(status);
}

sd_group sd_world(void) {
    return world;
}

void sd_world_set(sd_group group) {
    world = group;
}

// What the ranks tell one another, timed as the `mpi` phase and counted.
#ifndef PW_BASE_TRAFFIC_H
#define PW_BASE_TRAFFIC_H

#include "interop/exchange.h"

// Between these two, device buffers travel by `transport`.
void pw_traffic_start(sd_transport transport);
void pw_traffic_stop(void);

sd_exchange *pw_traffic_new_exchange(void);

// Sums over the group, in rank order, and copies from its rank 0, for device buffers.
void pw_sum_on_device(sd_group group, double *values, size_t count);
void pw_broadcast_on_device(sd_group group, double *values, size_t count);

// The same for host memory.
void pw_sum_on_host(sd_group group, double *values, size_t count);
void pw_broadcast_on_host(sd_group group, void *data, size_t bytes);

// This rank's bytes of device buffers, and the calls that took them. Calls in a group of one count
// too, so that a run on one rank shows what more ranks would exchange.
typedef struct {
    double transposed;
    double summed;
    double broadcast;
    double calls;
} pw_traffic;

void pw_traffic_count_transpose(size_t doubles);
pw_traffic pw_traffic_so_far(void);

#endif

// Gets this rank ready to offload.
#ifndef SD_OFFLOAD_DEVICE_H
#define SD_OFFLOAD_DEVICE_H

#include <stddef.h>

// Starts shaking as the environment says. Every rank calls it, before it makes any buffer.
void sd_device_start_shaking(void);

// Deals the node's ranks over the devices that this process can see, and makes this rank's the
// default. Stops the program unless a target region really runs there. Returns the device number.
int sd_device_select(void);

// For the `num_teams` of a flat loop. By default a GPU gets too few teams to end evenly, when each
// iteration is long.
int sd_device_teams(size_t iterations);

#endif

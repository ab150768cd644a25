// All-to-all exchanges between device buffers, which run beside the program.
//
// A rank's own part stays on its device. The others take one of two ways, and arrive with the same
// bits:
//
//            start            advance            advance               finish
//   device   send, receive    poll               poll                  wait for MPI
//   staged   copy to host     wait for the copy  wait for MPI          wait for the copy
//                             send, receive      copy to the device
//
// So whatever the caller does between two of these calls overlaps one leg of the journey.
#ifndef SD_INTEROP_EXCHANGE_H
#define SD_INTEROP_EXCHANGE_H

#include "interop/platform.h"
#include "offload/messages.h"

typedef enum {
    SD_TRANSPORT_DEVICE, // MPI gets device addresses
    SD_TRANSPORT_STAGED, // MPI gets pinned host memory
    SD_TRANSPORTS,
} sd_transport;

extern const char *const sd_transport_names[SD_TRANSPORTS];

// Device addresses if the MPI library of every rank takes them. Every rank calls it.
sd_transport sd_transport_best(const sd_platform *platform);

// It carries one all-to-all at a time.
typedef struct sd_exchange sd_exchange;

sd_exchange *sd_exchange_create(sd_transport transport);
void sd_exchange_destroy(sd_exchange *exchange);

// The source must be ready. Until the finish it must not change, nor the target's parts be used.
// The ranks of a group make these three calls in the same order, for all their exchanges.
void sd_exchange_start(sd_exchange *exchange, const sd_all_to_all *plan);
void sd_exchange_advance(sd_exchange *exchange);
void sd_exchange_finish(sd_exchange *exchange); // also takes the legs that are left

#endif

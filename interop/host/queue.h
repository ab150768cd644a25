// The host back end's stream: one worker thread that runs jobs in order. It really runs beside the
// program, so a missing wait is a race here as it is on a GPU.
#ifndef SD_INTEROP_HOST_QUEUE_H
#define SD_INTEROP_HOST_QUEUE_H

#include "interop/backend.h"
#include "interop/stream.h"

// Queues `function`, which gets its own copy of the `bytes` at `arguments`.
void sd_queue_submit(sd_queue *queue, void (*function)(void *), const void *arguments,
                     size_t bytes);

#endif

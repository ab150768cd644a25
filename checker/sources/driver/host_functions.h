// A program can learn from a host function that the stream's earlier work is over.
#ifndef CK_SOURCES_DRIVER_HOST_FUNCTIONS_H
#define CK_SOURCES_DRIVER_HOST_FUNCTIONS_H

#include "checker/sources/driver/streams.h"

// Queues a function of the checker's just ahead of the program's.
void ck_host_function_precede(ck_stream *stream);

// Lets this thread's task acquire from those that have run.
void ck_host_functions_see(void);

#endif

// A program can learn from a host function that the stream's earlier work is over.
#ifndef CK_SOURCES_CUDA_HOST_FUNCTIONS_H
#define CK_SOURCES_CUDA_HOST_FUNCTIONS_H

#include "checker/sources/cuda/streams.h"

// Queues a function of the checker's just ahead of the program's.
void ck_host_function_precede(ck_stream *stream);

#endif

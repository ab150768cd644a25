// For cases that use MPI, or the offload and interop layers, and so run on both back ends.
#ifndef CASE_LAYERS_H
#define CASE_LAYERS_H

#include "interop/blas.h"
#include "interop/fft.h"
#include "interop/platform.h"
#include "offload/buffer.h"
#include "offload/ranks.h"
#include "suites/harness/case.h"
#include "suites/harness/reference.h"

// A case may define this, to ask for more than MPI_THREAD_FUNNELED.
extern const int case_thread_level;

const sd_platform *case_platform(void);

// Whether MPI says that it is GPU-aware, or the device's memory is the host's.
bool case_mpi_takes_device_addresses(void);

// Stream 0 or 1, which lasts for the whole run.
sd_stream *case_layer_stream(int which);

// Queues c = a * b on stream 0, for packed real matrices, where a is rows x inner.
void case_queue_product(int rows, int columns, int inner, double *a, double *b, double *c);

// Queues y = factor * x on `stream`, as a library call.
void case_queue_scale(sd_stream *stream, int count, double factor, double *x, double *y);

#endif

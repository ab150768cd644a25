// What each back end provides to the shared code in interop/. Not for programs.
#ifndef SD_INTEROP_BACKEND_H
#define SD_INTEROP_BACKEND_H

#include "interop/description.h"
#include "interop/matrix.h"

// The back end's own stream.
typedef struct sd_queue sd_queue;

// Selects the device, and fills in what `platform` says of it and of the libraries.
void sd_backend_open(sd_platform *platform);

sd_queue *sd_queue_create(void);
void sd_queue_destroy(sd_queue *queue);
const char *sd_queue_origin(const sd_queue *queue);
void sd_queue_call(sd_queue *queue, void (*function)(void *), void *argument);
void sd_queue_wait(sd_queue *queue);

// Queues a copy of `count` doubles from pinned memory to a device address, or the other way.
void sd_queue_copy(sd_queue *queue, double *target, const double *source, size_t count);

// Host memory for `count` doubles, which the device copies while the program goes on.
double *sd_pinned_alloc(size_t count);
void sd_pinned_free(double *memory);

// A checked, non-empty sd_gemm, with the device's addresses in its matrices.
typedef struct {
    sd_operation operation;
    int inner; // the length of each sum
    double alpha;
    double beta;
    sd_matrix a;
    sd_matrix b;
    sd_matrix c;
} sd_gemm_call;

void sd_queue_gemm(sd_queue *queue, const sd_gemm_call *call);

// The same for sd_cholesky_divide.
typedef struct {
    sd_matrix block;
    sd_matrix factor;
} sd_divide_call;

void sd_queue_divide(sd_queue *queue, const sd_divide_call *call);

#endif

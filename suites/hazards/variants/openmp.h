// What the scenarios that use OpenMP share.
#ifndef SD_VARIANTS_OPENMP_H
#define SD_VARIANTS_OPENMP_H

#include "suites/hazards/variants/api.h"
#include "suites/hazards/variants/scenario.h"

enum {
    N = 64
};

// Two non-blocking streams, each with a cuBLAS handle.
extern void *streams[2];
extern void *blas[2];

// Mapped arrays of `count` ones, and of nothing yet.
double *ones(int count);
double *unset(int count);

double *on_device(double *mapped);
int plan_on(void *stream, int size, int type);
void *blas_on(void *stream);

// Queues y = x, for mapped arrays.
void copy(void *handle, int count, double *x, double *y);

#endif

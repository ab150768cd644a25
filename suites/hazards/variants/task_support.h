// What the scenarios of tasks and threads share. They build with Clang and with GCC.
#ifndef SD_VARIANTS_TASK_SUPPORT_H
#define SD_VARIANTS_TASK_SUPPORT_H

#include "suites/hazards/variants/api.h"
#include "suites/hazards/variants/scenario.h"

enum {
    N = 64,
    PARTIES = 8,
};

// Each party has a non-blocking stream and a cuBLAS handle of its own.
extern void *streams[PARTIES];
extern void *blas[PARTIES];

// Items for `depend` clauses.
extern int x;
extern int y;

// These use one array on the device, and are over when they return.
void write_as(int party);
void read_as(int party);

// This only queues its write, with any handle.
void queue_write(void *handle);

// A step puts two threads' calls in a known order in time, and orders nothing. Its machine code is
// that of a real wait, so it is called through a pointer, which the checker doesn't follow.
void reach(int step);
extern void (*volatile await)(int step);

#endif

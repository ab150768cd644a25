// Small programs for the checker to judge. Each has a faulty and a repaired form.
//
// Comments mark what the faulty form must be told: the kind on the line of the later operation,
// after "possible" if it isn't certain, and "earlier" on the other line.
#ifndef CK_TESTS_SCENARIO_H
#define CK_TESTS_SCENARIO_H

#include "checker/tests/api.h"

#include <stdbool.h>

enum {
    N = 64
};

typedef struct scenario {
    const char *name;
    void (*run)(void);
    struct scenario *next;
} scenario;

void add_scenario(scenario *entry);

#define SCENARIO(name)                                                                             \
    static void name(void);                                                                        \
    __attribute__((constructor)) static void add_##name(void) {                                    \
        static scenario entry = {#name, name, NULL};                                               \
        add_scenario(&entry);                                                                      \
    }                                                                                              \
    static void name(void)

extern bool faulty;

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

// Built without position-independent code, so taking these addresses gives every module the
// program's stubs in place of the functions. Some builds of Python are like that.
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum {
    COUNT = 5000
};

int main(void) {
    void *(*volatile allocate)(size_t) = malloc;
    void (*volatile release)(void *) = free;
    void (*volatile leave)(int) = _exit;
    double *x = allocate(COUNT * sizeof *x);
#pragma omp target map(from : x[0 : COUNT])
    for (int i = 0; i < COUNT; i++) {
        x[i] = i;
    }
    printf("%g\n", x[COUNT - 1]);
    release(x);
    fflush(stdout);
    leave(0);
}

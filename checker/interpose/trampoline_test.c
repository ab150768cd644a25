// Calls of every shape come through a stub as they would without it. It needs only the C library,
// so that it can also be built for another processor and run in an emulator.
#include "checker/interpose/trampoline.h"

#include <complex.h>
#include <stdarg.h>
#include <stdio.h>

enum {
    STACK_WORDS = 40
};

typedef struct {
    int64_t words[20];
} large;

typedef struct {
    int64_t first;
    int64_t second;
} pair;

static void *target;
static int last_number;

void ck_stub_entered(int number, ck_registers *registers) {
    last_number = number;
    ck_invoke(target, registers, STACK_WORDS);
    char text[64];
    snprintf(text, sizeof text, "%g %g", 1.5, 2.5); // spoils the registers
}

static void *stub_for(void *function, int number) {
    target = function;
    return ck_stubs + (ptrdiff_t)number * CK_STUB_BYTES;
}

#define THROUGH(function, number) ((__typeof__(&(function)))stub_for((void *)(function), number))

static double complex rotate(float scale, double complex z) {
    return scale * I * z;
}

static pair swap(pair given) {
    return (pair){given.second, given.first};
}

static large shift(int by, large given) {
    given.words[19] += by;
    return given;
}

static double weigh(int count, ...) {
    va_list arguments;
    va_start(arguments, count);
    double sum = 0;
    for (int i = 1; i <= count; i++) {
        const int weight = va_arg(arguments, int);
        sum += i * weight * va_arg(arguments, double);
    }
    va_end(arguments);
    return sum;
}

#define FIVE_TERMS 1, 0.5, 2, 0.25, 3, 4.0, 4, 8.0, 5, 1.5

int main(void) {
    int failures = THROUGH(rotate, 0)(2, 3 + 4 * I) != -8 + 6 * I;
    const pair swapped = THROUGH(swap, 1)((pair){5, 7});
    failures += swapped.first != 7 || swapped.second != 5;
    failures += THROUGH(shift, 300)(2, (large){.words[19] = 40}).words[19] != 42;
    failures += THROUGH(weigh, CK_STUBS - 1)(20, FIVE_TERMS, FIVE_TERMS, FIVE_TERMS, FIVE_TERMS) !=
                weigh(20, FIVE_TERMS, FIVE_TERMS, FIVE_TERMS, FIVE_TERMS);
    failures += last_number != CK_STUBS - 1;
    printf("%d of 5 checks failed\n", failures);
    return failures != 0;
}

// For correct programs that print what they find. The checker must change none of it.
#ifndef CK_TESTS_UNHARMED_H
#define CK_TESTS_UNHARMED_H

#include "suites/hazards/variants/arrays.h"

#include <stdio.h>

// Gives the device a newer copy of all of it, so that the host's pages are closed. Its users then
// have the host read only what the device has not written, or what the host has written since.
__attribute__((noinline, unused)) static void close_pages(void *memory, size_t bytes, int first) {
    char *all = memory;
#pragma omp target enter data map(to : all[0 : bytes])
#pragma omp target
    for (size_t i = first; i < bytes; i++) {
        all[i]++;
    }
}

#endif

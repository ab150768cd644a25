// What a program runs on. platform.h finds that out.
#ifndef SD_INTEROP_DESCRIPTION_H
#define SD_INTEROP_DESCRIPTION_H

#include <stdbool.h>

typedef struct {
    const char *backend;  // "cuda" or "host"
    const char *compiler; // name and version
    char device[256];
    char architecture[80];
    char libraries[256]; // the FFT, BLAS and solver libraries, with their versions
    char mpi[80];
    int device_number; // OpenMP's
    int threads;       // host threads of each rank

    double device_bytes; // this rank's share of the device's free memory
    double host_bytes;   // this rank's share of the node's memory
    bool device_is_host; // whether those two are the same memory

    double address_bytes; // what `ulimit -v` and `ulimit -d` still let this process allocate
} sd_platform;

#endif

// From alone.c, or from layers.c for a case that uses MPI or the interop layer.
#ifndef CASE_RUNTIME_H
#define CASE_RUNTIME_H

#include <stdbool.h>

// Selects the device, starts shaking and fills in case_now.
void case_runtime_start(int *argc, char ***argv);
void case_runtime_stop(void);
extern const bool case_runtime_needs_device_copies;

#endif

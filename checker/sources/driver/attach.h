// The driver's view, through NVIDIA's Sanitizer API.
#ifndef CK_SOURCES_DRIVER_ATTACH_H
#define CK_SOURCES_DRIVER_ATTACH_H

// For when the driver starts, and without the lock. If it fails, the log says why.
// `between_calls` is run, without the lock, before the program's own calls of the runtime.
void ck_driver_attach(void (*between_calls)(void));

// Judges the kernels whose footprints have yet to arrive.
void ck_driver_finish(void);

#endif

// The driver's view, through NVIDIA's Sanitizer API.
#ifndef CK_SOURCES_DRIVER_ATTACH_H
#define CK_SOURCES_DRIVER_ATTACH_H

// For when the driver starts, and without the lock. If it fails, the log says why.
void ck_driver_attach(void);

// Judges the kernels whose footprints have yet to arrive.
void ck_driver_finish(void);

#endif

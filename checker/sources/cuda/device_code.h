// Finds the checker's own code for a GPU.
#ifndef CK_SOURCES_CUDA_DEVICE_CODE_H
#define CK_SOURCES_CUDA_DEVICE_CODE_H

// These call the driver, and let go of the lock.
int ck_major_capability(int device);

// A path that lasts, or NULL.
const char *ck_device_code_file(const char *name, int device);

#endif

// PyTorch's caching allocator tells its profiler of each block, whether or not that is running.
#ifndef CK_SOURCES_FRAMEWORKS_PYTORCH_H
#define CK_SOURCES_FRAMEWORKS_PYTORCH_H

#include <stdbool.h>

// By an import's name.
bool ck_pytorch_wants(const char *name);
void *ck_pytorch_replacement(void *real);

#endif

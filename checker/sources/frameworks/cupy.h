// Gives CuPy a MemoryHook, which is in cupy_hook.py, as the program imports CuPy.
#ifndef CK_SOURCES_FRAMEWORKS_CUPY_H
#define CK_SOURCES_FRAMEWORKS_CUPY_H

// The program has found `symbol` with dlsym. The caller must not have the lock.
void ck_cupy_see_lookup(const char *name, const void *symbol);

#endif

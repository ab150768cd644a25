// The addresses among a kernel's arguments.
#ifndef CK_SOURCES_CUDA_ARGUMENTS_H
#define CK_SOURCES_CUDA_ARGUMENTS_H

#include "checker/engine/memory.h"
#include "checker/process/queue.h"

typedef CK_LIST(int64_t) ck_addresses;
typedef CK_LIST(ck_range) ck_reach;

// The words that could be addresses, from a launch's last two parameters. It lets go of the lock.
ck_addresses ck_arguments_scan(void *function, void **parameters, void **extra);

// For when a module is unloaded, as its functions' handles may be used again.
void ck_arguments_forget_functions(void);

// From each address to the end of the program's block that it points into.
ck_reach ck_arguments_reach(ck_addresses addresses);

// Judges a kernel by that alone. It may also have written anywhere, through pointers in memory.
void ck_reach_emit(ck_reach reach, ck_access kernel, ck_place *place);

#endif

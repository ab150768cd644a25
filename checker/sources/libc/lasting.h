// Memory that the kernel or the C library goes on using after a call: stacks, the buffers of
// streams, and asynchronous I/O. It is exempt until it is freed.
#ifndef CK_SOURCES_LIBC_LASTING_H
#define CK_SOURCES_LIBC_LASTING_H

#include "checker/sources/libc/buffers.h"

#include <aio.h>

void ck_lasting_begin(ck_range bytes);

// A request's buffer is exempt only until the program has learnt that it is over.
void ck_lasting_begin_io(ck_libc_call *call, const struct aiocb *request, bool writes);
void ck_lasting_see_io(const struct aiocb *request);

#endif

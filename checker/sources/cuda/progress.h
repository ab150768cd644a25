// Which kernel each stream is running, for when one crashes or doesn't end. The GPU's memory can't
// be read then, so a stream writes each launch's site to the host's before it starts that launch.
#ifndef CK_SOURCES_CUDA_PROGRESS_H
#define CK_SOURCES_CUDA_PROGRESS_H

#include "checker/sources/cuda/streams.h"

typedef CK_LIST(int) ck_sites;

// For a new context, in which nothing is running yet. This and the next let go of the lock.
void ck_progress_open(ck_context *context);

// Before a launch. One that `may_overlap` the previous kernel must have nothing put between them.
void ck_progress_mark(ck_stream *stream, int site, bool may_overlap);

// After a wait that has succeeded.
void ck_progress_see_wait(const ck_wait *wait);

// The launches that may be running, to be freed.
ck_sites ck_progress_running(void);

#endif

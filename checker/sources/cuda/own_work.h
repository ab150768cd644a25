// The checker's own work on a GPU. It is legal while any thread captures a graph, and it adds no
// order that the analyses know of. All of these let go of the lock.
#ifndef CK_SOURCES_CUDA_OWN_WORK_H
#define CK_SOURCES_CUDA_OWN_WORK_H

#include "checker/sources/cuda/streams.h"

// Bracket such work. The first makes the context current, and returns what the second needs.
int ck_own_work_begin(ck_context *context);
void ck_own_work_end(int capture_mode);

// A stream that follows none of the program's. For use between those two.
void *ck_own_stream(ck_context *context);

// Likewise. It is never freed, so it can be read after CUDA has ended.
ck_pinned ck_own_pinned_memory(size_t bytes);

// The status of a crash that has ended the context's work, or 0.
int ck_context_failure(ck_context *context);

bool ck_cuda_download(void *context, void *target, int64_t source, size_t bytes);
bool ck_cuda_fill(void *context, ck_range range, uint32_t word);

// 0 if the driver doesn't tell.
int64_t ck_cuda_free_bytes(ck_context *context);

// Whether the GPU shares the CPU's page tables, as in a Grace Hopper.
bool ck_gpu_reaches_host_memory(void);

// Whether CUDA says that it doesn't know the address.
bool ck_is_unknown_to_cuda(int64_t address);

// Whether a kernel can use pinned memory at the host's own address.
bool ck_gpu_has_address(int64_t address);

// Lets the stream's work finish. The stream may be waiting for the program, so this gives up after
// a few seconds, and doesn't try again.
bool ck_stream_drain(ck_stream *stream);

#endif

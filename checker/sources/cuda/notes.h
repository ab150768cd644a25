// What is known of each node of a graph, from the call that added it.
#ifndef CK_SOURCES_CUDA_NOTES_H
#define CK_SOURCES_CUDA_NOTES_H

#include "checker/sources/cuda/streams.h"

// Each owns its bytes.
typedef CK_LIST(ck_access) ck_accesses;

typedef struct {
    int site; // 0 where nothing is known
    ck_author author;
    ck_accesses operands; // of a library call that ends with this node
} ck_note;

void ck_note_add(void *node, ck_operation *operation);
void ck_note_copy(void *original, void *clone);
void ck_note_forget(void *node);

// A copy, whose operands are to be freed.
ck_note ck_note_of(void *node);
void ck_accesses_free(ck_accesses *accesses);

// While a stream is captured, its calls only add nodes.
void ck_capture_may_begin(void);
bool ck_stream_is_capturing(ck_stream *stream);

// Puts the node that the stream has just got down to `operation`, with these operands, if any.
void ck_note_captured(ck_stream *stream, ck_operation *operation, const ck_accesses *operands);

#endif

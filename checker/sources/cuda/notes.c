#include "checker/sources/cuda/notes.h"

#include "checker/engine/index.h"
#include "checker/sources/cuda/calls.h"

typedef struct {
    uint64_t node;
    ck_note note;
} record;

static ck_index records;
static bool may_capture;

static ck_accesses copy_of(const ck_accesses *accesses) {
    ck_accesses copy = {0};
    for (int i = 0; i < accesses->count; i++) {
        ck_access access = accesses->items[i];
        access.bytes = ck_bytes_copy(access.bytes);
        CK_APPEND(copy, access);
    }
    return copy;
}

void ck_accesses_free(ck_accesses *accesses) {
    for (int i = 0; i < accesses->count; i++) {
        free((void *)accesses->items[i].bytes.items);
    }
    free(accesses->items);
    *accesses = (ck_accesses){0};
}

void ck_note_forget(void *node) {
    record *known = ck_index_find(&records, (uintptr_t)node);
    if (known != NULL) {
        ck_accesses_free(&known->note.operands);
        ck_index_remove(&records, (uintptr_t)node);
    }
}

static void keep(void *node, ck_note note) {
    ck_note_forget(node);
    ((record *)ck_index_get(&records, (uintptr_t)node, sizeof(record)))->note = note;
}

void ck_note_add(void *node, ck_operation *operation) {
    keep(node, (ck_note){ck_site_of(operation), .author = ck_author_of(operation)});
}

ck_note ck_note_of(void *node) {
    const record *known = ck_index_find(&records, (uintptr_t)node);
    ck_note note = known != NULL ? known->note : (ck_note){0};
    note.operands = copy_of(&note.operands);
    return note;
}

void ck_note_copy(void *original, void *clone) {
    keep(clone, ck_note_of(original));
}

void ck_capture_may_begin(void) {
    may_capture = true;
}

bool ck_stream_is_capturing(ck_stream *stream) {
    int status = 0;
    return may_capture && stream->handle != CK_LEGACY_STREAM &&
           CK_CUDA(cuStreamIsCapturing, stream->handle, &status) == 0 && status != 0;
}

// The next node would depend on the latest.
void ck_note_captured(ck_stream *stream, ck_operation *operation, const ck_accesses *operands) {
    int status = 0;
    void *const *nodes = NULL;
    const void *edges = NULL;
    size_t count = 0;
    if (CK_CUDA(cuStreamGetCaptureInfo_v3, stream->handle, &status, NULL, NULL, &nodes, &edges,
                &count) == 0 &&
        count == 1) {
        keep(nodes[0], (ck_note){ck_site_of(operation), ck_author_of(operation),
                                 operands != NULL ? copy_of(operands) : (ck_accesses){0}});
    }
}

// Runs the kernels of inspector.cu. All of these let go of the lock.
#ifndef CK_SOURCES_CONTENTS_INSPECTOR_H
#define CK_SOURCES_CONTENTS_INSPECTOR_H

#include "checker/sources/contents/sightings.h"
#include "checker/sources/cuda/streams.h"

typedef struct ck_inspector {
    void *context; // NULL once it has ended
    int64_t table;
    void *add_up;
    void *screen;
    volatile ck_sightings *sightings;
    int sightings_read;
    unsigned screens_queued;
    struct ck_inspector *next;
} ck_inspector;

// For a new context, in which nothing is running yet, and for one that is about to end.
void ck_inspector_open(ck_context *context);
void ck_inspector_close(void *context);

ck_inspector *ck_inspectors(void);

// NULL where there is none.
ck_inspector *ck_inspector_of(void *context);

// Waits for the result. Returns false where the GPU can't do it.
bool ck_inspector_add_up(void *context, ck_range range, bool has_pointers, ck_tally *tallies);

// These queue their work on the stream.
bool ck_inspector_screen(ck_inspector *own, void *stream, ck_screen *work, int arrays);
void ck_inspector_watch(const ck_inspector *own, const ck_stream *stream, int64_t address);

#endif

// A context's table, its ring and its collector.
#ifndef CK_SOURCES_FOOTPRINT_RECORDER_H
#define CK_SOURCES_FOOTPRINT_RECORDER_H

#include "checker/ledger/ledger.h"
#include "checker/sources/cuda/streams.h"
#include "checker/sources/footprint/table.h"

// An arena is one stream's for as long as some launch that uses it is yet to be collected.
typedef struct {
    ck_timeline stream;
    int launches;
} ck_arena_use;

typedef struct ck_recorder {
    void *context; // NULL once it has ended, or stalled
    int64_t table;
    int slot_bits;
    ck_ring *ring;
    int64_t ring_on_device;
    void *collector;
    ck_arena_use arenas[CK_ARENAS + 1];
    struct ck_recorder *next;
} ck_recorder;

// For a new context, in which nothing is running yet. Returns whether it has got one.
bool ck_recorder_make(ck_context *context, const char *collector_file);

// NULL where there is none.
ck_recorder *ck_recorder_of(void *context);

// The number of an arena for one more launch on that stream, or 0 if none is free.
unsigned ck_recorder_lend(ck_recorder *recorder, ck_timeline stream);

// Queues the collector for the launch with that number. It lets go of the lock.
bool ck_recorder_collect(const ck_recorder *recorder, unsigned number, unsigned arena,
                         ck_stream *stream);

// Hands on all records that have arrived. Returns false when a collector has given up.
bool ck_recorders_read(void (*take)(ck_record record));

void ck_recorders_each_ring(void (*visit)(const ck_ring *ring, void *argument), void *argument);

// The status of a crash in one of their contexts, or 0. It lets go of the lock.
int ck_recorders_failure(void);

#endif

// A context's table, its ring and its collector.
#ifndef CK_SOURCES_FOOTPRINT_RECORDER_H
#define CK_SOURCES_FOOTPRINT_RECORDER_H

#include "checker/sources/cuda/streams.h"
#include "checker/sources/footprint/table.h"

typedef struct ck_recorder {
    void *context; // NULL once it has ended, or stalled
    int64_t table;
    int slot_bits;
    ck_ring *ring;
    int64_t ring_on_device;
    void *collector;
    struct ck_recorder *next;
} ck_recorder;

// For a new context, in which nothing is running yet. Returns whether it has got one.
bool ck_recorder_make(ck_context *context, const char *collector_file);

// NULL where there is none.
ck_recorder *ck_recorder_of(void *context);

// Queues the collector for the launch with that number. It lets go of the lock.
bool ck_recorder_collect(const ck_recorder *recorder, unsigned number, ck_stream *stream);

// Hands on all records that have arrived. Returns false when a collector has given up.
bool ck_recorders_read(void (*take)(ck_record record));

#endif

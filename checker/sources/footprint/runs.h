// Turns the collector's records of one launch into events.
#ifndef CK_SOURCES_FOOTPRINT_RUNS_H
#define CK_SOURCES_FOOTPRINT_RUNS_H

#include "checker/engine/memory.h"
#include "checker/process/queue.h"
#include "checker/sources/footprint/table.h"

typedef CK_LIST(ck_record) ck_records;

// The footprint has one event for each mode. The records are sorted on the way.
void ck_runs_emit(ck_records records, ck_access kernel, ck_place *place);

#endif

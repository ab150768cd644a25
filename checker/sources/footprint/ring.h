// How the probe and the collector put records into the ring.
#ifndef CK_SOURCES_FOOTPRINT_RING_H
#define CK_SOURCES_FOOTPRINT_RING_H

#include "checker/ledger/ledger.h"
#include "checker/sources/footprint/table.h"

// Returns the number of the first record. Loads from the host's memory take turns, at a microsecond
// each, so the table keeps the answer.
CK_INLINE ck_word ck_reserve_records(ck_table *table, unsigned count) {
    volatile ck_ring *ring = table->ring;
    const ck_word first = __atomic_fetch_add(&table->records_reserved, count, __ATOMIC_RELAXED);
    ck_word read = CK_FRESH(table->records_known_read);
    for (int polls = 1; first + count - read > CK_RING_RECORDS && !ring->stalled; polls++) {
        read = ring->records_read;
        CK_FRESH(table->records_known_read) = read;
        if (polls == CK_STALLED) {
            ring->stalled = 1;
        }
    }
    return first;
}

CK_INLINE void ck_send_record(ck_table *table, ck_word number, ck_record record) {
    typedef ck_word halves __attribute__((ext_vector_type(2)));
    *(volatile halves *)&table->ring->records[number % CK_RING_RECORDS] =
        (halves){record.halves[0], record.halves[1]};
}

CK_INLINE ck_record ck_record_of_party(unsigned owner, ck_kernel_party party) {
    ck_record record = {};
    record.instruction.pc = party.pc;
    record.instruction.launch = owner / CK_PARTS;
    record.instruction.part = owner % CK_PARTS;
    record.instruction.block = party.block;
    record.instruction.thread = party.thread;
    record.instruction.mode = party.mode;
    record.fields.kind = CK_RECORD_INSTRUCTION;
    return record;
}

#endif

// The host's copy of one mapping, and the protection of its pages.
//
// A page is closed while some of its bytes are invalid, and otherwise read-only. Once the host
// writes to it, it is open, and has a twin: a copy from just before. Pages that can't be watched
// have a twin all the time.
#ifndef CK_SOURCES_HOST_ARRAY_H
#define CK_SOURCES_HOST_ARRAY_H

#include "checker/engine/memory.h"
#include "checker/events/event.h"
#include "checker/ledger/ledger.h"
#include "checker/sources/pages/pages.h"

typedef struct {
    int site;       // of the first write, or 0
    ck_range store; // that was seen while a footprint was due, and is yet to be judged
    char bytes[CK_PAGE];
} ck_twin;

typedef struct {
    ck_range range;
    int64_t device_start; // 0 once it is no longer mapped
    ck_range watched;     // whole pages
    int pairing;          // for a mirror, its flag among CK_PAIRED
    int changes;          // that the host has made to a mirror, between calls of CUDA

    ck_twin **twins; // one place for each page, or NULL
    CK_LIST(int64_t) written_pages;
    bool is_listed;      // among those with such pages
    bool are_twins_late; // the device has written since the unwatched pages were compared
    uint64_t compared_at;

    CK_LIST(int64_t) pointers; // that are attached, and so differ by design

    // What the device had when the mapping ended.
    char *remains;
    ck_range remains_range;

    // Since the device last wrote.
    int stops;
    int steps;
    int most_steps;
    ck_range clean; // has no byte that is a fault to read
} ck_array;

// Valid while the lock is held. The second gives the lowest, or NULL.
ck_array *ck_array_add(ck_range range, int64_t device_start);
ck_array *ck_array_in(ck_range range);

// Its pages stay closed only where a read is known to be a fault.
void ck_array_remove(ck_array *array);

// Removes a mirror, and tells the analyses.
void ck_array_unpair(ck_array *array);

// What the host may have written to their pages is then unknown.
void ck_array_drop_twins(ck_array *array);

// It takes `remains` over, and frees them if too much is kept already.
void ck_array_keep_remains(ck_array *array, char *remains, ck_range range);

// Opens the pages that have none of the runs that `first_in` finds.
void ck_array_open_but_for(const ck_array *array, ck_range (*first_in)(ck_range));

// The watched pages that have a byte of `range`.
ck_range ck_array_pages(const ck_array *array, ck_range range);

// The array's own bytes in the page at `page`.
ck_range ck_array_part(const ck_array *array, int64_t page);

// What to add to a host address, while it is mapped.
static inline int64_t ck_array_offset(const ck_array *array) {
    return array->device_start - array->range.start;
}

// NULL where the page has none. The second gives NULL if there is no room.
ck_twin *ck_twin_of(const ck_array *array, int64_t page);
ck_twin *ck_twin_add(ck_array *array, int64_t page);
void ck_twin_remove(ck_array *array, int64_t page);

static inline bool ck_array_watches(const ck_array *array, int64_t page) {
    return ck_range_has(array->watched, page);
}

static inline char *ck_in_twin(ck_twin *twin, int64_t address) {
    return twin->bytes + address % CK_PAGE;
}

static inline bool ck_array_has_lasting_twins(const ck_array *array) {
    const ck_range watched = ck_range_within(array->watched, array->range);
    return ck_range_size(array->range) - ck_range_size(watched) <= CK_MOST_UNWATCHED_BYTES;
}

// The next page from `page` on that is not watched.
static inline int64_t ck_array_unwatched_from(const ck_array *array, int64_t page) {
    return ck_array_watches(array, page) ? array->watched.end : page;
}

// The pages that are to be opened after one more stop at `address`. They grow with the stops.
ck_range ck_window_at(int64_t address, int *stops);

// A copy of the device's side of `host`, to be freed, or NULL. This lets go of the lock.
char *ck_array_download(ck_array *array, ck_range host);

// Whether the copies differ by design at `address`. `device` has the device's side of `known`.
bool ck_array_has_pointer_at(const ck_array *array, int64_t address, ck_range known,
                             const char *device);

void ck_emit_for_range(ck_event_kind kind, ck_range range, int site);

#endif

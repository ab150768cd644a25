// The shadow of validity: a state for each byte of device memory, and of the host's copies.
//
// A write makes its bytes valid, and the other copy's stale. A copy moves the state with the bytes.
// Nothing here reports; validity.h does, for reads.
#ifndef CK_ANALYSES_SHADOW_H
#define CK_ANALYSES_SHADOW_H

#include "checker/engine/bytes.h"

typedef enum {
    CK_IS_VALID,
    CK_IS_UNKNOWN, // it may be any of the others, so its value proves nothing
    CK_IS_UNSET,
    CK_IS_STALE,
} ck_validity;

// A state's flags.
enum {
    CK_DIFFERS = 1 << 0,     // from the other copy. Until that is seen, a stale byte is no fault.
    CK_PERHAPS = 1 << 1,     // its line may not have written it
    CK_TRANSFERRED = 1 << 2, // it has been downloaded, uploaded or mapped anew
    CK_MOVED = 1 << 3,       // it has been copied within a device
    CK_AMONG_VALID = 1 << 4, // by a copy that also had valid bytes
    CK_DROPPED = 1 << 5,     // by an update, which may be meant as a fresh start
};

typedef struct {
    int site; // that allocated an unset byte, or wrote the other copy of a stale one
    uint16_t validity;
    uint16_t flags;
} ck_state;

typedef struct {
    ck_range range;
    ck_state state;
} ck_shadow_run;

// The whole run of equal states around `address`.
ck_shadow_run ck_shadow_at(int64_t address);
int64_t ck_shadow_runs(void);

static inline bool ck_is_unset(ck_state state) {
    return state.validity == CK_IS_UNSET;
}

static inline bool ck_is_invalid(ck_state state) {
    return state.validity >= CK_IS_UNSET;
}

static inline bool ck_is_fault_to_read(ck_state state) {
    return state.validity == CK_IS_UNSET || (state.flags & CK_DIFFERS);
}

// The first run in `range` whose state passes the test, cut to the range. Or else an empty one.
ck_shadow_run ck_shadow_first(ck_range range, bool (*test)(ck_state));

// For memory that begins or ends.
void ck_shadow_set(ck_range range, ck_state state);

// In the rest, `offset` leads from the range to its other copy, and is 0 where there is none.

bool ck_shadow_is_all_unset(ck_range range);

// Memory has become a copy of the host's `range`, and nothing has been transferred yet.
void ck_shadow_map(ck_range range, int64_t offset);

// The host's `range` has been made as a mirror, and lacks what the device may have from `site`.
void ck_shadow_mirror(ck_range range, int site);

// What is stale there is no longer held against any other copy.
void ck_shadow_forget_stale(ck_range range);

typedef enum {
    CK_SURELY_WRITES,
    CK_MAY_WRITE_ANYTHING,
    CK_MAY_WRITE_THE_SAME, // the values are known not to have changed
} ck_writing;

// `site` may be 0.
void ck_shadow_write(ck_range range, int64_t offset, int site, ck_writing how);

// Whether a sure write of any part of the range would change nothing.
bool ck_shadow_is_written_by(ck_range range, int64_t offset, int site);

// The other copy has other values there. Unless that `was_seen`, it holds only for sure writes.
void ck_shadow_confirm(ck_range range, bool was_seen);

// A copy within a device, after its write. The two ranges may not overlap.
void ck_shadow_move(ck_range source, int64_t target);

typedef enum {
    CK_DOWNLOADS,
    CK_UPLOADS,
    CK_UPLOADS_ON_REQUEST,
    CK_UPLOADS_AFRESH, // the program means to go back to the host's values
} ck_transfer;

// From one copy of a mapping to the other.
void ck_shadow_transfer(ck_range source, int64_t offset, ck_transfer how);

#endif

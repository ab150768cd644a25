#include "checker/analyses/shadow.h"

#include "checker/engine/range_map.h"
#include "checker/ledger/ledger.h"

typedef union {
    ck_state state;
    uint64_t value;
} packed;

static const ck_state valid = {.validity = CK_IS_VALID};
static const ck_state unknown = {.validity = CK_IS_UNKNOWN};

static ck_range_map states;

ck_shadow_run ck_shadow_at(int64_t address) {
    const ck_run run = ck_range_map_at(&states, address);
    return (ck_shadow_run){run.range, (packed){.value = run.value}.state};
}

int64_t ck_shadow_runs(void) {
    return states.runs;
}

void ck_shadow_set(ck_range range, ck_state state) {
    CK_ASSERT(ck_is_invalid(state) || (state.site == 0 && state.flags == 0));
    CK_ASSERT(state.validity == CK_IS_STALE || !(state.flags & (CK_DIFFERS | CK_PERHAPS)));
    ck_range_map_set(&states, range, (packed){state}.value);
}

// Takes the first run off `rest`. Returns false once nothing is left.
static bool next_run(ck_range *rest, ck_shadow_run *run) {
    if (rest->start >= rest->end) {
        return false;
    }
    *run = ck_shadow_at(rest->start);
    run->range = ck_range_within(run->range, *rest);
    rest->start = run->range.end;
    return true;
}

ck_shadow_run ck_shadow_first(ck_range range, bool (*test)(ck_state)) {
    for (ck_shadow_run run; next_run(&range, &run);) {
        if (test(run.state)) {
            return run;
        }
    }
    return (ck_shadow_run){0};
}

void ck_shadow_map(ck_range range, int64_t offset) {
    ck_range device = ck_range_shifted(range, offset);
    for (ck_shadow_run run; next_run(&range, &run);) {
        if (!ck_is_fault_to_read(run.state)) {
            ck_shadow_set(run.range, valid);
        } else if (run.state.validity == CK_IS_STALE) {
            run.state.flags |= CK_TRANSFERRED;
            ck_shadow_set(run.range, run.state);
        }
    }
    for (ck_shadow_run run; next_run(&device, &run);) {
        if (run.state.validity == CK_IS_VALID) {
            ck_shadow_set(run.range, unknown);
        }
    }
}

static bool is_set(ck_state state) {
    return !ck_is_unset(state);
}

bool ck_shadow_is_all_unset(ck_range range) {
    return ck_shadow_first(range, is_set).range.end == 0;
}

void ck_shadow_mirror(ck_range range, int site) {
    ck_shadow_set(range, (ck_state){site, CK_IS_STALE, CK_PERHAPS});
}

void ck_shadow_forget_stale(ck_range range) {
    for (ck_shadow_run run; next_run(&range, &run);) {
        if (run.state.validity == CK_IS_STALE) {
            ck_shadow_set(run.range, valid);
        }
    }
}

// Storage that was never set says more of a fault than that it is stale too.
static void make_stale(ck_range range, int site) {
    for (ck_shadow_run run; next_run(&range, &run);) {
        if (run.state.validity != CK_IS_UNSET || (run.state.flags & CK_TRANSFERRED)) {
            ck_shadow_set(run.range, (ck_state){site, CK_IS_STALE});
        }
    }
}

// The values can show later whether there was a write, unless they might have differed anyway.
static void make_perhaps_stale(ck_range range, int site) {
    for (ck_shadow_run run; next_run(&range, &run);) {
        if (run.state.validity == CK_IS_VALID || run.state.validity == CK_IS_STALE) {
            const int writer = site != 0 ? site : run.state.site;
            ck_shadow_set(run.range, (ck_state){writer, CK_IS_STALE, CK_PERHAPS});
        }
    }
}

void ck_shadow_write(ck_range range, int64_t offset, int site, ck_writing how) {
    if (how == CK_SURELY_WRITES) {
        ck_shadow_set(range, valid);
        make_stale(offset != 0 ? ck_range_shifted(range, offset) : (ck_range){0}, site);
        return;
    }
    for (ck_shadow_run run; next_run(&range, &run);) {
        if (run.state.validity != CK_IS_VALID) {
            ck_shadow_set(run.range, unknown);
        } else if (how == CK_MAY_WRITE_ANYTHING && offset != 0) {
            make_perhaps_stale(ck_range_shifted(run.range, offset), site);
        }
    }
}

static bool is_all(ck_range range, ck_state state) {
    const ck_run run = ck_range_map_at(&states, range.start);
    return run.value == (packed){state}.value && run.range.end >= range.end;
}

bool ck_shadow_is_written_by(ck_range range, int64_t offset, int site) {
    const ck_state stale = {site, CK_IS_STALE};
    return is_all(range, valid) && (offset == 0 || is_all(ck_range_shifted(range, offset), stale));
}

void ck_shadow_confirm(ck_range range, bool was_seen) {
    for (ck_shadow_run run; next_run(&range, &run);) {
        if (run.state.validity == CK_IS_STALE && (was_seen || !(run.state.flags & CK_PERHAPS))) {
            run.state.flags |= CK_DIFFERS;
            ck_shadow_set(run.range, run.state);
        }
    }
}

static bool is_readable(ck_state state) {
    return !ck_is_fault_to_read(state);
}

static int flag_for_company(ck_range source) {
    return ck_range_size(ck_shadow_first(source, is_readable).range) > 0 ? CK_AMONG_VALID : 0;
}

void ck_shadow_move(ck_range source, int64_t target) {
    const int64_t distance = target - source.start;
    const int flags = CK_MOVED | flag_for_company(source);
    CK_ASSERT(llabs(distance) >= ck_range_size(source));
    for (ck_shadow_run run; next_run(&source, &run);) {
        if (ck_is_fault_to_read(run.state)) {
            run.state.flags |= flags;
            ck_shadow_set(ck_range_shifted(run.range, distance), run.state);
        }
    }
}

// The host's copy is often scratch space until a download, so a change of the host's that one
// overwrites is not missed by anyone.
static bool survives(ck_state state, ck_transfer how) {
    if (state.validity != CK_IS_STALE || !ck_is_fault_to_read(state)) {
        return state.validity == CK_IS_UNSET;
    }
    return how == CK_DOWNLOADS ? state.flags & (CK_TRANSFERRED | CK_MOVED)
                               : how != CK_UPLOADS_AFRESH;
}

void ck_shadow_transfer(ck_range source, int64_t offset, ck_transfer how) {
    const int flags = CK_TRANSFERRED | (how == CK_DOWNLOADS ? flag_for_company(source) : 0);
    for (ck_shadow_run run; next_run(&source, &run);) {
        ck_state arriving = valid;
        if (survives(run.state, how)) {
            const bool is_dropped = how == CK_UPLOADS_ON_REQUEST &&
                                    run.state.validity == CK_IS_STALE &&
                                    !(run.state.flags & CK_TRANSFERRED);
            arriving = run.state;
            const bool keeps_its_cause = how == CK_DOWNLOADS && run.state.validity == CK_IS_STALE;
            arriving.flags |= keeps_its_cause ? flags & ~CK_TRANSFERRED : flags;
            arriving.flags |= is_dropped ? CK_DROPPED : 0;
        }
        ck_shadow_set(ck_range_shifted(run.range, offset), arriving);
        if (arriving.validity != CK_IS_UNSET) {
            ck_shadow_set(run.range, arriving);
        }
    }
}

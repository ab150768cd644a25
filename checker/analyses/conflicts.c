#include "checker/analyses/conflicts.h"

#include "checker/analyses/benign.h"
#include "checker/analyses/flags.h"
#include "checker/analyses/races.h"
#include "checker/analyses/samples.h"
#include "checker/analyses/timelines.h"
#include "checker/engine/index.h"
#include "checker/ledger/ledger.h"

static ck_index contended_sites;

bool ck_is_contended(int site) {
    return ck_index_find(&contended_sites, site) != NULL;
}

static void note_contention(const ck_access *access) {
    if (access->flags & CK_REACH) {
        ck_index_get(&contended_sites, access->site, sizeof(uint64_t));
    }
}

static void add_part(ck_parts *parts, const ck_access *reach, const ck_access *sampled) {
    ck_access part = *reach;
    part.mode = sampled->mode;
    part.flags = (reach->flags & CK_DOUBTFUL) | (sampled->flags & (CK_OBSERVED | CK_ATOMIC_LOAD));
    part.bytes = ck_bytes_shifted(sampled->bytes, reach->shift);
    CK_APPEND(*parts, part);
}

// Appends what the access is taken to have done. Their bytes are to be freed.
static void add_parts(ck_parts *parts, const ck_access *access) {
    const bool is_reach = access->flags & CK_REACH;
    const bool was_observed = is_reach && (access->flags & CK_OBSERVED);
    if (was_observed && !(access->flags & CK_INCOMPLETE)) {
        return;
    }
    const ck_sampled sampled =
        is_reach ? ck_samples_footprint(access->key) : (ck_sampled){.varies = true};
    const ck_range buffer = ck_range_shifted(ck_bytes_range(access->bytes), -access->shift);
    for (int i = 0; i < sampled.common.count; i++) {
        if (ck_range_has(buffer, sampled.common.items[i].bytes.items[0].span.start)) {
            add_part(parts, access, &sampled.common.items[i]);
        }
    }
    if (sampled.varies && !was_observed) {
        ck_access whole = *access;
        whole.bytes = ck_bytes_copy(access->bytes);
        CK_APPEND(*parts, whole);
    }
}

static void free_parts(ck_parts *parts) {
    for (int i = 0; i < parts->count; i++) {
        // NOLINTNEXTLINE(clang-analyzer-unix.Malloc): it takes all parts for the same one.
        free((void *)parts->items[i].bytes.items);
    }
    free(parts->items);
}

static bool only_reads(const ck_access *access) {
    if (access->flags & CK_REACH) {
        const int64_t start = access->bytes.items[0].span.start - access->shift;
        return !ck_samples_may_write(access->key, start);
    }
    return access->mode == CK_READ;
}

static bool meets_every_lane(ck_range load, ck_bytes other) {
    bool meets = true;
    for (int64_t at = load.start; meets && at < load.end; at += sizeof(int)) {
        const ck_piece lane = {ck_span_of(at, sizeof(int))};
        meets = ck_bytes_meet((ck_bytes){&lane, 1}, other).overlap == CK_SHARED;
    }
    return meets;
}

// A vector's load may have no use for some of its lanes.
static bool may_be_harmless(const ck_access *load, const ck_access *other) {
    return (load->flags & CK_WIDE) && load->mode == CK_READ &&
           !meets_every_lane(ck_bytes_range(load->bytes), other->bytes);
}

static ck_meeting meeting_of(const ck_access *earlier, const ck_access *later) {
    if ((only_reads(earlier) && only_reads(later)) ||
        (earlier->mode == CK_ATOMIC && later->mode == CK_ATOMIC)) {
        return (ck_meeting){CK_APART};
    }
    ck_meeting meeting = ck_bytes_meet(earlier->bytes, later->bytes);
    if (meeting.overlap == CK_APART) {
        return meeting;
    }
    ck_flags_see_conflict(earlier, later);
    const ck_flag_use flag = ck_flags_between(earlier, later);
    if (flag == CK_HAS_POLLED) {
        meeting.overlap = CK_APART;
    } else if (flag == CK_MAY_HAVE_FLAG || may_be_harmless(later, earlier) ||
               may_be_harmless(earlier, later)) {
        meeting.overlap = CK_UNDECIDED;
    }
    return meeting;
}

// The engine's conflicts, with what stands for each earlier access.
typedef struct {
    ck_parts parts;
    CK_LIST(ck_conflict) origins; // one for each part
} candidates;

// A reach adds nothing once a part of the same launch has been met.
static void judge_against(const ck_access *later, const candidates *all) {
    CK_LIST(ck_conflict) found = {0};
    for (int i = 0; i < all->parts.count; i++) {
        ck_conflict conflict = all->origins.items[i];
        conflict.earlier = &all->parts.items[i];
        conflict.meeting = meeting_of(conflict.earlier, later);
        const bool is_settled =
            (conflict.earlier->flags & CK_REACH) && found.count > 0 &&
            found.items[found.count - 1].earlier->operation == conflict.earlier->operation;
        if (conflict.meeting.overlap == CK_APART || is_settled) {
            continue;
        }
        if (((conflict.earlier->flags | later->flags) & CK_REACH) &&
            !ck_is_benign(later, conflict)) {
            ck_give_up(CK_ROW_SUSPICION);
        }
        CK_APPEND(found, conflict);
    }
    ck_races_judge(later, (ck_conflicts){found.items, found.count});
    free(found.items);
}

void ck_conflicts_judge(const ck_access *access) {
    const ck_conflicts conflicts = ck_order_access(ck_engine(), access);
    if (conflicts.count == 0) {
        return;
    }
    ck_parts own = {0};
    if (!(access->flags & CK_OBSERVED)) {
        note_contention(access);
    }
    add_parts(&own, access);
    candidates all = {0};
    for (int i = 0; i < conflicts.count; i++) {
        const ck_access *earlier = conflicts.items[i].earlier;
        note_contention(earlier);
        if (own.count > 0) {
            add_parts(&all.parts, earlier);
        }
        while (all.origins.count < all.parts.count) {
            CK_APPEND(all.origins, conflicts.items[i]);
        }
    }
    for (int i = 0; i < own.count; i++) {
        judge_against(&own.items[i], &all);
    }
    free_parts(&own);
    free_parts(&all.parts);
    free(all.origins.items);
}

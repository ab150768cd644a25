#include "checker/analyses/races.h"

#include "checker/analyses/benign.h"
#include "checker/analyses/buffers.h"
#include "checker/analyses/findings.h"
#include "checker/analyses/timelines.h"

static bool is_plain_write(const ck_access *access) {
    const ck_piece *piece = &access->bytes.items[0];
    return access->mode == CK_WRITE && (access->flags & CK_DOUBTFUL) == 0 &&
           access->bytes.count == 1 && piece->span.dimensions == 0 && !piece->partial;
}

// Several calls may write it between them, as when a loop transforms one slice at a time.
static bool is_written_in_full(ck_range range, ck_conflicts conflicts) {
    int64_t reached = range.start;
    for (int64_t before = -1; reached != before && reached < range.end;) {
        before = reached;
        for (int i = conflicts.count - 1; i >= 0; i--) {
            const ck_conflict *conflict = &conflicts.items[i];
            if (is_plain_write(conflict->earlier) && conflict->meeting.range.start <= reached) {
                reached = ck_greatest(reached, conflict->meeting.range.end);
            }
        }
    }
    return reached >= range.end;
}

// A region that names a buffer is taken to touch some of it, so it meets writes that cover it all.
static bool is_named_and_written(const ck_access *region, ck_conflicts conflicts) {
    return (region->flags & CK_NAMED) &&
           is_written_in_full(ck_bytes_range(region->bytes), conflicts);
}

// Another thread or task that knew the earlier access to be over may have told this one, by an
// atomic, a pipe or the like. It can't have if the two calls overlapped.
static int means_of_unseen_order(const ck_access *later, ck_conflict conflict) {
    if (!conflict.is_known_elsewhere || ck_timelines_overlap(conflict.earlier, later)) {
        return 0;
    }
    const bool share_a_thread = conflict.earlier->worker == later->worker;
    return CK_UNLESS_IT_WAITED | (share_a_thread ? CK_UNLESS_MEMORY_IS_OWN : 0);
}

// A host function runs ahead of the work that was queued behind it, and any other thread of a
// library's may have been told what the program's threads know.
static bool is_beyond_judging(const ck_access *later, ck_conflict conflict) {
    const bool is_hosts = later->actor != CK_BY_STREAM && later->actor != CK_BY_CONSTRUCT;
    return (later->timeline == CK_COMMON && is_hosts) ||
           (conflict.is_known_elsewhere &&
            ck_order_thread_of(ck_engine(), later->timeline) == CK_COMMON);
}

static bool is_certain(const ck_access *later, ck_conflict conflict, bool written_in_full) {
    const ck_access *earlier = conflict.earlier;
    const ck_buffer *buffer = ck_buffer_at(conflict.meeting.range.start);
    const bool may_be_reused = buffer != NULL && (buffer->allocation.flags & CK_RECYCLED) &&
                               earlier->actor == CK_BY_DEFERRED;
    if (((earlier->flags | later->flags) & CK_DOUBTFUL) || may_be_reused) {
        return false;
    }
    if (later->mode == CK_MAY_USE) {
        return written_in_full && is_plain_write(earlier);
    }
    if (earlier->mode == CK_MAY_USE) {
        const ck_conflict mirrored = {later, conflict.meeting};
        return is_named_and_written(earlier, (ck_conflicts){&mirrored, 1});
    }
    return conflict.meeting.overlap == CK_SHARED;
}

static const char *kind_of(const ck_access *first, const ck_access *second) {
    if (first->bytes.items[0].span.start <= CK_HANDLES) {
        return "shared-handle";
    }
    if (first->flags & second->flags & CK_SCRATCH) {
        return "shared-work-area";
    }
    if (first->actor == CK_BY_DEFERRED) {
        return "nowait-unfinished";
    }
    if (first->actor == CK_BY_REQUEST) {
        return "request-unfinished";
    }
    if (first->actor != CK_BY_STREAM) {
        return second->actor == CK_BY_DEFERRED ? "nowait-unfinished" : "tasks-unordered";
    }
    return second->actor == CK_BY_STREAM ? "streams-unordered" : "missing-wait";
}

void ck_races_judge(const ck_access *access, ck_conflicts conflicts) {
    const bool written_in_full = is_named_and_written(access, conflicts);
    for (int i = 0; i < conflicts.count; i++) {
        const ck_conflict conflict = conflicts.items[i];
        if (ck_is_benign(access, conflict) || is_beyond_judging(access, conflict)) {
            continue;
        }
        // A `nowait` construct may run after a call that follows it in the program.
        const bool overtaken =
            access->actor == CK_BY_DEFERRED && access->operation < conflict.earlier->operation;
        const ck_access *first = overtaken ? access : conflict.earlier;
        const ck_access *second = overtaken ? conflict.earlier : access;
        const bool certain = is_certain(access, conflict, written_in_full);
        ck_report((ck_finding){kind_of(first, second), certain, ck_party_of(second),
                               ck_party_of(first), conflict.meeting.range,
                               .unless = certain ? means_of_unseen_order(access, conflict) : 0});
    }
}

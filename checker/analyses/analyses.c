#include "checker/analyses/analyses.h"

#include "checker/analyses/bounds.h"
#include "checker/analyses/buffers.h"
#include "checker/analyses/footprints.h"
#include "checker/analyses/history.h"
#include "checker/analyses/losses.h"
#include "checker/analyses/pairs.h"
#include "checker/analyses/races.h"
#include "checker/analyses/rules.h"
#include "checker/analyses/stale.h"
#include "checker/analyses/timelines.h"
#include "checker/analyses/unset.h"

#include <stdlib.h>

static void judge_order(const ck_access *access) {
    ck_races_judge(access, ck_order_access(ck_engine(), access));
}

static void judge_mirrored(const ck_access *access) {
    const bool is_region = (access->flags & CK_OBSERVED) && access->actor != CK_BY_STREAM;
    const ck_pair *pair = is_region ? ck_pair_on_device(ck_bytes_range(access->bytes)) : NULL;
    if (pair != NULL && pair->is_mirrored) {
        ck_access mirrored = *access;
        mirrored.bytes = ck_bytes_shifted(access->bytes, CK_MIRROR - ck_pair_offset(pair));
        judge_order(&mirrored);
        free((void *)mirrored.bytes.items);
    }
}

static void follow_values(const ck_access *access) {
    ck_history_see_access(access, ck_timelines_are_settled());
    ck_unset_see_access(access);
    ck_stale_see_access(access);
    ck_losses_see_access(access);
    if (access->flags & CK_COPIED) {
        ck_losses_see_copy(access);
    }
}

static void judge_access(const ck_access *access) {
    ck_rules_see_access(access);
    follow_values(access);
    judge_order(access);
    judge_mirrored(access);
}

static void see_possible_write(const ck_access *access) {
    ck_access write = *access;
    write.mode = CK_MAY_USE;
    if (access->flags & CK_OBSERVED) {
        ck_history_see_possible_write(&write);
        ck_unset_see_access(&write);
        ck_stale_see_access(&write);
        ck_losses_see_access(&write);
    } else {
        follow_values(&write);
    }
}

static void see_escape(ck_escape escape) {
    ck_history_escape(escape);
    const ck_buffer *buffer = ck_buffer_at(escape.address);
    if (buffer != NULL && escape.lasting != CK_FOR_KERNELS) {
        const ck_piece whole = {ck_span_of_range(buffer->allocation.range)};
        see_possible_write(&(ck_access){.flags = CK_OBSERVED, .bytes = {&whole, 1}});
    }
}

// With a host's address but not OpenMP's storage, it only ties memory that exists to the host's.
static void see_allocation(const ck_allocation *allocation) {
    if (allocation->host == 0 || (allocation->flags & CK_OPENMPS)) {
        ck_order_forget(ck_engine(), allocation->range, allocation->site);
        ck_pairs_unmap(allocation->range);
        ck_history_begin(ck_buffer_add(allocation));
    }
    if (allocation->host != 0) {
        ck_pair *pair = ck_pair_add(allocation);
        const ck_range mirror = ck_range_shifted(pair->host_range, CK_MIRROR);
        pair->is_mirrored = (allocation->flags & CK_TRANSIENT) ||
                            ck_order_pending(ck_engine(), CK_HOST, mirror).count > 0;
    }
}

static void see_free(const ck_allocation *allocation) {
    ck_pairs_unmap(allocation->range);
    if (allocation->host == 0) {
        ck_order_forget(ck_engine(), allocation->range, allocation->site);
        ck_buffer_remove(allocation->range.start);
    }
}

static void see_ending(ck_ending ending) {
    ck_buffer *buffer = ck_buffer_at(ending.address);
    if (buffer != NULL) {
        buffer->is_ending = ending.is_ending;
    }
}

static void see_reuse(ck_range host) {
    ck_order_forget(ck_engine(), host, 0);
    ck_order_forget(ck_engine(), ck_range_shifted(host, CK_MIRROR), 0);
    ck_pairs_remove(host);
}

void ck_analyse(const ck_event *event) {
    switch (event->kind) {
    case CK_ACCESS:
        judge_access(&event->access);
        break;
    case CK_FOOTPRINT:
        ck_bounds_judge(&event->access);
        ck_footprint_split(&event->access, judge_access);
        break;
    case CK_ALLOCATE:
        see_allocation(&event->allocation);
        break;
    case CK_FREE:
        see_free(&event->allocation);
        break;
    case CK_ENDING:
        see_ending(event->ending);
        break;
    case CK_ESCAPE:
        see_escape(event->escape);
        break;
    case CK_FACT:
        ck_history_see_fact(&event->fact);
        ck_rules_see_fact(&event->fact, ck_timelines_are_settled());
        break;
    case CK_DEVICE_MAY_CHANGE:
        see_possible_write(&event->access);
        break;
    case CK_LOSS_UPLOADED:
    case CK_LOSS_READ:
        ck_losses_see(event);
        break;
    case CK_UPLOAD:
        ck_losses_see(event);
        ck_stale_see(event);
        break;
    case CK_DOWNLOAD:
    case CK_HOST_CHANGE:
    case CK_HOST_MAY_CHANGE:
    case CK_HOST_READS_OTHER:
        ck_stale_see(event);
        break;
    case CK_HOST_REUSE:
        see_reuse(ck_bytes_range(event->access.bytes));
        break;
    default:
        ck_timelines_see(event);
        break;
    }
}

ck_conflicts ck_analyses_pending(void) {
    return ck_order_pending(ck_engine(), CK_HOST, CK_EVERYWHERE);
}

#include "checker/analyses/analyses.h"

#include "checker/analyses/bounds.h"
#include "checker/analyses/conflicts.h"
#include "checker/analyses/flags.h"
#include "checker/analyses/footprints.h"
#include "checker/analyses/held_findings.h"
#include "checker/analyses/history.h"
#include "checker/analyses/inside.h"
#include "checker/analyses/mappings.h"
#include "checker/analyses/rules.h"
#include "checker/analyses/samples.h"
#include "checker/analyses/timelines.h"
#include "checker/analyses/validity.h"
#include "checker/analyses/waste.h"
#include "offload/random.h"

#include <string.h>

static uint64_t launches;

static void judge_shifted(const ck_access *access, int64_t shift,
                          void (*judge)(const ck_access *)) {
    const ck_bytes bytes = ck_bytes_shifted(access->bytes, shift);
    ck_access shifted = *access;
    shifted.shift += shift;
    shifted.bytes = bytes;
    judge(&shifted);
    free((void *)bytes.items);
}

static void judge_order(const ck_access *access) {
    ck_conflicts_judge(access);
    const bool is_region =
        (access->flags & (CK_OBSERVED | CK_REACH)) && access->actor != CK_BY_STREAM;
    const ck_mapped_array *array =
        is_region ? ck_mapped_on_device(ck_bytes_range(access->bytes)) : NULL;
    if (array != NULL && array->is_mirrored) {
        judge_shifted(access, CK_MIRROR - ck_mapped_offset(array), ck_conflicts_judge);
    }
}

// An observed launch's footprint has told of its values.
static bool tells_of_values(const ck_access *access) {
    const int64_t start = access->bytes.items[0].span.start - access->shift;
    return !(access->flags & CK_REACH) ||
           (!(access->flags & CK_OBSERVED) && ck_samples_may_write(access->key, start));
}

// The race comes first, as it may be the cause of what else is wrong.
static void judge_at_home(const ck_access *access) {
    judge_order(access);
    if (tells_of_values(access)) {
        ck_history_see_access(access);
        ck_validity_see_access(access);
        ck_waste_see_access(access);
    }
}

static void judge_access(const ck_access *access) {
    ck_rules_see_access(access);
    ck_buffer *buffer = ck_buffer_at(access->bytes.items[0].span.start);
    if (buffer != NULL && (access->mode == CK_WRITE || access->mode == CK_ATOMIC)) {
        buffer->writers |= 1ULL << sd_random_bits(0, access->site) % 64;
    }
    if (buffer != NULL && buffer->allocation.alias_of != 0) {
        judge_shifted(access, buffer->allocation.alias_of - buffer->allocation.range.start,
                      judge_at_home);
    } else {
        judge_at_home(access);
    }
}

static void judge_part_of_footprint(const ck_access *part) {
    const ck_buffer *buffer = ck_buffer_at(part->bytes.items[0].span.start);
    ck_flags_see_part(part, buffer);
    if (part->key != 0) {
        ck_samples_add_part(part, buffer->allocation.range.start);
    }
    judge_access(part);
}

// A kernel may go anywhere in a buffer from the address that it was given.
static void judge_reach(const ck_access *reach) {
    ck_buffer *buffer = ck_buffer_at(reach->bytes.items[0].span.start);
    if (buffer == NULL || buffer->is_ending || buffer->reached_by == launches) {
        return;
    }
    buffer->reached_by = launches;
    const ck_piece whole = {ck_span_of_range(buffer->allocation.range)};
    ck_access widened = *reach;
    widened.bytes = (ck_bytes){&whole, 1};
    judge_access(&widened);
}

static void escape(ck_buffer *buffer, ck_writing how) {
    const ck_piece whole = {ck_span_of_range(buffer->allocation.range)};
    const ck_access use = {.mode = CK_MAY_USE, .bytes = {&whole, 1}};
    ck_history_see_access(&use);
    ck_validity_write(&use, how);
    ck_waste_see_use(buffer->allocation.range);
}

static void see_escape(ck_escape unseen) {
    ck_buffer *buffer = ck_buffer_at(unseen.address);
    if (buffer != NULL) {
        buffer->is_exposed |= unseen.lasting;
        escape(buffer, CK_MAY_WRITE_ANYTHING);
    }
    ck_range rest = unseen.address == 0 ? CK_EVERYWHERE : (ck_range){0};
    while ((buffer = ck_buffer_first_in(rest)) != NULL) {
        rest.start = buffer->allocation.range.end;
        escape(buffer, CK_MAY_WRITE_THE_SAME);
    }
}

static void forget_accesses(const ck_allocation *allocation) {
    if (!(allocation->flags & CK_IN_POOL)) {
        ck_order_forget(ck_engine(), allocation->range, allocation->site);
    }
}

// With a host's address but not OpenMP's storage, it only ties memory that exists to the host's.
static void see_allocation(const ck_allocation *allocation) {
    if (allocation->host == 0 || (allocation->flags & CK_OPENMPS)) {
        forget_accesses(allocation);
        ck_mapped_end(allocation->range);
        ck_buffer_add(allocation);
        ck_waste_see_allocation(allocation);
    }
    if (allocation->flags & CK_PAIRED) {
        ck_validity_see_mirror(ck_mapped_add(allocation));
    } else if (allocation->host != 0) {
        ck_mapped_array *array = ck_mapped_add(allocation);
        const ck_range mirror = ck_range_shifted(array->host, CK_MIRROR);
        array->is_mirrored = (allocation->flags & CK_TRANSIENT) ||
                             ck_order_pending(ck_engine(), CK_HOST, mirror).count > 0;
        ck_shadow_map(array->host, ck_mapped_offset(array));
    }
}

static void see_free(const ck_allocation *allocation) {
    ck_mapped_end(allocation->range);
    const ck_buffer *buffer = ck_buffer_at(allocation->range.start);
    if (allocation->host == 0 && buffer != NULL) {
        ck_waste_see_free(&buffer->allocation);
    }
    if (allocation->host == 0) {
        forget_accesses(allocation);
        ck_buffer_remove(allocation->range.start, allocation->freed_by);
    }
}

static void see_name(const ck_allocation *named) {
    ck_buffer *buffer = ck_buffer_at(named->range.start);
    if (buffer != NULL) {
        memcpy(buffer->allocation.name, named->name, sizeof named->name);
    }
}

static void see_ending(ck_ending ending) {
    ck_buffer *buffer = ck_buffer_at(ending.address);
    if (buffer != NULL) {
        buffer->is_ending = ending.is_ending;
    }
}

static void see_reuse(ck_range host, int kept_site) {
    ck_order_forget(ck_engine(), host, kept_site);
    for (int64_t plane = CK_MIRROR; plane <= CK_EXPECTED; plane += CK_MIRROR) {
        ck_order_forget(ck_engine(), ck_range_shifted(host, plane), 0);
    }
    ck_mapped_remove(host);
    ck_shadow_set(host, (ck_state){0});
}

static void see_values(const ck_event *event) {
    if (event->kind == CK_MAY_CHANGE || event->kind == CK_MAY_REWRITE) {
        ck_history_see_possible_write(&event->access);
        ck_waste_see_use(ck_bytes_range(event->access.bytes));
    }
    ck_validity_see(event);
}

static void see_order(const ck_event *event) {
    ck_timelines_see(event);
    if (event->kind == CK_BEGIN || event->kind == CK_END) {
        ck_held_findings_see(event);
    }
}

static void see_fact(const ck_fact *fact) {
    if (fact->what == CK_COPY_BEGINS) {
        ck_waste_see_copy(fact);
    } else {
        ck_history_see_fact(fact);
        ck_rules_see_fact(fact, ck_timelines_are_settled());
    }
}

void ck_analyse(const ck_event *event) {
    switch (event->kind) {
    case CK_ACCESS:
        (event->access.flags & CK_REACH ? judge_reach : judge_access)(&event->access);
        break;
    case CK_FOOTPRINT:
        ck_bounds_judge(&event->access);
        ck_footprint_split(&event->access, judge_part_of_footprint);
        break;
    case CK_LAUNCH:
        launches++;
        ck_samples_see_launch(&event->access);
        break;
    case CK_ALLOCATE:
        see_allocation(&event->allocation);
        break;
    case CK_FREE:
        see_free(&event->allocation);
        break;
    case CK_NAME:
        see_name(&event->allocation);
        break;
    case CK_ENDING:
        see_ending(event->ending);
        break;
    case CK_ESCAPE:
        see_escape(event->escape);
        break;
    case CK_FACT:
        see_fact(&event->fact);
        break;
    case CK_FAULT_INSIDE:
        ck_inside_see(&event->inside);
        break;
    case CK_HOST_REUSE:
        see_reuse(ck_bytes_range(event->access.bytes), event->access.site);
        break;
    default:
        (ck_event_has_bytes(event) ? see_values : see_order)(event);
        break;
    }
}

ck_conflicts ck_analyses_pending(void) {
    return ck_order_pending(ck_engine(), CK_HOST, CK_EVERYWHERE);
}

void ck_analyses_finish(void) {
    ck_waste_finish();
    ck_held_findings_finish();
    ck_findings_finish();
}

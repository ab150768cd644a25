#include "checker/sources/openmp/presence.h"

#include "checker/policy/policy.h"
#include "checker/sources/host/guards.h"
#include "checker/sources/pages/extents.h"

static ck_access access_of(ck_item item, ck_mode mode, int flags) {
    return ck_access_by(item.operation, ck_task_now().timeline, mode, flags);
}

bool ck_may_meet_construct(ck_range host) {
    const ck_task task = ck_task_now();
    return task.site != 0 || ck_guards_expect_construct(task.timeline, host);
}

static void emit_presence(ck_item item, ck_mode mode, int flags, ck_range host) {
    if (!item.operation->is_openacc && ck_may_meet_construct(host)) {
        ck_emit_access(access_of(item, mode, flags),
                       ck_span_of_range(ck_range_shifted(host, CK_PRESENCE)));
    }
}

void ck_presence_change(ck_item item, ck_range host, int flags) {
    if (ck_range_size(ck_watchable_around(host)) > 0) {
        emit_presence(item, CK_WRITE, CK_COUNTED | flags, host);
    }
}

static void emit_use(ck_item item, int flags) {
    const ck_range first_byte = {item.host.start, item.host.start + 1};
    emit_presence(item, CK_MAY_USE, CK_NAMED | flags, first_byte);
}

// The runtime ends the program if it finds a part of the item mapped, so this can't wait for it.
void ck_item_announce(ck_item item) {
    const ck_mapping *mapping =
        ck_mapping_within(item.device, item.host.start, ck_range_size(item.host));
    const bool is_present = mapping != NULL && mapping->host.start <= item.host.start &&
                            mapping->host.end >= item.host.end;
    const bool outlasts_its_task = !item.is_of_region && ck_task_now().site != 0;
    const bool meets_a_regions =
        mapping != NULL && mapping->regions > 0 && mapping->regions == mapping->references;
    if (!is_present && (outlasts_its_task || meets_a_regions)) {
        ck_presence_change(item, item.host, CK_ALLOCATES);
    } else {
        emit_use(item, CK_COUNTED);
    }
    if (!is_present && meets_a_regions) {
        ck_policy_catch_up();
    }
}

void ck_item_need(ck_item item) {
    emit_use(item, 0);
}

void ck_presence_mark_ends(ck_item item) {
    const ck_extent *extent = ck_extent_at(item.host.start);
    const int64_t ends[] = {item.host.start, item.host.end};
    for (int i = 0; extent != NULL && i < 2; i++) {
        if (ends[i] > extent->range.start && ends[i] < extent->range.end) {
            emit_presence(item, CK_MAY_USE, CK_NAMED, (ck_range){ends[i] - 1, ends[i] + 1});
        }
    }
}

void ck_presence_end_in_mirror(ck_item item, const ck_mapping *mapping, int flags) {
    if (!item.operation->is_openacc && ck_range_size(ck_watchable_around(mapping->host)) > 0) {
        ck_emit_access(access_of(item, CK_WRITE, CK_FREES | flags),
                       ck_span_of_range(ck_range_shifted(mapping->host, CK_MIRROR)));
    }
}

#include "checker/analyses/buffers.h"

#include "checker/analyses/shadow.h"
#include "checker/engine/ranges.h"

typedef struct {
    ck_range range;
    int64_t owner;
} margin;

static ck_ranges buffers;
static ck_ranges margins;

static void remove_margins(ck_range range) {
    for (margin *found = NULL; (found = ck_ranges_first_in(&margins, range)) != NULL;) {
        ck_ranges_remove(&margins, found);
    }
}

static ck_range margin_of(const ck_allocation *allocation) {
    return (ck_range){allocation->range.end, allocation->range.end + allocation->margin};
}

static void remove_buffer(ck_buffer *buffer) {
    remove_margins(margin_of(&buffer->allocation));
    ck_shadow_set(buffer->allocation.range, (ck_state){0});
    ck_ranges_remove(&buffers, buffer);
}

ck_buffer *ck_buffer_add(const ck_allocation *allocation) {
    for (ck_buffer *old = NULL; (old = ck_buffer_first_in(allocation->range)) != NULL;) {
        remove_buffer(old);
    }
    remove_margins(allocation->range);
    if (allocation->margin > 0) {
        margin *added = ck_ranges_add(&margins, margin_of(allocation), sizeof *added);
        added->owner = allocation->range.start;
    }
    ck_buffer *buffer = ck_ranges_add(&buffers, allocation->range, sizeof *buffer);
    buffer->allocation = *allocation;
    const ck_state unset = {allocation->site, CK_IS_UNSET};
    ck_shadow_set(allocation->range, allocation->flags & CK_UNSET ? unset : (ck_state){0});
    return buffer;
}

void ck_buffer_remove(int64_t address) {
    ck_buffer *buffer = ck_buffer_at(address);
    if (buffer != NULL) {
        remove_buffer(buffer);
    }
}

const ck_allocation *ck_buffer_with_margin_in(ck_range range) {
    const margin *found = ck_ranges_first_in(&margins, range);
    const ck_buffer *owner = found != NULL ? ck_buffer_at(found->owner) : NULL;
    return owner != NULL ? &owner->allocation : NULL;
}

ck_buffer *ck_buffer_at(int64_t address) {
    return ck_ranges_at(&buffers, address);
}

ck_buffer *ck_buffer_first_in(ck_range range) {
    return ck_ranges_first_in(&buffers, range);
}

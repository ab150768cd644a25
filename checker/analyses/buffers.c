#include "checker/analyses/buffers.h"

#include "checker/analyses/shadow.h"
#include "checker/engine/ranges.h"
#include "checker/ledger/ledger.h"

typedef struct {
    ck_range range;
    int64_t owner;
} margin;

typedef struct {
    ck_allocation allocation;
    int site;
} freed_buffer;

static freed_buffer freed[CK_FREED_BUFFERS_KEPT];
static int64_t frees;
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

// A pool may hand out a part of what was a margin.
static void end_margin_at(int64_t address) {
    margin *found = ck_ranges_at(&margins, address);
    ck_buffer *owner = found != NULL ? ck_buffer_at(found->owner) : NULL;
    if (owner != NULL && found->range.start < address) {
        found->range.end = address;
        owner->allocation.margin = ck_range_size(found->range);
    }
}

ck_buffer *ck_buffer_add(const ck_allocation *allocation) {
    for (ck_buffer *old = NULL; (old = ck_buffer_first_in(allocation->range)) != NULL;) {
        remove_buffer(old);
    }
    if (allocation->flags & CK_IN_POOL) {
        end_margin_at(allocation->range.start);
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

void ck_buffer_remove(int64_t address, int freed_by) {
    ck_buffer *buffer = ck_buffer_at(address);
    if (buffer != NULL) {
        freed[frees++ % CK_FREED_BUFFERS_KEPT] = (freed_buffer){buffer->allocation, freed_by};
        remove_buffer(buffer);
    }
}

static uint64_t distance(ck_range range, int64_t address) {
    if (address < range.start) {
        return (uint64_t)range.start - (uint64_t)address;
    }
    return address < range.end ? 0 : address - range.end + 1;
}

ck_nearest_buffer ck_buffer_nearest(int64_t address) {
    const int64_t kept = ck_buffer_at(address) == NULL ? ck_least(frees, CK_FREED_BUFFERS_KEPT) : 0;
    for (int64_t age = 1; age <= kept; age++) {
        const freed_buffer *old = &freed[(frees - age) % CK_FREED_BUFFERS_KEPT];
        if (ck_range_has(old->allocation.range, address)) {
            return (ck_nearest_buffer){&old->allocation, true, old->site};
        }
    }
    const ck_allocation *best = NULL;
    ck_range rest = CK_EVERYWHERE;
    for (const ck_buffer *buffer = NULL; (buffer = ck_buffer_first_in(rest)) != NULL;) {
        const ck_range range = buffer->allocation.range;
        if (best == NULL || distance(range, address) < distance(best->range, address)) {
            best = &buffer->allocation;
        }
        rest.start = range.end;
    }
    return (ck_nearest_buffer){best};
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

#include "checker/analyses/buffers.h"

#include "checker/engine/ranges.h"

static ck_ranges buffers;

ck_buffer *ck_buffer_add(const ck_allocation *allocation) {
    ck_buffer *buffer = ck_ranges_add(&buffers, allocation->range, sizeof *buffer);
    buffer->allocation = *allocation;
    return buffer;
}

void ck_buffer_remove(int64_t address) {
    ck_buffer *buffer = ck_buffer_at(address);
    if (buffer != NULL) {
        ck_ranges_remove(&buffers, buffer);
    }
}

ck_buffer *ck_buffer_at(int64_t address) {
    return ck_ranges_at(&buffers, address);
}

ck_buffer *ck_buffer_first_in(ck_range range) {
    return ck_ranges_first_in(&buffers, range);
}

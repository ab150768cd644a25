#include "checker/core/buffers.h"

#include <search.h>

static void *buffers;
static void *mappings[CK_MOST_DEVICES];
static uint64_t unseen_work;

// Both kinds of record start with their range. Ranges that overlap count as equal.
static int compare_ranges(const void *left, const void *right) {
    const ck_range *a = left;
    const ck_range *b = right;
    return (a->start >= b->end) - (a->end <= b->start);
}

static void *find(void *const *tree, int64_t start, int64_t bytes) {
    if (start <= 0 || start > INT64_MAX - bytes) {
        return NULL;
    }
    const ck_range wanted = {start, start + bytes};
    void **node = (void **)tfind(&wanted, tree, compare_ranges);
    return node == NULL ? NULL : *node;
}

ck_buffer *ck_buffer_add(int64_t start, int64_t bytes, int device, int site) {
    for (ck_buffer *stale = NULL; (stale = find(&buffers, start, bytes)) != NULL;) {
        ck_buffer_remove(stale);
    }
    ck_buffer *buffer = CK_NEW(ck_buffer);
    *buffer = (ck_buffer){{start, start + bytes}, device, site, .unseen_work = unseen_work};
    ck_allocated(tsearch(buffer, &buffers, compare_ranges));
    return buffer;
}

ck_mapping *ck_mapping_add(int device, int64_t host, int64_t bytes, int64_t device_start) {
    for (ck_mapping *stale = NULL; (stale = find(&mappings[device], host, bytes)) != NULL;) {
        ck_mapping_remove(device, stale);
    }
    ck_mapping *mapping = CK_NEW(ck_mapping);
    *mapping = (ck_mapping){.host = {host, host + bytes}, .device_start = device_start};
    ck_allocated(tsearch(mapping, &mappings[device], compare_ranges));
    return mapping;
}

ck_buffer *ck_buffer_at(int64_t address) {
    return find(&buffers, address, 1);
}

ck_mapping *ck_mapping_at(int device, int64_t host) {
    return find(&mappings[device], host, 1);
}

ck_mapping *ck_mapping_within(int device, int64_t host, int64_t bytes) {
    return find(&mappings[device], host, bytes > 0 ? bytes : 1);
}

ck_mapping *ck_mapping_on_any_device(int64_t host) {
    ck_mapping *mapping = NULL;
    for (int device = 0; mapping == NULL && device < CK_MOST_DEVICES; device++) {
        mapping = ck_mapping_at(device, host);
    }
    return mapping;
}

void ck_buffer_remove(ck_buffer *buffer) {
    tdelete(buffer, &buffers, compare_ranges);
    free(buffer);
}

void ck_mapping_remove(int device, ck_mapping *mapping) {
    tdelete(mapping, &mappings[device], compare_ranges);
    free(mapping->attached.items);
    free(mapping);
}

ck_span ck_span_of_range(ck_range range) {
    return ck_span_of(range.start, range.end - range.start);
}

void ck_note_unseen_work(void) {
    unseen_work++;
}

uint64_t ck_unseen_work(void) {
    return unseen_work;
}

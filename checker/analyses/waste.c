#include "checker/analyses/waste.h"

#include "checker/analyses/buffers.h"
#include "checker/engine/memory.h"
#include "checker/engine/range_map.h"

#include <string.h>

typedef struct {
    int site;
    char name[sizeof((ck_allocation){0}.name)];
    int64_t bytes;
    int64_t bytes_left; // that nothing has overwritten or read
    bool is_read;
} upload;

static ck_waste_reader report;
static ck_range_map unread;    // an upload for each of its bytes that are left
static ck_range_map unchanged; // since they were copied, either way

// The same for the storage of mappings that have ended, by the host's addresses. One that is made
// again is judged as if it had lasted.
static ck_range_map ended_unchanged;

static ck_range own_write; // of the upload that was told of last

void ck_waste_goes_to(ck_waste_reader reader) {
    report = reader;
}

static void settle_uploads(ck_range range, bool is_read) {
    for (int64_t at = range.start; unread.runs > 0 && at < range.end;) {
        const ck_run run = ck_range_map_at(&unread, at);
        const ck_range part = ck_range_within(run.range, range);
        upload *own = (upload *)(uintptr_t)run.value; // NOLINT(performance-no-int-to-ptr)
        at = part.end;
        if (own == NULL) {
            continue;
        }
        ck_range_map_set(&unread, part, 0);
        own->is_read |= is_read;
        own->bytes_left -= ck_range_size(part);
        if (own->bytes_left == 0 && !own->is_read) {
            report(CK_UNREAD_UPLOAD, own->site, own->name, own->bytes);
        }
        free(own->bytes_left == 0 ? own : NULL);
    }
}

static bool is_all_set(const ck_range_map *map, ck_range range) {
    const ck_run run = ck_range_map_at(map, range.start);
    return run.value != 0 && run.range.end >= range.end;
}

void ck_waste_see_copy(const ck_fact *copy) {
    const ck_range range = {copy->address, copy->address + copy->number};
    const ck_buffer *buffer = ck_buffer_at(range.start);
    if (report == NULL || buffer == NULL) {
        return;
    }
    const bool uploads = copy->mode == CK_WRITE;
    const bool is_needless = !copy->doubtful && is_all_set(&unchanged, range);
    if (is_needless) {
        report(uploads ? CK_NEEDLESS_UPLOAD : CK_NEEDLESS_DOWNLOAD, copy->site,
               buffer->allocation.name, copy->number);
    }
    ck_range_map_set(&unchanged, range, true);
    own_write = uploads ? range : (ck_range){0};
    if (uploads && !is_needless) {
        settle_uploads(range, false);
        upload *made = CK_NEW(upload);
        *made = (upload){copy->site, "", copy->number, copy->number};
        memcpy(made->name, buffer->allocation.name, sizeof made->name);
        ck_range_map_set(&unread, range, (uintptr_t)made);
    }
}

// The driver tells of an OpenMP runtime's copies too, before the construct does.
static bool is_a_copys_own_write(const ck_access *access) {
    const bool is_told = ck_bytes_range(access->bytes).start == own_write.start;
    own_write = is_told ? (ck_range){0} : own_write;
    return is_told || (access->flags & CK_TRANSFER);
}

void ck_waste_see_access(const ck_access *access) {
    if (report == NULL || (access->flags & (CK_FREES | CK_ALLOCATES)) ||
        (access->mode == CK_WRITE && is_a_copys_own_write(access))) {
        return;
    }
    const bool reads = access->mode != CK_WRITE || (access->flags & CK_ALSO_READS);
    for (int i = 0; i < access->bytes.count; i++) {
        const ck_piece *piece = &access->bytes.items[i];
        const ck_range hull = ck_range_of_span(&piece->span);
        if (access->mode != CK_READ) {
            ck_range_map_set(&unchanged, hull, false);
        }
        if (reads || (!piece->partial && piece->span.dimensions == 0)) {
            settle_uploads(hull, reads);
        }
    }
}

void ck_waste_see_use(ck_range range) {
    if (report != NULL) {
        settle_uploads(range, true);
        ck_range_map_set(&unchanged, range, false);
    }
}

static ck_range on_host(const ck_allocation *mapping) {
    return ck_range_shifted(mapping->range, mapping->host - mapping->range.start);
}

void ck_waste_see_allocation(const ck_allocation *allocation) {
    if (report != NULL) {
        ck_waste_see_use(allocation->range);
        const bool goes_on =
            allocation->host != 0 && is_all_set(&ended_unchanged, on_host(allocation));
        ck_range_map_set(&unchanged, allocation->range, goes_on);
    }
}

void ck_waste_see_free(const ck_allocation *allocation) {
    if (report == NULL) {
        return;
    }
    settle_uploads(allocation->range, false);
    if (allocation->host != 0) {
        ck_range_map_set(&ended_unchanged, on_host(allocation),
                         is_all_set(&unchanged, allocation->range));
    }
    ck_range_map_set(&unchanged, allocation->range, false);
}

void ck_waste_finish(void) {
    settle_uploads(CK_EVERYWHERE, false);
}

#include "checker/analyses/validity.h"

#include "checker/analyses/buffers.h"
#include "checker/analyses/invalid_reads.h"
#include "checker/analyses/mappings.h"
#include "checker/ledger/ledger.h"

#include <stddef.h>

// A stretch of addresses that all have their other copy at one offset, or have none.
typedef struct {
    ck_range range;
    int64_t offset;
    ck_mapped_array *array;
    bool is_on_device;
} side;

static void (*tell)(ck_range host);

void ck_validity_tell(void (*listener)(ck_range host)) {
    tell = listener;
}

static side first_side_in(ck_range range) {
    ck_mapped_array *on_device = ck_mapped_on_device(range);
    ck_mapped_array *array = on_device != NULL ? on_device : ck_mapped_on_host(range);
    side first = {range};
    if (on_device != NULL) {
        first = (side){array->allocation.range, -ck_mapped_offset(array), array, true};
    } else if (array != NULL) {
        first = (side){array->host, array->is_mapped ? ck_mapped_offset(array) : 0, array};
    }
    if (first.range.start > range.start) {
        return (side){{range.start, first.range.start}};
    }
    first.range = ck_range_within(first.range, range);
    return first;
}

// Following a pattern run by run has a budget. Past it, only a piece's first run is sure, and all
// that lies between its ends may be written.
static void write_piece(const ck_piece *piece, side at, int site, ck_writing how, int64_t *budget) {
    const ck_range hull = ck_range_within(ck_range_of_span(&piece->span), at.range);
    if (ck_range_size(hull) == 0 ||
        (how == CK_SURELY_WRITES && ck_shadow_is_written_by(hull, at.offset, site))) {
        return;
    }
    int64_t runs = piece->partial ? 0 : ck_span_runs(&piece->span);
    const bool is_too_fine = runs > 1 && (runs > *budget || ck_shadow_runs() > CK_MOST_SHADOW_RUNS);
    if (is_too_fine || piece->partial) {
        ck_shadow_write(hull, at.offset, site,
                        how == CK_SURELY_WRITES ? CK_MAY_WRITE_ANYTHING : how);
        runs = ck_least(runs, 1);
    }
    *budget -= runs;
    for (int64_t run = 0; run < runs; run++) {
        const int64_t start = ck_span_run_start(&piece->span, run);
        const ck_range bytes = {start, start + piece->span.width};
        ck_shadow_write(ck_range_within(bytes, at.range), at.offset, site, how);
    }
}

static void tell_if_invalid(ck_range host) {
    const int64_t start = ck_shadow_first(host, ck_is_invalid).range.start;
    if (tell != NULL && start != 0) {
        tell((ck_range){start, host.end});
    }
}

void ck_validity_write(const ck_access *access, ck_writing how) {
    int64_t budget = CK_MOST_RUNS_OF_A_WRITE;
    for (ck_range rest = ck_bytes_range(access->bytes); rest.start < rest.end;) {
        const side at = first_side_in(rest);
        rest.start = at.range.end;
        for (int i = 0; i < access->bytes.count; i++) {
            write_piece(&access->bytes.items[i], at, access->site, how, &budget);
        }
        if (at.array == NULL || how == CK_MAY_WRITE_THE_SAME) {
            continue;
        }
        if (access->site != 0) {
            *(at.is_on_device ? &at.array->download : &at.array->upload) = CK_NO_COPY;
        }
        if (at.is_on_device) {
            tell_if_invalid(ck_range_shifted(at.range, at.offset));
        }
    }
}

void ck_validity_see_mirror(const ck_mapped_array *array) {
    const ck_buffer *buffer = ck_buffer_at(array->allocation.range.start);
    ck_shadow_set(array->host, (ck_state){0});
    if (buffer != NULL && ck_pairing_of(array) == CK_PAIRED_BY_NAME &&
        !ck_shadow_is_all_unset(array->allocation.range)) {
        ck_shadow_mirror(array->host, buffer->allocation.site);
        tell_if_invalid(array->host);
    }
}

// A copy's read comes just before its write.
static void follow_copy(const ck_access *access) {
    static uint64_t operation;
    static ck_span source;
    const ck_span *target = &access->bytes.items[0].span;
    if (access->mode == CK_READ) {
        operation = access->flags & CK_DOUBTFUL ? 0 : access->operation;
        source = *target;
        return;
    }
    const int64_t runs = ck_span_runs(&source);
    const ck_range hull = ck_range_of_span(&source);
    if (access->operation == operation && ck_pairing_of(ck_mapped_on_device(hull)) != 0) {
        ck_shadow_forget_stale(hull); // which would lose its tie to the mirror
    }
    const bool is_followed = access->operation == operation && source.width == target->width &&
                             runs == ck_span_runs(target) && runs <= CK_MOST_RUNS_OF_A_WRITE &&
                             ck_span_overlap(&source, target) == CK_APART &&
                             ck_shadow_first(hull, ck_is_fault_to_read).range.end != 0;
    for (int64_t run = 0; is_followed && run < runs; run++) {
        const int64_t start = ck_span_run_start(&source, run);
        ck_shadow_move((ck_range){start, start + source.width}, ck_span_run_start(target, run));
    }
    operation = 0;
}

void ck_validity_see_access(const ck_access *access) {
    const ck_buffer *buffer = ck_buffer_at(access->bytes.items[0].span.start);
    if (buffer == NULL || (access->flags & (CK_TRANSFER | CK_ALLOCATES | CK_FREES))) {
        return;
    }
    const bool takes_values = access->flags & (CK_INCOMING | CK_NEEDS_VALUES);
    if (takes_values && !(access->flags & CK_DOUBTFUL) && !buffer->is_exposed) {
        ck_invalid_reads_judge(access, buffer);
    }
    if (access->mode != CK_READ) {
        ck_validity_write(access,
                          access->mode == CK_MAY_USE ? CK_MAY_WRITE_ANYTHING : CK_SURELY_WRITES);
    }
    if ((access->flags & CK_COPIED) && !buffer->is_exposed) {
        follow_copy(access);
    }
}

static ck_transfer kind_of_upload(int flags) {
    if (flags & CK_AFRESH) {
        return CK_UPLOADS_AFRESH;
    }
    return flags & CK_DELIBERATE ? CK_UPLOADS_ON_REQUEST : CK_UPLOADS;
}

static void see_transfer(const ck_access *copy, bool uploads) {
    const ck_range device = ck_bytes_range(copy->bytes);
    ck_mapped_array *array = ck_mapped_on_device(device);
    const bool is_skipped = copy->flags & CK_SKIPPED;
    if (array != NULL) {
        *(uploads ? &array->upload : &array->download) =
            is_skipped ? CK_COPY_SKIPPED : CK_PART_COPIED;
    }
    if (is_skipped) {
        return;
    }
    if (array == NULL) {
        ck_validity_write(copy, uploads ? CK_SURELY_WRITES : CK_MAY_WRITE_THE_SAME);
        return;
    }
    const int64_t offset = ck_mapped_offset(array);
    const ck_range host = ck_range_shifted(device, -offset);
    if (ck_pairing_of(array) != 0) { // the copy's own accesses tell of what is unset
        ck_shadow_forget_stale(device);
        ck_shadow_set(host, (ck_state){0});
        return;
    }
    const ck_buffer *buffer = ck_buffer_at(device.start);
    if (buffer != NULL && buffer->is_exposed) {
        ck_shadow_write(device, 0, 0, CK_MAY_WRITE_THE_SAME);
    }
    if (uploads) {
        ck_shadow_transfer(host, offset, kind_of_upload(copy->flags));
    } else {
        ck_shadow_transfer(device, -offset, CK_DOWNLOADS);
    }
    tell_if_invalid(host);
}

// Past the budget, each piece still has its first run confirmed.
static void confirm(const ck_access *differing) {
    int64_t budget = CK_MOST_RUNS_OF_A_WRITE;
    for (int i = 0; i < differing->bytes.count; i++) {
        const ck_span *span = &differing->bytes.items[i].span;
        const int64_t runs = ck_span_runs(span) <= budget ? ck_span_runs(span) : 1;
        budget -= runs;
        for (int64_t run = 0; run < runs; run++) {
            const int64_t start = ck_span_run_start(span, run);
            ck_shadow_confirm((ck_range){start, start + span->width},
                              !(differing->flags & CK_SKIPPED));
        }
    }
}

static void forget_faults(ck_range rest) {
    for (ck_range run; (run = ck_shadow_first(rest, ck_is_fault_to_read).range).end != 0;) {
        ck_shadow_write(run, 0, 0, CK_MAY_WRITE_THE_SAME);
        rest.start = run.end;
    }
}

void ck_validity_see(const ck_event *event) {
    const ck_access *access = &event->access;
    if (event->kind == CK_UPLOAD || event->kind == CK_DOWNLOAD) {
        see_transfer(access, event->kind == CK_UPLOAD);
    } else if (event->kind == CK_CHANGE) {
        ck_validity_write(access, CK_SURELY_WRITES);
    } else if (event->kind == CK_MAY_CHANGE) {
        ck_validity_write(access, CK_MAY_WRITE_ANYTHING);
    } else if (event->kind == CK_MAY_REWRITE) {
        ck_validity_write(access, CK_MAY_WRITE_THE_SAME);
    } else if (event->kind == CK_DIFFER) {
        confirm(access);
    } else if (event->kind == CK_FORGET_FAULTS) {
        forget_faults(ck_bytes_range(access->bytes));
    } else {
        CK_ASSERT(event->kind == CK_HOST_READ);
        ck_invalid_reads_judge(access, NULL);
    }
}

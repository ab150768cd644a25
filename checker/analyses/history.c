#include "checker/analyses/history.h"

#include "checker/analyses/findings.h"

static uint64_t escapes_of_all;
static uint64_t unobserved_kernels = 1;

uint64_t ck_history_unseen_writes(const ck_buffer *buffer) {
    static uint64_t questions;
    const ck_history *history = &buffer->history;
    const uint64_t since = history->reachable_since;
    return escapes_of_all + (since != 0 ? unobserved_kernels - since : 0) +
           (history->is_shared_outside ? ++questions : 0);
}

void ck_history_begin(ck_buffer *buffer) {
    buffer->history.unseen_writes_at_start = escapes_of_all;
    buffer->history.escapes_seen = escapes_of_all;
    if ((buffer->allocation.flags & CK_UNSET) == 0) {
        buffer->history.written = buffer->allocation.range;
    }
}

static ck_overlap meets(const ck_access *access, ck_span span) {
    const ck_piece piece = {span};
    return span.width > 0 ? ck_bytes_meet(access->bytes, (ck_bytes){&piece, 1}).overlap : CK_APART;
}

static bool meets_info(const ck_access *access, const ck_history *history) {
    return history->failed_info != 0 &&
           meets(access, ck_span_of(history->failed_info, sizeof(int))) != CK_APART;
}

static void see_info_read(ck_history *history) {
    if (history->failed_info != 0) {
        ck_report((ck_finding){"handled", .later.site = history->failed_by});
        history->failed_info = 0;
    }
}

static void require_written(const ck_access *access, const ck_buffer *buffer) {
    const ck_history *history = &buffer->history;
    const ck_range range = ck_bytes_range(access->bytes);
    const bool all_seen = !history->is_exposed && history->escapes_seen == escapes_of_all;
    if (all_seen && range.end <= buffer->allocation.range.end &&
        (range.start < history->written.start || range.end > history->written.end)) {
        ck_party reader = ck_party_of(access);
        reader.verb = "reads";
        ck_report((ck_finding){"unwritten", true, reader, .bytes = {range.start, range.start}});
    }
}

static void see_read(const ck_access *access, ck_history *history) {
    if (meets_info(access, history)) {
        see_info_read(history);
    }
    if ((access->flags & CK_DELIBERATE) && meets(access, history->destroyed) == CK_SHARED) {
        const int64_t start = history->destroyed.start;
        const bool certain =
            !history->is_exposed && history->escapes_at_destruction == escapes_of_all;
        ck_party reader = ck_party_of(access);
        reader.verb = "reads";
        ck_report((ck_finding){"destroyed-input",
                               certain,
                               reader,
                               (ck_party){history->destroyed_by, "destroys"},
                               {start, start}});
    }
}

static void see_write(const ck_access *access, ck_history *history) {
    if (meets_info(access, history)) {
        history->failed_info = 0;
    }
    if (access->flags & CK_DESTROYS) {
        history->destroyed = access->bytes.items[0].span;
        history->destroyed_by = access->site;
        history->escapes_at_destruction = escapes_of_all;
    } else if (meets(access, history->destroyed) != CK_APART) {
        history->destroyed = (ck_span){0};
    }
    const ck_range range = ck_bytes_range(access->bytes);
    ck_range *written = &history->written;
    written->start = written->end == 0 ? range.start : ck_least(written->start, range.start);
    written->end = ck_greatest(written->end, range.end);
}

static void see_escape(ck_buffer *buffer) {
    buffer->history.written = buffer->allocation.range;
    buffer->history.destroyed = (ck_span){0};
    see_info_read(&buffer->history);
}

void ck_history_see_access(const ck_access *access, bool settled) {
    unobserved_kernels += access->mode == CK_MAY_USE || (access->flags & CK_GUESSED);
    ck_buffer *buffer = ck_buffer_at(access->bytes.items[0].span.start);
    if (buffer == NULL || (access->flags & (CK_ALLOCATES | CK_FREES))) {
        return;
    }
    if (access->mode == CK_MAY_USE) {
        see_escape(buffer);
        return;
    }
    if ((access->flags & CK_NEEDS_VALUES) && settled) {
        require_written(access, buffer);
    }
    if (access->mode != CK_WRITE || (access->flags & CK_ALSO_READS)) {
        see_read(access, &buffer->history);
    }
    if (access->mode != CK_READ) {
        see_write(access, &buffer->history);
    }
}

void ck_history_see_possible_write(const ck_access *access) {
    ck_buffer *buffer = ck_buffer_at(access->bytes.items[0].span.start);
    if (buffer != NULL) {
        see_write(access, &buffer->history);
    }
}

void ck_history_see_fact(const ck_fact *fact) {
    ck_buffer *buffer = ck_buffer_at(fact->address);
    if (fact->what == CK_INFO_FAILED && buffer != NULL) {
        buffer->history.failed_info = fact->address;
        buffer->history.failed_by = fact->site;
    }
}

void ck_history_escape(ck_escape escape) {
    escapes_of_all += escape.address == 0;
    ck_buffer *buffer = ck_buffer_at(escape.address);
    if (buffer != NULL) {
        see_escape(buffer);
        ck_history *history = &buffer->history;
        history->is_exposed |= escape.lasting != 0;
        history->is_shared_outside |= escape.lasting != 0 && escape.lasting != CK_FOR_KERNELS;
        if (escape.lasting == CK_FOR_KERNELS && history->reachable_since == 0) {
            history->reachable_since = unobserved_kernels;
        }
    }
}

#include "checker/analyses/history.h"

#include "checker/analyses/findings.h"

#include <stddef.h>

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

static void see_read(const ck_access *access, ck_buffer *buffer) {
    ck_history *history = &buffer->history;
    if (meets_info(access, history)) {
        see_info_read(history);
    }
    if ((access->flags & CK_DELIBERATE) && meets(access, history->destroyed) == CK_SHARED) {
        const int64_t start = history->destroyed.start;
        ck_party reader = ck_party_of(access);
        reader.verb = "reads";
        ck_report((ck_finding){"destroyed-input",
                               !buffer->is_exposed,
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
    } else if (meets(access, history->destroyed) != CK_APART) {
        history->destroyed = (ck_span){0};
    }
}

void ck_history_see_access(const ck_access *access) {
    ck_buffer *buffer = ck_buffer_at(access->bytes.items[0].span.start);
    if (buffer == NULL || (access->flags & (CK_ALLOCATES | CK_FREES))) {
        return;
    }
    if (access->mode == CK_MAY_USE) {
        buffer->history.destroyed = (ck_span){0};
        see_info_read(&buffer->history);
        return;
    }
    if (access->mode != CK_WRITE || (access->flags & CK_ALSO_READS)) {
        see_read(access, buffer);
    }
    if (access->mode != CK_READ) {
        see_write(access, &buffer->history);
    }
}

void ck_history_see_possible_write(const ck_access *access) {
    ck_buffer *buffer = ck_buffer_at(access->bytes.items[0].span.start);
    if (buffer != NULL && meets(access, buffer->history.destroyed) != CK_APART) {
        buffer->history.destroyed = (ck_span){0};
    }
}

void ck_history_see_fact(const ck_fact *fact) {
    ck_buffer *buffer = ck_buffer_at(fact->address);
    if (fact->what == CK_INFO_FAILED && buffer != NULL) {
        buffer->history.failed_info = fact->address;
        buffer->history.failed_by = fact->site;
    }
}

bool ck_history_is_at_risk(const ck_buffer *buffer) {
    return buffer->history.destroyed.width > 0 || buffer->history.failed_info != 0;
}

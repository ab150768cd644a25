#include "checker/core/history.h"

#include "checker/core/contents.h"
#include "checker/core/findings.h"
#include "checker/core/settings.h"
#include "checker/core/sites.h"
#include "checker/core/streams.h"
#include "offload/shake.h"

#include <string.h>

enum {
    LARGEST_POINTER_TABLE = 1 << 16
};

ck_buffer *ck_history_begin(ck_call *call, int64_t start, int64_t bytes, int device, bool unset) {
    ck_buffer *buffer = ck_buffer_add(start, bytes, device, ck_site_of(call));
    if (!unset) {
        buffer->written = buffer->range;
    } else if (sd_shake_current().enabled) {
        ck_contents_fill(buffer, SD_SHAKE_POISON);
    } else if (ck_options.trace) {
        ck_contents_fill(buffer, 0); // so that what is never written is the same in each run
    }
    return buffer;
}

// It is reported at once, as the program may not end in good order, and taken back if it is read.
void ck_history_failed_info(ck_call *call, int64_t address, int value) {
    ck_buffer *buffer = ck_buffer_at(address);
    buffer->failed_info = address;
    buffer->failed_by = ck_site_of(call);
    ck_report((ck_finding){"info-unread", true, call->site, .address = address, .status = value});
}

static void see_info_read(ck_buffer *buffer) {
    if (buffer->failed_info != 0) {
        ck_report((ck_finding){"handled", .site = buffer->failed_by});
        buffer->failed_info = 0;
    }
}

static bool covers_info(const ck_buffer *buffer, const ck_span *span) {
    const ck_span info = ck_span_of(buffer->failed_info, sizeof(int));
    return ck_span_overlap(&info, span) != CK_APART;
}

void ck_history_write(const ck_span *span) {
    ck_buffer *buffer = ck_buffer_at(span->start);
    if (buffer == NULL || span->width == 0) {
        return;
    }
    if (covers_info(buffer, span)) {
        buffer->failed_info = 0;
    }
    if (ck_span_overlap(&buffer->destroyed, span) != CK_APART) {
        buffer->destroyed = (ck_span){0};
    }
    ck_range *written = &buffer->written;
    if (written->end == 0 || span->start < written->start) {
        written->start = span->start;
    }
    if (ck_span_end(span) > written->end) {
        written->end = ck_span_end(span);
    }
}

void ck_history_read(ck_call *call, const ck_span *span, bool deliberate) {
    ck_buffer *buffer = ck_buffer_at(span->start);
    if (buffer == NULL) {
        return;
    }
    if (covers_info(buffer, span)) {
        see_info_read(buffer);
    }
    if (deliberate && ck_span_overlap(&buffer->destroyed, span) == CK_SHARED) {
        ck_report((ck_finding){"destroyed-input", buffer->unseen_work == ck_unseen_work(),
                               ck_site_of(call), "reads", buffer->destroyed_by, "destroys",
                               .address = span->start});
    }
}

static bool is_being_written(const ck_span *span) {
    return ck_pending_against(*span, false).count > 0;
}

// A region may write any part of what it is handed. Only the fill shows which part it left.
static bool keeps_the_fill(ck_call *call, const ck_span *span, int real_bytes) {
    return sd_shake_current().enabled && !ck_options.order_only && !is_being_written(span) &&
           ck_site_is_due(ck_site_of(call)) && ck_digest_of_span(span, real_bytes).has_poison;
}

void ck_history_require_written(ck_call *call, const ck_span *span, int real_bytes) {
    const ck_buffer *buffer = ck_buffer_at(span->start);
    if (buffer == NULL || span->width == 0 || ck_span_end(span) > buffer->range.end ||
        buffer->unseen_work != ck_unseen_work()) {
        return;
    }
    if (span->start < buffer->written.start || ck_span_end(span) > buffer->written.end ||
        keeps_the_fill(call, span, real_bytes)) {
        ck_report(
            (ck_finding){"unwritten", true, ck_site_of(call), "reads", .address = span->start});
    }
}

void ck_history_escape(int64_t address) {
    ck_buffer *buffer = ck_buffer_at(address);
    if (buffer != NULL) {
        buffer->written = buffer->range;
        buffer->destroyed = (ck_span){0};
        see_info_read(buffer);
    }
}

bool ck_history_escape_through(const void *data, int64_t bytes) {
    bool found = false;
    for (int64_t at = 0; bytes <= LARGEST_POINTER_TABLE && at + 8 <= bytes; at += 8) {
        int64_t word = 0;
        memcpy(&word, (const char *)data + at, sizeof word);
        ck_buffer *buffer = ck_buffer_at(word);
        if (buffer != NULL) {
            ck_history_escape(word);
            buffer->unseen_work = UINT64_MAX; // from now on, any region may reach it
            found = true;
        }
    }
    return found;
}

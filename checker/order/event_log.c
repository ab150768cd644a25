#include "checker/order/event_log.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static const char *const names[CK_EVENT_KINDS] = {
    [CK_OPEN] = "open",
    [CK_QUEUE] = "queue",
    [CK_ACCESS] = "access",
    [CK_RECORD] = "record",
    [CK_FORGET] = "forget",
    [CK_FOLLOW_MARK] = "follow-mark",
    [CK_WAIT_MARK] = "wait-mark",
    [CK_WAIT_STREAM] = "wait-stream",
    [CK_WAIT_DEVICE] = "wait-device",
    [CK_DOUBT] = "doubt",
};

// access STREAM SITE WRITES START WIDTH [COUNT STRIDE]...
// OTHER  STREAM STREAM_KIND DEVICE MARK
void ck_event_write(FILE *file, const ck_event *event) {
    fprintf(file, "%s %d", names[event->kind], event->stream);
    if (event->kind != CK_ACCESS) {
        fprintf(file, " %d %d %" PRId64 "\n", event->stream_kind, event->device,
                (int64_t)event->mark);
        return;
    }
    const ck_span *span = &event->access.span;
    fprintf(file, " %d %d %" PRId64 " %" PRId64, event->access.site, event->access.writes,
            span->start, span->width);
    for (int i = 0; i < span->dimensions; i++) {
        fprintf(file, " %" PRId64 " %" PRId64, span->count[i], span->stride[i]);
    }
    fputc('\n', file);
}

static int64_t next_number(char **text) {
    return strtoll(*text, text, 10);
}

bool ck_event_read(const char *line, ck_event *event) {
    const size_t length = strcspn(line, " ");
    int kind = 0;
    while (kind < CK_EVENT_KINDS &&
           (strlen(names[kind]) != length || strncmp(line, names[kind], length) != 0)) {
        kind++;
    }
    char *rest = (char *)line + length;
    *event = (ck_event){.kind = kind, .stream = (int)next_number(&rest)};
    if (kind == CK_ACCESS) {
        ck_span *span = &event->access.span;
        event->access.site = (int)next_number(&rest);
        event->access.writes = next_number(&rest) != 0;
        span->start = next_number(&rest);
        span->width = next_number(&rest);
        for (; *rest == ' ' && span->dimensions < CK_MOST_DIMENSIONS; span->dimensions++) {
            span->count[span->dimensions] = next_number(&rest);
            span->stride[span->dimensions] = next_number(&rest);
        }
    } else {
        event->stream_kind = (ck_stream_kind)next_number(&rest);
        event->device = (int)next_number(&rest);
        event->mark = next_number(&rest);
    }
    return kind < CK_EVENT_KINDS && *rest == '\n' && event->stream < CK_MOST_STREAMS;
}

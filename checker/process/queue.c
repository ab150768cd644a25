#include "checker/process/queue.h"

#include "checker/analyses/analyses.h"
#include "checker/engine/index.h"
#include "checker/engine/memory.h"
#include "checker/events/event_log.h"
#include "checker/ledger/ledger.h"
#include "checker/process/log.h"
#include "checker/process/settings.h"
#include "checker/process/sites.h"

#include <inttypes.h>

struct ck_place {
    CK_LIST(ck_event) events;
    bool is_open;
    ck_place *next;
};

static ck_place *first;
static ck_place *last;
static int64_t length;
static bool is_delivering;

static int site_in(const ck_event *event) {
    if (event->kind == CK_FAULT_INSIDE) {
        return event->inside.later.site;
    }
    if (event->kind == CK_FACT) {
        return event->fact.site;
    }
    return ck_event_has_bytes(event) || event->kind == CK_LAUNCH ? event->access.site : 0;
}

static void record(const ck_event *event) {
    static FILE *file;
    static ck_index named_sites;
    if (file == NULL) {
        file = ck_log_create("events");
        if (file == NULL) {
            return;
        }
        fputs(CK_EVENT_LOG_HEADER, file);
    }
    const int site = site_in(event);
    if (site != 0 && ck_index_find(&named_sites, site) == NULL) {
        ck_index_get(&named_sites, site, sizeof(uint64_t));
        fprintf(file, "site %d %s\n", site, ck_site_routine(site));
    }
    ck_event_write(file, event);
    ck_log_flush(file);
}

static void deliver(const ck_event *event) {
    if (ck_options.events) {
        record(event);
    }
    ck_analyse(event);
}

static ck_place *add_place(bool is_open) {
    ck_place *place = CK_NEW(ck_place);
    place->is_open = is_open;
    *(first == NULL ? &first : &last->next) = place;
    last = place;
    return place;
}

// The analyses may call back into a source, which may emit or close a place. Only the outermost
// call delivers, so nothing is freed under it.
static void deliver_queued(void) {
    if (is_delivering) {
        return;
    }
    is_delivering = true;
    while (first != NULL && !first->is_open) {
        ck_place *ready = first;
        first = ready->next;
        for (int i = 0; i < ready->events.count; i++) {
            const ck_event *event = &ready->events.items[i];
            deliver(event);
            free(ck_event_has_bytes(event) ? (void *)event->access.bytes.items : NULL);
        }
        length -= ready->events.count;
        free(ready->events.items);
        free(ready);
    }
    CK_ASSERT(first != NULL || length == 0);
    is_delivering = false;
}

void ck_emit(const ck_event *event) {
    CK_ASSERT(!ck_event_has_bytes(event) || event->access.bytes.count > 0);
    if (first != NULL || is_delivering) {
        ck_place_add(first == NULL || last->is_open ? add_place(false) : last, event);
        return;
    }
    is_delivering = true;
    deliver(event);
    is_delivering = false;
    deliver_queued();
}

ck_place *ck_place_keep(void) {
    return add_place(true);
}

void ck_place_add(ck_place *place, const ck_event *event) {
    ck_event copy = *event;
    if (ck_event_has_bytes(event)) {
        copy.access.bytes = ck_bytes_copy(event->access.bytes);
    }
    CK_APPEND(place->events, copy);
    length++;
}

void ck_place_close(ck_place *place) {
    CK_ASSERT(place->is_open);
    place->is_open = false;
    deliver_queued();
}

int64_t ck_queue_length(void) {
    return length;
}

bool ck_queue_is_held_up(void) {
    return first != NULL;
}

static const char *or_empty(const char *text) {
    return text != NULL ? text : "";
}

static ck_line_finder find_line;

void ck_queue_find_lines_with(ck_line_finder finder) {
    find_line = finder;
}

static void log_party(uint64_t key, const char *role, ck_party party, ck_range bytes,
                      const ck_allocation *buffer) {
    if (party.site == 0) {
        return;
    }
    if (find_line != NULL && buffer != NULL && !party.is_thread) {
        party.site = find_line(party, bytes, buffer->range);
    }
    ck_log("%s\t%" PRIu64 "\t%d\t%s\t%s", role, key, ck_site_logged(party.site),
           or_empty(party.verb), or_empty(party.operand));
    if (party.is_thread) {
        ck_log("thread\t%" PRIu64 "\t%s\t%d\t%d", key, role, party.block, party.thread);
    }
}

// The line that opens a finding comes last, so that a torn log has none without its parts.
static void log_finding(uint64_t key, const ck_finding *finding, const ck_allocation *buffer) {
    const ck_range stray = {finding->stray, finding->stray + 1};
    const ck_range bytes = finding->stray != 0 ? stray : finding->bytes;
    log_party(key, "later", finding->later, bytes, buffer);
    log_party(key, "earlier", finding->earlier, bytes, buffer);
    if (buffer != NULL) {
        const int64_t start = buffer->range.start;
        ck_log("buffer\t%" PRIu64 "\t%d\t%" PRId64 "\t%" PRId64 "\t%" PRId64 "\t%s", key,
               ck_site_logged(buffer->site), buffer->range.end - start,
               finding->bytes.start - start, finding->bytes.end - start, buffer->name);
    }
    ck_log("finding\t%" PRIu64 "\t%s\t%d\t%" PRId64 "\t%d", key, finding->kind, finding->certain,
           finding->number, finding->unless);
}

static void log_count(uint64_t key, uint64_t count, bool is_final) {
    if (is_final || ck_log_is_due(count)) {
        ck_log("count\t%" PRIu64 "\t%" PRIu64, key, count);
    }
}

void ck_queue_start(void) {
    ck_findings_go_to((ck_findings_reader){log_finding, log_count});
}

#include "checker/analyses/held_findings.h"

#include "checker/engine/memory.h"
#include "checker/engine/ranges.h"

#include <string.h>

typedef struct {
    ck_finding finding;
    char operand[sizeof(ck_access){0}.operand];
    bool has_buffer;
    ck_allocation buffer; // which may be gone by the time that it is reported
    int64_t awaited;      // the newest construct at the time
} held;

static ck_ranges unfinished; // by their timelines' numbers, which rise
static int64_t newest;
static CK_LIST(held) waiting;

static void release(held *own) {
    own->finding.later.operand = own->operand;
    if (!ck_has_raced_with_construct(own->finding.later.site) &&
        !ck_has_raced_with_construct(own->finding.earlier.site)) {
        ck_report_in(own->finding, own->has_buffer ? &own->buffer : NULL);
    }
}

static void release_until(int64_t oldest_unfinished) {
    int kept = 0;
    for (int i = 0; i < waiting.count; i++) {
        if (waiting.items[i].awaited < oldest_unfinished) {
            release(&waiting.items[i]);
        } else {
            waiting.items[kept++] = waiting.items[i];
        }
    }
    waiting.count = kept;
}

static bool is_held_already(const ck_finding *finding) {
    bool found = false;
    for (int i = 0; i < waiting.count; i++) {
        const ck_finding *other = &waiting.items[i].finding;
        found |= other->kind == finding->kind && other->certain == finding->certain &&
                 other->later.site == finding->later.site &&
                 other->earlier.site == finding->earlier.site;
    }
    return found;
}

void ck_report_unless_raced(ck_finding finding) {
    const ck_allocation *buffer = ck_buffer_of_finding(&finding);
    held own = {finding, .has_buffer = buffer != NULL, .awaited = newest};
    memcpy(own.operand, finding.later.operand, sizeof own.operand);
    own.buffer = buffer != NULL ? *buffer : own.buffer;
    if (unfinished.root == NULL) {
        release(&own);
    } else if (!is_held_already(&finding)) {
        CK_APPEND(waiting, own);
    }
}

void ck_held_findings_see(const ck_event *event) {
    const int64_t number = (int64_t)event->timeline;
    if (event->kind == CK_BEGIN) {
        ck_ranges_add(&unfinished, (ck_range){number, number + 1}, sizeof(ck_range));
        newest = number;
        return;
    }
    ck_range *ended = ck_ranges_at(&unfinished, number);
    if (ended != NULL) {
        ck_ranges_remove(&unfinished, ended);
        const ck_range *oldest = ck_ranges_first_in(&unfinished, CK_EVERYWHERE);
        release_until(oldest != NULL ? oldest->start : INT64_MAX);
    }
}

void ck_held_findings_finish(void) {
    release_until(INT64_MAX);
}

#include "checker/core/handed.h"

#include "checker/core/deferred.h"
#include "checker/core/history.h"
#include "checker/core/settings.h"
#include "checker/core/sites.h"
#include "checker/core/streams.h"
#include "checker/order/index.h"

// What a deferred region did to each buffer that it was handed, when it was last examined.
typedef struct {
    uint64_t key;
    ck_use use;
    bool known;
} habit;

static ck_index habits;

int ck_region_site(ck_region *region) {
    const int deferred = ck_deferred_running();
    return deferred != 0 ? deferred : ck_site_of(region->call);
}

void ck_region_hand(ck_region *region, ck_span span, bool direct) {
    for (int i = 0; i < region->handed.count; i++) {
        if (ck_span_equal(&region->handed.items[i].span, &span)) {
            region->handed.items[i].direct |= direct;
            return;
        }
    }
    CK_APPEND(region->handed, ((ck_handed){.span = span, .direct = direct}));
}

static bool is_examined(ck_region *region) {
    if (region->examined == 0) {
        region->examined = ck_site_is_due(ck_region_site(region)) ? 1 : -1;
    }
    return region->examined > 0;
}

static ck_range range_of(const ck_span *span) {
    return (ck_range){span->start, ck_span_end(span)};
}

// Several calls may write it between them, as when a loop transforms one slice at a time.
static bool is_written_in_full(const ck_span *span, ck_accesses pending) {
    int64_t reached = span->start;
    for (int64_t before = -1; reached != before && reached < ck_span_end(span);) {
        before = reached;
        for (int i = 0; i < pending.count; i++) {
            const ck_access *access = &pending.items[i];
            const ck_range range = range_of(&access->span);
            if (access->writes && !access->doubtful && access->span.dimensions == 0 &&
                range.start <= reached && range.end > reached) {
                reached = range.end;
            }
        }
    }
    return reached >= ck_span_end(span);
}

static bool drain_all(ck_accesses pending) {
    bool drained[CK_MOST_STREAMS] = {0};
    for (int i = 0; i < pending.count; i++) {
        const int stream = pending.items[i].stream;
        if (!drained[stream] && !ck_stream_drain(stream)) {
            return false;
        }
        drained[stream] = true;
    }
    return true;
}

static void check_order(ck_region *region, const ck_handed *handed) {
    const ck_accesses pending = ck_pending_against(handed->span, true);
    if (pending.count == 0) {
        return;
    }
    const bool in_full = handed->direct && is_written_in_full(&handed->span, pending);
    const bool examined = !in_full && is_examined(region);
    const bool comparable = examined && drain_all(pending);
    for (int i = 0; i < pending.count; i++) {
        const ck_access *access = &pending.items[i];
        ck_question question = {
            .finding = {"missing-wait", false, ck_region_site(region), "uses", access->site,
                        access->writes ? "writes" : "reads", .address = handed->span.start},
            .span = access->span,
            .window = range_of(&handed->span),
            .change_proves = !access->partial && !access->doubtful,
            .stands_unchanged = access->writes,
        };
        question.finding.certain = (in_full && access->writes) || ck_is_proven(question.finding);
        if (comparable && !question.finding.certain) {
            question.before = ck_digest_of(&question.span, question.window, 0);
        }
        if (question.before.known) {
            CK_APPEND(region->questions, question);
        } else if (question.finding.certain || access->writes || examined) {
            ck_report(question.finding);
        }
    }
}

// A region that leaves a destroyed input as it is has not refilled it, unless with the same values.
static void check_destroyed(ck_region *region, const ck_handed *handed) {
    const ck_buffer *buffer = ck_buffer_at(handed->span.start);
    if (ck_options.order_only || buffer == NULL || !handed->direct ||
        ck_span_overlap(&buffer->destroyed, &handed->span) == CK_APART || !is_examined(region)) {
        return;
    }
    const ck_question question = {
        .finding = {"destroyed-input", false, ck_region_site(region), "uses", buffer->destroyed_by,
                    "destroys", .address = handed->span.start},
        .span = buffer->destroyed,
        .window = range_of(&handed->span),
        .before = ck_digest_of(&buffer->destroyed, range_of(&handed->span), 0),
        .change_clears = true,
        .stands_unchanged = true,
    };
    if (question.before.known) {
        CK_APPEND(region->questions, question);
    }
}

void ck_region_before(ck_region *region) {
    const bool deferred = ck_deferred_running() != 0;
    for (int i = 0; i < region->handed.count; i++) {
        ck_handed *handed = &region->handed.items[i];
        if (!deferred) {
            check_order(region, handed);
            check_destroyed(region, handed);
        } else if (is_examined(region)) {
            handed->before = ck_digest_of_span(&handed->span, 0);
        }
        ck_history_escape(handed->span.start);
    }
}

static void answer(ck_question question) {
    const ck_digest after = ck_digest_of(&question.span, question.window, 0);
    const bool changed = after.known && after.checksum != question.before.checksum;
    if (changed && !question.change_clears) {
        question.finding.does = "writes";
        question.finding.certain = question.change_proves;
        ck_report(question.finding);
    } else if (!changed && question.stands_unchanged) {
        ck_report(question.finding);
    }
}

static ck_use use_of(int site, int position, const ck_handed *handed) {
    habit *seen = ck_index_get(&habits, (uint64_t)site << 32 | position, sizeof *seen);
    if (handed->before.known && seen->use != CK_WRITES_SOME) {
        const ck_digest after = ck_digest_of_span(&handed->span, 0);
        seen->use = after.checksum != handed->before.checksum ? CK_WRITES_SOME : CK_READS_SOME;
        seen->known = after.known;
    }
    return seen->known ? seen->use : CK_USES_SOME;
}

void ck_region_after(ck_region *region) {
    for (int i = 0; i < region->questions.count; i++) {
        answer(region->questions.items[i]);
    }
    const int deferred = ck_deferred_running();
    for (int i = 0; deferred != 0 && i < region->handed.count; i++) {
        const ck_handed *handed = &region->handed.items[i];
        const ck_use use = use_of(deferred, i, handed);
        if (handed->direct || use == CK_WRITES_SOME) {
            ck_deferred_touch(handed->span, use);
        }
    }
    free(region->handed.items);
    free(region->questions.items);
}

#include "checker/core/work.h"

#include "checker/core/deferred.h"
#include "checker/core/driver.h"
#include "checker/core/findings.h"
#include "checker/core/history.h"
#include "checker/core/settings.h"
#include "checker/core/sites.h"
#include "checker/core/streams.h"
#include "checker/core/trace.h"

static bool peers_allowed;

void ck_work_allow_peers(void) {
    peers_allowed = true;
}

void ck_work_add(ck_work *work, ck_operand operand) {
    if (operand.span.width > 0 && operand.span.start != 0) {
        work->operands[work->count++] = operand;
    }
}

static const char *verb_of(bool writes) {
    return writes ? "writes" : "reads";
}

static void check_pointer(ck_call *call, const ck_work *work, const ck_operand *operand) {
    const int64_t start = operand->span.start;
    const ck_buffer *buffer = ck_buffer_at(start);
    ck_finding finding = {NULL, true, ck_site_of(call), verb_of(operand->writes), .address = start};
    int device = -1;
    const ck_memory_kind kind = ck_driver_memory_kind(start, &device);
    if (buffer != NULL && ck_span_end(&operand->span) > buffer->range.end) {
        finding.kind = "past-end";
        finding.status = ck_span_end(&operand->span) - buffer->range.end;
    } else if (buffer == NULL && !operand->anywhere && kind == CK_PAGEABLE &&
               !ck_driver_reaches_host_memory()) {
        const ck_mapping *mapping = ck_mapping_on_any_device(start);
        finding.kind = "host-pointer";
        finding.address = mapping != NULL ? mapping->device_start : 0;
    } else if (device >= 0 && work->device >= 0 && device != work->device && !peers_allowed) {
        finding.kind = "wrong-device";
    }
    if (finding.kind != NULL) {
        ck_report(finding);
    }
}

static void report_conflicts(ck_call *call, const char *kind, const char *does,
                             const ck_access *access, ck_accesses conflicts) {
    for (int i = 0; i < conflicts.count; i++) {
        const ck_access *earlier = &conflicts.items[i];
        const bool shared = ck_span_overlap(&earlier->span, &access->span) == CK_SHARED;
        const bool unsure = earlier->doubtful || (earlier->partial && access->partial);
        ck_report((ck_finding){earlier->scratch && access->scratch ? "shared-work-area" : kind,
                               shared && !unsure, ck_site_of(call), does, earlier->site,
                               verb_of(earlier->writes), .address = earlier->span.start});
    }
}

void ck_host_access(ck_call *call, ck_span span, bool writes, const char *does) {
    if (ck_deferred_running() != 0) {
        ck_deferred_touch(span, writes ? CK_WRITES : CK_READS);
        return;
    }
    const ck_access access = {.span = span, .writes = writes};
    report_conflicts(call, "missing-wait", does, &access, ck_pending_against(span, writes));
}

static void check_inputs(ck_call *call, const ck_work *work) {
    for (int i = 0; i < work->count; i++) {
        const ck_operand *operand = &work->operands[i];
        if (operand->span.start > 0) {
            check_pointer(call, work, operand);
        }
        if (operand->reads) {
            ck_history_read(call, &operand->span, true);
        }
        // A deferred construct may be about to write it, which is another fault.
        if (operand->reads && work->computes && !operand->partial && !ck_deferred_outstanding()) {
            ck_history_require_written(call, &operand->span, operand->real_bytes);
        }
        if (operand->writes && !operand->scratch && call->output == 0) {
            call->output = operand->span.start;
        }
    }
}

static void enter_accesses(ck_call *call, const ck_work *work) {
    ck_apply((ck_event){.kind = CK_QUEUE, .stream = work->stream});
    for (int i = 0; i < work->count; i++) {
        const ck_operand *operand = &work->operands[i];
        const ck_access access = {operand->span, operand->writes, operand->partial,
                                  operand->scratch, .site = ck_site_of(call)};
        const ck_accesses conflicts =
            ck_apply((ck_event){CK_ACCESS, work->stream, .access = access});
        report_conflicts(call, "streams-unordered", verb_of(access.writes), &access, conflicts);
        ck_deferred_see(&access);
        if (operand->writes) {
            ck_history_write(&operand->span);
        }
    }
}

static ck_digest digest_operands(const ck_work *work, bool outputs) {
    ck_digest total = {0};
    const bool idle = ck_stream_drain(work->stream);
    for (int i = 0; idle && i < work->count; i++) {
        const ck_operand *operand = &work->operands[i];
        const ck_buffer *buffer = ck_buffer_at(operand->span.start);
        const bool comparable =
            buffer != NULL && !buffer->holds_pointers && !operand->scratch && !operand->destroys;
        if (comparable && (outputs ? operand->writes : operand->reads)) {
            ck_trace_add(&total, ck_digest_of_span(&operand->span, operand->real_bytes));
        }
    }
    return total;
}

bool ck_work_submit(ck_call *call, const ck_work *work) {
    if (ck_stream_is_capturing(work->stream)) {
        ck_forward(call);
        return false;
    }
    check_inputs(call, work);
    const ck_digest input = ck_options.trace ? digest_operands(work, false) : (ck_digest){0};
    // Holding the library back would give a deferred region time to finish, and hide that fault.
    if (work->blocks) {
        ck_streams_release();
    } else if (!ck_deferred_outstanding()) {
        ck_stream_hold(work->stream);
    }

    ck_operation operation = ck_trace_begin();
    if (!ck_forward(call)) {
        return false;
    }
    enter_accesses(call, work);
    if (work->blocks) {
        ck_apply((ck_event){.kind = CK_WAIT_STREAM, .stream = work->stream});
    }
    if (ck_options.trace) {
        operation.input = input;
        operation.output = digest_operands(work, true);
        ck_trace_end(&operation, ck_site_of(call), work->stream);
    }
    return true;
}

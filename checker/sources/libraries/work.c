#include "checker/sources/libraries/work.h"

#include "checker/ledger/ledger.h"
#include "checker/policy/policy.h"
#include "checker/process/queue.h"
#include "checker/process/settings.h"
#include "checker/process/sites.h"
#include "checker/process/totals.h"
#include "checker/sources/blocks.h"
#include "checker/sources/contents/contents.h"
#include "checker/sources/contents/inspection.h"
#include "checker/sources/cuda/calls.h"
#include "checker/sources/cuda/own_work.h"
#include "checker/sources/host/copies.h"
#include "checker/sources/libraries/refusals.h"
#include "checker/sources/openmp/mappings.h"

bool ck_library_call_succeeds(ck_call *call) {
    const bool succeeded = ck_forward(call);
    ck_library_see_status(call, call->words[0]);
    return succeeded;
}

void ck_library_call(ck_call *call) {
    ck_library_call_succeeds(call);
}

// A routine that updates a Hermitian matrix writes more of its diagonal than it reads.
void ck_work_add(ck_work *work, ck_operand operand) {
    if (operand.span.width == 0 || (operand.span.start == 0 && operand.table_length == 0)) {
        return;
    }
    if (operand.part.has_real_diagonal && operand.writes) {
        ck_operand input = operand;
        input.writes = operand.reads = operand.part.has_real_diagonal = false;
        if (input.reads) {
            ck_work_add(work, input);
        }
    }
    CK_ASSERT(work->count < CK_MOST_OPERANDS);
    work->operands[work->count++] = operand;
}

static ck_mode mode_of(const ck_operand *operand) {
    return operand->writes ? CK_WRITE : CK_READ;
}

static void check_pointer(ck_call *call, const ck_work *work, const ck_operand *operand) {
    const int64_t start = operand->span.start;
    ck_fact fact = {.site = ck_site_of(&call->operation), .mode = mode_of(operand)};
    if (ck_block_at(start) == NULL && ck_is_unknown_to_cuda(start) &&
        !ck_gpu_reaches_host_memory()) {
        const ck_mapping *mapping = ck_mapping_on_any_device(start);
        fact.what = CK_HOST_ADDRESS;
        fact.address = mapping != NULL ? mapping->device_start : 0;
        ck_emit_fact(fact);
    }
    const ck_block *block = ck_cuda_block_at(start);
    if (block != NULL && block->device >= 0 && work->device >= 0 && block->device != work->device &&
        !work->stream->context->has_peers) {
        fact.what = CK_OTHER_DEVICE;
        fact.address = start;
        ck_emit_fact(fact);
    }
}

static bool needs_values(const ck_operand *operand) {
    return operand->reads && !operand->partial;
}

// The history of a buffer doesn't show a gap in what was written, but shaking's fill does. Draining
// the stream would end its hold, so this looks only while the stream is not held.
static void check_fill(ck_call *call, const ck_work *work) {
    const int site = ck_site_of(&call->operation);
    if (ck_streams_are_held() || !ck_policy_is_new(site, INT64_MAX) ||
        !ck_stream_drain(work->stream)) {
        return;
    }
    for (int i = 0; i < work->count; i++) {
        const ck_operand *operand = &work->operands[i];
        if (needs_values(operand) && operand->part.storage == CK_NO_PART &&
            ck_digest_of(&operand->span, operand->real_bytes).has_poison) {
            ck_emit_fact((ck_fact){CK_FILL_READ, site, CK_READ, .address = operand->span.start});
        }
    }
}

// Returns false if a table of pointers can't be read.
static bool find_bytes(const ck_operand *operand, ck_stream *stream, ck_bytes *bytes) {
    const int64_t count = operand->table_length > 0 ? operand->table_length : 1;
    int64_t *starts = NULL;
    if (operand->table_length > 0) {
        const ck_range table = {operand->table, operand->table + count * (int64_t)sizeof *starts};
        const bool readable = !ck_options.order_only && !ck_stream_is_capturing(stream);
        starts = readable && ck_stream_drain(stream) ? ck_contents_copy(table) : NULL;
        if (starts == NULL) {
            return false;
        }
    }
    const ck_matrix_part *part = &operand->part;
    const bool has_part = part->storage != CK_NO_PART && !operand->partial;
    const int64_t strips = has_part ? ck_greatest(CK_MOST_STRIPS / count / part->matrices, 1) : 0;
    if (has_part && strips < part->columns) {
        ck_give_up(CK_ROW_MOST_STRIPS);
    }
    ck_piece_list pieces = {0};
    for (int64_t i = 0; i < count; i++) {
        ck_span span = operand->span;
        span.start += starts != NULL ? starts[i] : 0;
        if (has_part) {
            ck_matrix_part_add(&pieces, part, span.start, strips);
        } else {
            CK_APPEND(pieces, ((ck_piece){span, operand->partial}));
        }
    }
    free(starts);
    if (pieces.count > 1) {
        ck_pieces_sort(pieces.items, pieces.count);
    }
    *bytes = (ck_bytes){pieces.items, pieces.count};
    return true;
}

static int flags_of(const ck_operand *operand) {
    int flags = operand->flags;
    flags |= operand->reads ? CK_DELIBERATE | (operand->writes ? CK_ALSO_READS : 0) : 0;
    flags |= needs_values(operand) ? CK_NEEDS_VALUES : 0;
    return flags | CK_SIZED;
}

// The matrices of a batch may lie in many buffers, and each buffer gets an access of its own.
static void add_accesses(ck_accesses *accesses, ck_access access, ck_bytes bytes, bool is_batch) {
    for (int first = 0, end = 0; first < bytes.count; first = end) {
        const ck_block *block = ck_block_at(bytes.items[first].span.start);
        const int64_t limit = block != NULL ? block->range.end : bytes.items[first].span.start + 1;
        while (end < bytes.count && (bytes.items[end].span.start < limit || !is_batch)) {
            end++;
        }
        access.bytes = ck_bytes_copy((ck_bytes){bytes.items + first, end - first});
        CK_APPEND(*accesses, access);
    }
}

static bool list_accesses(ck_call *call, const ck_work *work, ck_accesses *accesses) {
    for (int i = 0; i < work->count; i++) {
        const ck_operand *operand = &work->operands[i];
        ck_bytes bytes;
        if (!find_bytes(operand, work->stream, &bytes)) {
            return false;
        }
        ck_access access = ck_access_by(&call->operation, 0, mode_of(operand), flags_of(operand));
        snprintf(access.operand, sizeof access.operand, "%s", operand->name);
        add_accesses(accesses, access, bytes, operand->table_length > 0);
        free((void *)bytes.items);
    }
    return true;
}

// A routine need not use its handle's workspace. The arguments of its kernels tell.
static void add_workspace(ck_operation *operation, ck_accesses *accesses) {
    const ck_piece whole = {.span = ck_span_of_range(operation->workspace)};
    const int flags = CK_SCRATCH | (operation->uses_workspace ? 0 : CK_DOUBTFUL);
    ck_access access = ck_access_by(operation, 0, CK_WRITE, flags);
    snprintf(access.operand, sizeof access.operand, "workspace");
    if (whole.span.width > 0) {
        add_accesses(accesses, access, (ck_bytes){&whole, 1}, false);
    }
}

static void emit_accesses(const ck_accesses *accesses, ck_timeline timeline, bool is_doubtful) {
    for (int i = 0; i < accesses->count; i++) {
        ck_event event = {CK_ACCESS, .access = accesses->items[i]};
        event.access.timeline = timeline;
        event.access.flags |= is_doubtful ? CK_DOUBTFUL : 0;
        ck_emit(&event);
    }
}

static ck_operands operands_of(ck_call *call, const ck_work *work) {
    ck_operands own = {CK_IS_LIBRARY_CALL, ck_site_of(&call->operation), work->stream};
    for (int i = 0; i < work->count; i++) {
        const ck_operand *operand = &work->operands[i];
        const bool is_result = operand->writes && !(operand->flags & (CK_SCRATCH | CK_DESTROYS));
        const bool is_input = operand->reads && !(operand->flags & CK_SCRATCH);
        const bool is_on_device = ck_block_at(operand->span.start) != NULL;
        own.has_unseen_arrays |= operand->table_length > 0;
        if ((is_result || is_input) && is_on_device && operand->table_length == 0) {
            const ck_array_operand array = {operand->span,       is_input,     is_result, false,
                                            operand->real_bytes, operand->name};
            CK_APPEND(own.arrays, array);
        }
    }
    return own;
}

static int64_t first_output(const ck_work *work) {
    for (int i = 0; i < work->count; i++) {
        if (work->operands[i].writes && (work->operands[i].flags & CK_SCRATCH) == 0) {
            return work->operands[i].span.start;
        }
    }
    return 0;
}

static bool forward(ck_call *call, const ck_work *work, ck_accesses *accesses) {
    call->operation.author = CK_FROM_ROW;
    const bool succeeded = ck_forward(call);
    ck_library_see_status(call, first_output(work));
    add_workspace(&call->operation, accesses);
    return succeeded;
}

// A call that has blocked has done its work on the caller's own timeline.
static bool run(ck_call *call, const ck_work *work, ck_accesses *accesses) {
    ck_operation *operation = &call->operation;
    if (sd_shake_current().enabled && !ck_options.order_only) {
        check_fill(call, work);
    }
    ck_operands operands = {0};
    if (ck_inspects()) {
        operands = operands_of(call, work);
        ck_inspect_before(&operands);
    }
    ck_wait wait = {.stream = work->stream};
    if (work->blocks) {
        ck_wait_begin(&wait);
    }
    const bool succeeded = forward(call, work, accesses);
    if (work->blocks) {
        ck_wait_end(&wait, succeeded);
    }
    if (succeeded || operation->queued_work) {
        const bool is_over = work->blocks || (operation->queued_work && operation->ends_waiting);
        ck_count(CK_LIBRARY_CALLS);
        emit_accesses(accesses, is_over ? ck_task_now().timeline : ck_stream_queue(work->stream),
                      work->stream->is_doubtful);
    }
    if (ck_inspects()) {
        ck_inspect_after(&operands, succeeded);
    }
    return succeeded;
}

bool ck_work_submit(ck_call *call, const ck_work *work) {
    if (!ck_cuda_is_heard) {
        ck_give_up(CK_ROW_UNHEARD);
        ck_library_call(call);
        return false;
    }
    ck_copies_prepare();
    for (int i = 0; i < work->count; i++) {
        if (work->operands[i].span.start > 0 && work->operands[i].table_length == 0) {
            check_pointer(call, work, &work->operands[i]);
            ck_copies_prepare_storage(work->operands[i].span.start);
        }
    }
    ck_accesses accesses = {0};
    bool is_queued = false;
    if (!list_accesses(call, work, &accesses)) {
        ck_library_call(call);
    } else if (!ck_stream_is_capturing(work->stream)) {
        is_queued = run(call, work, &accesses);
    } else if (forward(call, work, &accesses) && work->count > 0) {
        ck_note_captured(work->stream, &call->operation, &accesses);
    }
    ck_accesses_free(&accesses);
    return is_queued;
}

#include "checker/sources/libraries/dense.h"

#include "checker/engine/index.h"
#include "checker/policy/policy.h"
#include "checker/process/lock.h"
#include "checker/process/settings.h"
#include "checker/sources/blocks.h"
#include "checker/sources/contents/contents.h"
#include "checker/sources/cuda/own_work.h"
#include "checker/sources/libraries/dense_rows.h"
#include "checker/sources/libraries/handles.h"
#include "checker/sources/libraries/work.h"

typedef struct {
    uint64_t key;
    ck_context *context;
    ck_range workspace;
    void *stream; // as the program last set it
} handle_record;

typedef struct {
    const ck_dense_routine *routine;
    int (*get_stream)(int64_t, void **);
    int (*get_pointer_mode)(int64_t, int *); // NULL for cuSOLVER
} dense_row;

static ck_index handles;

static void create(ck_call *call) {
    if (ck_library_call_succeeds(call)) {
        const uint64_t made = *(uint64_t *)ck_pointer(call, 0);
        ck_context *context = ck_context_now();
        *(handle_record *)ck_index_get(&handles, made, sizeof(handle_record)) =
            (handle_record){made, .context = context};
        ck_handle_forget(made);
    }
}

// cuBLAS's manual says that this waits for the device. cuSOLVER's doesn't.
static void destroy(ck_call *call) {
    const handle_record *handle = ck_index_find(&handles, call->words[0]);
    ck_wait wait = {.context = handle != NULL ? handle->context : NULL};
    ck_index_remove(&handles, call->words[0]);
    if (wait.context == NULL || !ck_is_named(call, "cublas")) {
        ck_library_call(call);
        return;
    }
    ck_wait_begin(&wait);
    ck_wait_end(&wait, ck_library_call_succeeds(call));
}

static void set_workspace(ck_call *call) {
    handle_record *handle =
        ck_library_call_succeeds(call) ? ck_index_find(&handles, call->words[0]) : NULL;
    if (handle != NULL) {
        handle->workspace = (ck_range){call->words[1], call->words[1] + call->words[2]};
    }
}

// This also goes back to cuBLAS's own workspace.
static void set_stream(ck_call *call) {
    if (ck_library_call_succeeds(call)) {
        handle_record *handle = ck_index_get(&handles, call->words[0], sizeof *handle);
        const bool changes = handle->stream != ck_pointer(call, 1);
        handle->stream = ck_pointer(call, 1);
        handle->workspace = (ck_range){0};
        ck_handle_set_stream(call, call->words[0], changes);
    }
}

// Returns the number of elements or bytes, or 0 if that can't be learnt.
static int64_t ask_for_size(const ck_call *call, ck_dense_size_query *query) {
    void *function = ck_find_function_beside(call->routine->real, query->routine);
    if (function == NULL) {
        return 0;
    }
    ck_registers registers = {.stack = query->words + CK_REGISTER_WORDS};
    memcpy(registers.words, query->words, CK_REGISTER_WORDS * sizeof(int64_t));
    ck_ignore_begin();
    ck_invoke(function, &registers, sizeof query->words / sizeof(int64_t) - CK_REGISTER_WORDS);
    ck_ignore_end();
    return (int)registers.result_words[0] == 0 ? query->answers[0] : 0;
}

static void check_workspace(ck_call *call, const ck_dense_routine *routine, ck_work *work) {
    ck_dense_size_query query;
    if (ck_options.order_only || !ck_dense_describe_size_query(routine, call->words, &query) ||
        ck_stream_is_capturing(work->stream)) {
        return;
    }
    const int64_t needed = ask_for_size(call, &query);
    if (query.given >= 0 && needed > query.given) {
        const ck_fact_kind what = query.in_bytes ? CK_WORKSPACE_BYTES_SHORT : CK_WORKSPACE_SHORT;
        ck_emit_fact((ck_fact){what, ck_site_of(&call->operation), CK_WRITE,
                               .address = query.workspace, .number = needed});
    }
    // Without a size in the call, the buffer's end shows whether there is room.
    for (int i = 0; query.given < 0 && needed > 0 && i < work->count; i++) {
        ck_span *span = &work->operands[i].span;
        if (span->start == query.workspace && (work->operands[i].flags & CK_SCRATCH)) {
            span->width *= needed;
        }
    }
}

// Waiting would undo the hold that shaking puts on the stream.
static bool may_read_data(ck_stream *stream) {
    return !ck_options.order_only && !sd_shake_current().enabled &&
           !ck_stream_is_capturing(stream) && ck_stream_drain(stream);
}

// A program that reads only some of a batch's statuses is most likely to miss the last failure.
static void watch_info(ck_call *call, ck_range info, ck_stream *stream) {
    const ck_block *block = ck_block_at(info.start);
    if (block == NULL || block->kind == CK_PINNED || block->kind == CK_MANAGED) {
        return; // the host may read it unseen
    }
    int *statuses = may_read_data(stream) ? ck_contents_copy(info) : NULL;
    int64_t last = statuses != NULL ? ck_range_size(info) / (int64_t)sizeof *statuses - 1 : -1;
    while (last >= 0 && statuses[last] == 0) {
        last--;
    }
    if (last >= 0) {
        ck_emit_fact((ck_fact){CK_INFO_FAILED, ck_site_of(&call->operation),
                               .address = info.start + last * (int64_t)sizeof *statuses,
                               .number = statuses[last]});
    }
    free(statuses);
}

// Factors on the device tell which operands are read. To fetch them, the stream must finish.
static bool is_worth_fetching(ck_call *call, const ck_dense_use *use, ck_stream *stream) {
    if (!use->has_unknown_factors || stream->is_doubtful || ck_stream_is_capturing(stream)) {
        return false;
    }
    bool is_worth = ck_policy_is_new(ck_site_of(&call->operation), INT64_MAX);
    const ck_timeline timeline = ck_stream_queue(stream);
    for (const ck_dense_operand *it = use->operands; it < use->operands + use->count; it++) {
        is_worth = is_worth || it->table_length > 0 ||
                   ck_policy_is_at_risk(timeline, ck_range_of_span(&it->span), it->writes);
    }
    return is_worth;
}

// The library is asked, as another library may have set the handle up.
static bool read_handle(const dense_row *row, int64_t handle, void **stream, int *pointer_mode) {
    return CK_IGNORED(row->get_stream(handle, stream)) == 0 &&
           (row->get_pointer_mode == NULL ||
            CK_IGNORED(row->get_pointer_mode(handle, pointer_mode)) == 0);
}

static void run_dense(ck_call *call) {
    const dense_row *row = call->routine->row;
    void *stream = NULL;
    int pointer_mode = 0;
    ck_dense_use use;
    if (!read_handle(row, call->words[0], &stream, &pointer_mode) ||
        !ck_dense_describe_call(row->routine, call->words, pointer_mode != 0, &use)) {
        ck_library_call(call);
        return;
    }
    const handle_record *known = ck_index_find(&handles, call->words[0]);
    const handle_record handle = known != NULL ? *known : (handle_record){0};
    call->operation.workspace = handle.workspace;
    ck_work work = {ck_stream_of(handle.context ?: ck_context_now(), stream),
                    handle.context != NULL ? handle.context->device : -1, .blocks = use.blocks};
    if (is_worth_fetching(call, &use, work.stream) && may_read_data(work.stream)) {
        ck_dense_describe_with_factors(row->routine, call->words, ck_contents_copy, &use);
    }
    for (const ck_dense_operand *it = use.operands; it < use.operands + use.count; it++) {
        ck_work_add(&work, (ck_operand){it->name, it->span, it->reads, it->writes, it->partial,
                                        it->scratch ? CK_SCRATCH : 0, it->real_bytes, it->table,
                                        it->table_length, it->part});
    }
    check_workspace(call, row->routine, &work);
    const bool is_queued = ck_work_submit(call, &work);
    ck_handle_use(call, call->words[0], CK_READ);
    if (is_queued && use.info.start != 0) {
        watch_info(call, use.info, work.stream);
    }
}

static const ck_hook hooks[] = {
    {"@(cublasCreate_v2|cusolverDnCreate)", create},
    {"@(cublasDestroy_v2|cusolverDnDestroy)", destroy},
    {"cublasSetWorkspace_v2", set_workspace},
    {"@(cublasSetStream_v2|cusolverDnSetStream)", set_stream},
    {0},
};

static const dense_row *row_for(const ck_routine *routine, const ck_dense_routine *found) {
    static ck_index rows;
    const char *name = routine->activity.name;
    const bool is_blas = strncmp(name, "cublas", 6) == 0;
    const dense_row row = {
        found,
        ck_find_function_beside(routine->real,
                                is_blas ? "cublasGetStream_v2" : "cusolverDnGetStream"),
        is_blas ? ck_find_function_beside(routine->real, "cublasGetPointerMode_v2") : NULL,
    };
    struct {
        uint64_t key;
        dense_row row;
    } *kept = ck_index_get(&rows, ck_key_of_text((uintptr_t)routine->real, name), sizeof *kept);
    kept->row = row;
    return row.get_stream != NULL ? &kept->row : NULL;
}

bool ck_dense_claim(ck_routine *routine) {
    const ck_dense_routine *found = ck_dense_find(routine->activity.name);
    routine->row = found != NULL ? row_for(routine, found) : NULL;
    routine->handler = run_dense;
    return routine->row != NULL || ck_hook_up(routine, hooks);
}

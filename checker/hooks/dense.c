// Turns a row of the dense table and a call's arguments into work for a stream.
#include "checker/core/contents.h"
#include "checker/core/findings.h"
#include "checker/core/history.h"
#include "checker/core/intercept.h"
#include "checker/core/settings.h"
#include "checker/core/sites.h"
#include "checker/core/streams.h"
#include "checker/core/work.h"
#include "checker/hooks/dense_table.h"
#include "checker/hooks/handles.h"
#include "checker/hooks/hooks.h"
#include "offload/shake.h"

#include <fnmatch.h>
#include <string.h>

typedef int size_routine(int64_t, int64_t, int64_t, int64_t, int64_t, int64_t, int64_t, int64_t,
                         int64_t, int64_t, int64_t, int64_t);

static int64_t size_at(const ck_call *call, int index) {
    return index == 0 ? 1 : ck_count(call, index);
}

static int real_bytes_of(const ck_routine *routine) {
    return routine->is_complex ? routine->element / 2 : routine->element;
}

static bool holds_integers(const ck_dense_operand *operand) {
    return operand->role == CK_INFO || operand->contents == CK_INTEGERS;
}

static int64_t element_of(const ck_routine *routine, const ck_dense_operand *operand) {
    if (holds_integers(operand)) {
        return routine->wide ? 8 : 4;
    }
    return operand->contents == CK_REAL_PARTS ? real_bytes_of(routine) : routine->element;
}

static ck_span span_of(const ck_call *call, const ck_dense_operand *operand) {
    const int64_t element = element_of(call->routine, operand);
    const bool other = operand->flag != 0 && ck_int(call, operand->flag) != 0;
    const int64_t rows = size_at(call, other ? operand->other_rows : operand->rows);
    int64_t columns = size_at(call, other ? operand->other_columns : operand->columns);
    if (operand->shortest != 0 && size_at(call, operand->shortest) < columns) {
        columns = size_at(call, operand->shortest);
    }
    if (operand->role == CK_WORKSPACE) {
        columns = size_at(call, operand->pointer + 1);
    }
    const ck_span column = ck_span_of(call->words[operand->pointer], rows * element);
    const ck_span matrix =
        ck_span_repeat(column, columns, size_at(call, operand->leading) * element);
    if (operand->batch == 0) {
        return matrix;
    }
    return ck_span_repeat(matrix, size_at(call, operand->batch),
                          call->words[operand->batch_stride] * element);
}

static bool is_zero(const ck_span *scalar) {
    static const char zeros[16];
    return scalar->start != 0 && memcmp(ck_address(scalar->start), zeros, scalar->width) == 0;
}

// A factor on the device may be zero for all the checker knows. Such an output's old values are
// then not required to have been written.
static ck_work describe_work(ck_call *call, const ck_handle *handle) {
    const ck_dense_row *row = call->routine->row;
    ck_work work = {ck_stream_number(call, handle->stream), handle->device, .computes = true};
    bool inputs_read = true;
    bool outputs_read = true;
    for (const ck_dense_operand *entry = row->operands; entry->role != CK_NO_OPERAND; entry++) {
        const ck_role role = entry->role;
        ck_operand operand = {span_of(call, entry), .partial = entry->triangular};
        operand.real_bytes = holds_integers(entry) ? 0 : real_bytes_of(call->routine);
        const bool is_factor = role == CK_ALPHA || role == CK_BETA || role == CK_SCALAR;
        const bool on_host = (is_factor || role == CK_RESULT) && !handle->scalars_on_device;
        if (role == CK_ALPHA) {
            inputs_read = !on_host || !is_zero(&operand.span);
        } else if (role == CK_BETA) {
            outputs_read = on_host && !is_zero(&operand.span);
        }
        work.blocks |= role == CK_RESULT && on_host;
        operand.scratch = role == CK_WORKSPACE;
        operand.writes = !is_factor && role != CK_IN;
        operand.reads =
            is_factor || (role == CK_IN && inputs_read) || (role == CK_IN_OUT && outputs_read);
        if (!on_host && (operand.reads || operand.writes)) {
            ck_work_add(&work, operand);
        }
    }
    return work;
}

static const ck_dense_operand *find_role(const ck_dense_row *row, ck_role role) {
    const ck_dense_operand *entry = row->operands;
    while (entry->role != CK_NO_OPERAND && entry->role != role) {
        entry++;
    }
    return entry->role == role ? entry : NULL;
}

static void check_workspace(ck_call *call, int work_argument) {
    const ck_dense_row *row = call->routine->row;
    char name[80];
    snprintf(name, sizeof name, "%s_bufferSize", call->routine->name);
    int needed = 0;
    int64_t word[12] = {0};
    memcpy(word, call->words, row->size_arguments * sizeof *word);
    word[row->size_arguments] = (int64_t)&needed;

    ck_unlock();
    size_routine *ask = (size_routine *)ck_find_symbol(name);
    if (ask != NULL) {
        ask(word[0], word[1], word[2], word[3], word[4], word[5], word[6], word[7], word[8],
            word[9], word[10], word[11]);
    }
    ck_lock();
    if (needed > ck_int(call, work_argument + 1)) {
        ck_report((ck_finding){"small-workspace", true, ck_site_of(call), "writes",
                               .address = call->words[work_argument], .status = needed});
    }
}

static void watch_info(ck_call *call, int64_t address, int stream) {
    const ck_range range = {address, address + (int64_t)sizeof(int)};
    int *info = ck_stream_drain(stream) ? ck_contents_copy(range) : NULL;
    if (info != NULL && *info != 0) {
        ck_history_failed_info(call, address, *info);
    }
    free(info);
}

static void run_dense(ck_call *call) {
    const ck_handle *handle = ck_handle_find(call->words[0]);
    if (handle == NULL) {
        ck_hook_unmodelled(call);
        return;
    }
    const ck_work work = describe_work(call, handle);
    const ck_dense_operand *workspace = find_role(call->routine->row, CK_WORKSPACE);
    const ck_dense_operand *info = find_role(call->routine->row, CK_INFO);
    if (workspace != NULL && !ck_options.order_only) {
        check_workspace(call, workspace->pointer);
    }
    // Waiting for devInfo would undo the hold that shaking has just put on the stream.
    const bool watched = info != NULL && !ck_options.order_only && !sd_shake_current().enabled;
    if (ck_work_submit(call, &work) && watched) {
        watch_info(call, call->words[info->pointer], work.stream);
    }
}

bool ck_dense_describe(ck_routine *routine, const char *name) {
    static const int elements[4] = {4, 8, 8, 16};
    for (const ck_dense_row *row = ck_dense_table; row->names[0] != NULL; row++) {
        for (int type = 0; type < 4; type++) {
            if (fnmatch(row->names[type], name, FNM_EXTMATCH) == 0) {
                routine->handler = run_dense;
                routine->row = row;
                routine->element = elements[type];
                routine->is_complex = type >= 2;
                return true;
            }
        }
    }
    return false;
}

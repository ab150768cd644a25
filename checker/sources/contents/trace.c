#include "checker/sources/contents/trace.h"

#include "checker/engine/index.h"
#include "checker/process/handlers.h"
#include "checker/process/log.h"
#include "checker/process/settings.h"
#include "checker/process/sites.h"
#include "checker/sources/blocks.h"
#include "checker/sources/contents/contents.h"
#include "checker/sources/cuda/own_work.h"
#include "offload/timer.h"

#include <inttypes.h>
#include <unistd.h>

enum {
    // In the log, this is the main thread's track, and the other threads' count down from it. Those
    // of streams count up from 0.
    MAIN_THREAD = -1
};

typedef struct {
    uint64_t checksum;
    bool has_values;
} logged_contents;

typedef struct {
    uint64_t line;
    int64_t visits;
} line_record;

static const char *const kinds[] = {
    [CK_IS_KERNEL] = "kernel",        [CK_IS_NODE] = "node",     [CK_IS_REGION] = "region",
    [CK_IS_LIBRARY_CALL] = "library", [CK_IS_UPLOAD] = "upload", [CK_IS_COPY] = "copy",
    [CK_IS_REDUCTION] = "reduction"};

static ck_index contents;
static ck_index lines;
static int64_t summaries;
static int64_t bytes_of_values;
static int64_t arrays_traced;

static void log_summary(const ck_digest *digest, int64_t bytes) {
    char sums[CK_TALLIES * 64] = "";
    size_t length = 0;
    for (int i = 0; digest->real_bytes != 0 && i < CK_TALLIES; i++) {
        length += snprintf(sums + length, sizeof sums - length, "\t%a\t%a", digest->sums[i],
                           digest->magnitudes[i]);
    }
    ck_log("contents\t%016" PRIx64 "\t%" PRId64 "\t%d\t%" PRId64 "%s", digest->checksum, bytes,
           digest->real_bytes, digest->nans, sums);
}

static void save_values(const ck_array_operand *array, uint64_t key) {
    const int64_t bytes = ck_span_runs(&array->span) * array->span.width;
    if (bytes > CK_LARGEST_KEPT_ARRAY || bytes_of_values + bytes > CK_MOST_KEPT_VALUES) {
        return;
    }
    char *values = ck_contents_packed(&array->span, array->is_on_host);
    if (values != NULL) {
        ck_log_save("values", values, bytes);
        ck_log("values\t%016" PRIx64 "\t%" PRId64, key, bytes_of_values);
        bytes_of_values += bytes;
        ((logged_contents *)ck_index_find(&contents, key))->has_values = true;
    }
    free(values);
}

static ck_digest see_contents(ck_operands *operands, const ck_array_operand *array) {
    const ck_digest digest =
        (array->is_on_host ? ck_digest_on_host : ck_digest_of)(&array->span, array->real_bytes);
    operands->has_unseen_arrays |= !digest.known;
    const logged_contents *logged = ck_index_find(&contents, digest.checksum);
    if (digest.known && logged == NULL && summaries++ < CK_MOST_SUMMARIES) {
        logged = ck_index_get(&contents, digest.checksum, sizeof *logged);
        log_summary(&digest, ck_span_runs(&array->span) * array->span.width);
    }
    if (logged != NULL && !logged->has_values && operands->keeps_values) {
        save_values(array, digest.checksum);
    }
    return digest;
}

static bool settles(ck_operands *operands) {
    const bool is_idle = operands->stream == NULL || ck_stream_drain(operands->stream);
    operands->has_unseen_arrays |= !is_idle;
    return is_idle;
}

static bool is_full(void) {
    return arrays_traced >= CK_MOST_TRACED_ARRAYS;
}

// Half of the room is kept for the lines that come late.
static bool wants_values(int64_t call) {
    if (ck_options.values_of_call != 0) {
        return call == ck_options.values_of_call;
    }
    return call <= CK_FIRST_LOOKS || bytes_of_values < CK_MOST_KEPT_VALUES / 2;
}

void ck_trace_before(ck_operands *operands) {
    line_record *line = ck_index_get(&lines, ck_site_line(operands->site), sizeof *line);
    operands->keeps_values = wants_values(++line->visits) && operands->kind != CK_IS_UPLOAD;
    const bool is_seen = !is_full() && settles(operands);
    for (int i = 0; is_seen && i < operands->arrays.count; i++) {
        ck_array_operand *array = &operands->arrays.items[i];
        if (array->has_input) {
            const ck_digest digest = see_contents(operands, array);
            array->before = digest.checksum;
            operands->nans_before += digest.nans;
        }
    }
    operands->start = sd_seconds();
}

static int track_of(const ck_operands *operands) {
    static int lowest = MAIN_THREAD;
    static _Thread_local int own;
    if (own == 0) {
        own = ck_thread_id() == getpid() ? MAIN_THREAD : --lowest;
    }
    return operands->stream != NULL ? operands->stream->track : own;
}

// Another thread may log an operation while this one reads its arrays, so the log names both.
static int64_t log_array(ck_operands *operands, const ck_array_operand *array, int64_t number) {
    const ck_digest after = see_contents(operands, array);
    const ck_block *block = ck_block_at(array->span.start);
    const char *name = array->name ?: block != NULL ? block->name : "";
    if (after.known) {
        ck_log("array\t%" PRId64 "\t%016" PRIx64 "\t%016" PRIx64 "\t%" PRId64 "\t%d\t%s", number,
               array->before, after.checksum, ck_span_runs(&array->span) * array->span.width,
               ck_site_logged(block != NULL ? block->site : 0), name);
    }
    return after.nans;
}

void ck_trace_after(ck_operands *operands) {
    static int64_t operations;
    if (is_full()) {
        ck_give_up(CK_ROW_MOST_TRACED_ARRAYS);
        return;
    }
    const bool is_seen = settles(operands);
    const double seconds = sd_seconds() - operands->start;
    const int64_t number = ++operations;
    int64_t nans = 0;
    for (int i = 0; is_seen && i < operands->arrays.count; i++) {
        const ck_array_operand *array = &operands->arrays.items[i];
        if (array->may_change) {
            nans += log_array(operands, array, number);
        } else if (array->before != 0) {
            ck_log("input\t%" PRId64 "\t%016" PRIx64, number, array->before);
        }
    }
    arrays_traced += 1 + operands->arrays.count;
    ck_log("operation\t%" PRId64 "\t%d\t%s\t%d\t%.6f\t%.6f\t%d\t%016" PRIx64 "\t%" PRId64
           "\t%" PRId64,
           number, ck_site_logged(operands->site), kinds[operands->kind], track_of(operands),
           operands->start, seconds, operands->has_unseen_arrays, operands->arguments,
           operands->nans_before, nans);
}

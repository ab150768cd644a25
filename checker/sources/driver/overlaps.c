#include "checker/sources/driver/overlaps.h"

#include "checker/engine/index.h"

typedef struct {
    uint64_t stream;
    ck_timeline before; // a mark for all that the latest kernel follows
    uint64_t turn;
} latest_kernel;

static ck_index latest_kernels;

void ck_overlap_see_kernel(const ck_stream *stream) {
    latest_kernel *latest = ck_index_get(&latest_kernels, stream->key, sizeof *latest);
    latest->before = latest->before != 0 ? latest->before : ck_new_numbers(1);
    latest->turn = stream->turn;
    ck_emit_join(stream->timeline, latest->before);
}

// By the legacy stream's rules, work on another stream may come between two of a blocking one.
ck_timeline ck_overlap_begin(const ck_stream *stream) {
    const latest_kernel *latest = ck_index_find(&latest_kernels, stream->key);
    const uint64_t turn = stream->is_non_blocking ? stream->turn : stream->context->turns;
    if (latest == NULL || latest->turn != turn) {
        return 0;
    }
    const ck_timeline early = ck_new_numbers(1);
    ck_emit_join(latest->before, early);
    ck_emit_join(ck_task_now().timeline, early);
    return early;
}

#include "checker/sources/contents/nans.h"

#include "checker/engine/index.h"
#include "checker/process/settings.h"
#include "checker/process/sites.h"
#include "checker/sources/blocks.h"
#include "checker/sources/contents/contents.h"
#include "checker/sources/contents/inspector.h"
#include "checker/sources/contents/nan_log.h"
#include "checker/sources/cuda/calls.h"
#include "checker/sources/cuda/own_work.h"
#include "offload/random.h"
#include "offload/timer.h"

#include <sched.h>
#include <string.h>

static ck_index seen; // keys, which say only that something has been done once

static bool is_first_time(uint64_t key) {
    const bool is_first = ck_index_find(&seen, key) == NULL;
    ck_index_get(&seen, key, sizeof key);
    return is_first;
}

void ck_nans_poll(void) {
    for (ck_inspector *own = ck_inspectors(); own != NULL; own = own->next) {
        const volatile ck_sightings *all = own->sightings;
        while (own->sightings_read < CK_MOST_SIGHTINGS &&
               all->items[own->sightings_read].is_ready) {
            __atomic_thread_fence(__ATOMIC_ACQUIRE);
            ck_nan_log_sighting(all->items[own->sightings_read++]);
        }
        if (all->has_overflowed && ck_ledger_count(CK_ROW_MOST_SIGHTINGS) == 0) {
            ck_give_up(CK_ROW_MOST_SIGHTINGS);
        }
    }
}

// A NaN is looked into in its kernel's next launches, so the host must not have queued them all.
// A GPU that doesn't catch up may be waiting for the host.
static void keep_pace(const ck_inspector *own) {
    static bool has_given_up;
    const double deadline = sd_seconds() + CK_LONGEST_DRAIN_SECONDS;
    while ((int)(own->screens_queued - own->sightings->screens_begun) > CK_SCREENS_AHEAD &&
           !has_given_up && !ck_streams_are_held()) {
        (void)CK_UNLOCKED(sched_yield());
        has_given_up = sd_seconds() > deadline;
    }
}

// A CPU's arithmetic never makes the pattern that INT_MAX has.
static void screen_on_host(ck_screened array, ck_sighting sighting) {
    const ck_range range = {(int64_t)array.start, (int64_t)array.end};
    const int64_t count = (ck_range_size(range) + 7) / 8;
    char *bytes = ck_contents_copy(range);
    if (bytes == NULL) {
        ck_give_up(CK_ROW_UNSCREENED);
        return;
    }
    ck_word *pairs = ck_allocated(realloc(bytes, 8 * (count + 1)));
    memset((char *)pairs + ck_range_size(range), 0, 8 * count - ck_range_size(range));
    for (int64_t half = 0; half < 2 * count; half++) {
        const unsigned pattern = ck_nan_pattern(pairs[half / 2], half % 2);
        if (pattern > 1 && ck_index_find(&seen, array.key + pattern) == NULL &&
            (pattern >= CK_FIRST_PATTERN_OF_A_DOUBLE ||
             ck_type_around(pairs, count, half / 2) == CK_AS_FLOATS)) {
            is_first_time(array.key + pattern);
            sighting.address = array.start + 4 * half;
            sighting.bits = pairs[half / 2];
            sighting.word = half % 2;
            ck_nan_log_sighting(sighting);
        }
    }
    free(pairs);
}

typedef struct {
    const ck_operands *operands;
    ck_screen work;
    int count;
} batch;

static ck_context *context_for(const ck_operands *operands) {
    return operands->stream != NULL ? operands->stream->context : ck_context_now();
}

static bool screen_at_once(ck_inspector *inspector, batch *own) {
    ck_context *context = context_for(own->operands);
    const int mode = ck_own_work_begin(context);
    void *stream = ck_own_stream(context);
    const bool is_done = ck_inspector_screen(inspector, stream, &own->work, own->count) &&
                         CK_CUDA(cuStreamSynchronize, stream) == 0;
    ck_own_work_end(mode);
    return is_done;
}

static void flush(batch *own) {
    if (own->count == 0) {
        return;
    }
    const ck_stream *stream = own->operands->stream;
    ck_inspector *inspector = ck_inspector_of(context_for(own->operands)->handle);
    const bool is_queued =
        inspector != NULL &&
        (stream != NULL ? ck_inspector_screen(inspector, stream->handle, &own->work, own->count)
                        : screen_at_once(inspector, own));
    if (is_queued) {
        keep_pace(inspector);
    } else {
        ck_give_up(CK_ROW_UNSCREENED);
    }
    own->count = 0;
}

// A region's own map is a new buffer each time, so it is known by its line and its host's copy.
static uint64_t key_of_block(const ck_block *block) {
    return sd_random_bits(block->site, block->host != 0 ? block->host : block->range.start);
}

// Reading managed memory would move it.
static bool can_reach(const ck_context *context, ck_block block) {
    if (block.kind == CK_PINNED) {
        return ck_gpu_has_address(block.range.start);
    }
    return block.kind == CK_ON_DEVICE &&
           (block.context == NULL || block.context == context->handle);
}

// On a GPU, a region is screened as its kernel.
static void add(batch *own, const ck_array_operand *array) {
    const ck_operands *operands = own->operands;
    ck_range range = ck_range_of_span(&array->span);
    const ck_block *block = array->is_on_host ? NULL : ck_block_at(range.start);
    const ck_block *of_cuda = ck_cuda_block_at(range.start);
    if (block == NULL || (of_cuda != NULL && operands->kind == CK_IS_REGION)) {
        return;
    }
    range = ck_range_within(range, block->range);
    const uint64_t line = sd_random_bits(ck_site_line(operands->site), own->work.kind);
    const ck_screened screened = {range.start, range.end,
                                  sd_random_bits(line, key_of_block(block))};
    if (of_cuda == NULL || (of_cuda->kind == CK_ON_DEVICE && ck_inspectors() == NULL)) {
        screen_on_host(screened, (ck_sighting){.number = own->work.number, .kind = own->work.kind});
    } else if (!can_reach(context_for(operands), *of_cuda)) {
        ck_give_up(CK_ROW_UNSCREENED);
    } else {
        own->work.arrays[own->count++] = screened;
    }
    if (own->count == CK_SCREENED_AT_ONCE) {
        flush(own);
    }
}

static bool takes_part(const ck_operands *operands, const ck_array_operand *array) {
    return !array->is_on_host && ck_block_at(array->span.start) != NULL &&
           (operands->kind != CK_IS_REGION || ck_cuda_block_at(array->span.start) == NULL);
}

// What a buffer holds before its first use is not the operation's doing.
void ck_nans_before(ck_operands *operands) {
    ck_nans_poll();
    operands->number = ck_nan_log_operation(operands);
    batch fresh = {operands, {.number = operands->number, .kind = CK_FOUND_BEFORE}};
    for (int i = 0; i < operands->arrays.count; i++) {
        const ck_array_operand *array = &operands->arrays.items[i];
        ck_block *block = takes_part(operands, array) ? ck_block_at(array->span.start) : NULL;
        if (block == NULL) {
            continue;
        }
        const bool is_fresh = block->first_use == 0;
        block->first_use = is_fresh ? operands->number : block->first_use;
        const ck_array_operand whole = {ck_span_of_range(block->range)};
        if (array->has_input &&
            is_first_time(sd_random_bits(key_of_block(block), ck_site_line(operands->site)))) {
            ck_nan_log_input(operands->site, block);
        }
        if (is_fresh && operands->kind != CK_IS_UPLOAD && operands->kind != CK_IS_COPY) {
            add(&fresh, &whole);
        }
    }
    flush(&fresh);
}

void ck_nans_after(const ck_operands *operands) {
    batch outputs = {operands, {.number = operands->number, .kind = CK_FOUND_AFTER}};
    for (int i = 0; i < operands->arrays.count; i++) {
        if (operands->arrays.items[i].may_change) {
            add(&outputs, &operands->arrays.items[i]);
        }
    }
    flush(&outputs);
    if (operands->has_unseen_arrays) {
        ck_give_up(CK_ROW_UNSCREENED);
    }
    ck_nans_poll();
}

uint64_t ck_nans_look(const ck_operands *operands, bool *is_watching) {
    static int64_t bytes_looked_at;
    int64_t bytes = CK_LEAST_BYTES_OF_A_LOOK;
    uint64_t key = sd_random_bits(0, ck_site_line(operands->site));
    const bool is_new = is_first_time(key);
    for (int i = 0; i < operands->arrays.count; i++) {
        const ck_block *block = ck_block_at(operands->arrays.items[i].span.start);
        key = sd_random_bits(key, block != NULL ? key_of_block(block) : 0);
        bytes += operands->arrays.items[i].span.width;
    }
    const int64_t watched = ck_nan_log_take_watch(operands->site);
    const bool is_early = bytes_looked_at + bytes <= CK_BYTES_LOOKED_AT_FOR_NAN;
    const ck_inspector *own = ck_inspector_of(operands->stream->context->handle);
    if (own == NULL || !(is_new || is_early || watched != 0 || ck_options.thorough)) {
        return 0;
    }
    bytes_looked_at += bytes;
    if (watched != 0 && !*is_watching) {
        *is_watching = true;
        ck_inspector_watch(own, operands->stream, watched);
    }
    const bool has_new_buffers = is_first_time(sd_random_bits(key, 1));
    return operands->number << CK_NUMBER_SHIFT | own->table |
           (has_new_buffers ? CK_TELLS_TOUCHES : 0);
}

// CUDA's allocations and copies, and cuBLAS's helpers for copying.
#include "checker/core/driver.h"
#include "checker/core/history.h"
#include "checker/core/streams.h"
#include "checker/core/work.h"
#include "checker/hooks/hooks.h"

// The host can write to managed memory, and memory from a stream may still be in use there.
static void allocate(ck_call *call) {
    if (ck_forward(call) && call->words[1] > 0) {
        const int64_t start = *(int64_t *)ck_pointer(call, 0);
        const bool plain = !ck_is_named(call, "Managed") && !ck_is_named(call, "Async");
        ck_buffer *buffer = ck_history_begin(call, start, call->words[1], -1, plain);
        if (ck_is_named(call, "Managed")) {
            buffer->unseen_work = UINT64_MAX;
        }
    }
}

static void forget(int64_t address) {
    ck_buffer *buffer = ck_buffer_at(address);
    if (buffer != NULL && buffer->range.start == address) {
        ck_buffer_remove(buffer);
    }
}

static void free_after_waiting(ck_call *call) {
    const int device = ck_driver_current_device();
    forget(call->words[0]);
    ck_streams_release();
    if (ck_forward(call) && call->words[0] != 0) {
        ck_apply((ck_event){.kind = CK_WAIT_DEVICE, .device = device});
    }
}

// The driver orders the memory's next use, so the free itself is not kept as pending.
static void free_in_stream(ck_call *call) {
    forget(call->words[0]);
    ck_hook_unmodelled(call);
}

static ck_memory_kind kind_of(int64_t address) {
    int device = 0;
    return ck_buffer_at(address) != NULL ? CK_ON_DEVICE : ck_driver_memory_kind(address, &device);
}

// By CUDA's rules, a plain copy blocks unless it stays on the device. An asynchronous one blocks
// when it ends in pageable memory, and has read pageable memory by the time it returns.
static void submit_copy(ck_call *call, ck_span target, ck_span source, int stream_argument) {
    const bool asynchronous = ck_is_named(call, "Async");
    const ck_memory_kind to = kind_of(target.start);
    const ck_memory_kind from = kind_of(source.start);
    const bool on_device = to == CK_ON_DEVICE && from == CK_ON_DEVICE;
    ck_work work = {
        .stream = ck_stream_number(call, asynchronous ? call->words[stream_argument] : 0),
        .device = -1,
        .blocks = asynchronous ? to == CK_PAGEABLE : !on_device,
    };
    if (from != CK_PAGEABLE) {
        ck_work_add(&work, (ck_operand){source, .reads = true, .anywhere = true});
    }
    ck_work_add(&work, (ck_operand){target, .writes = true, .anywhere = true});

    const bool upload = to == CK_ON_DEVICE && (from == CK_PAGEABLE || from == CK_PINNED);
    if (ck_work_submit(call, &work) && upload &&
        ck_history_escape_through(ck_address(source.start), source.width)) {
        ck_buffer *table = ck_buffer_at(target.start);
        if (table != NULL) {
            table->holds_pointers = true;
        }
    }
}

static void copy(ck_call *call) {
    const int64_t *word = call->words;
    const int stream_argument = ck_is_named(call, "cudaMemcpy") ? 4 : 3;
    submit_copy(call, ck_span_of(word[0], word[2]), ck_span_of(word[1], word[2]), stream_argument);
}

static void copy_2d(ck_call *call) {
    const int64_t *word = call->words;
    submit_copy(call, ck_span_repeat(ck_span_of(word[0], word[4]), word[5], word[1]),
                ck_span_repeat(ck_span_of(word[2], word[4]), word[5], word[3]), 7);
}

// The arguments are: rows (for a matrix only), columns, element size, and then the source and the
// target, each with its leading dimension.
static void copy_for_blas(ck_call *call) {
    const int first = ck_is_named(call, "Matrix");
    const int64_t element = ck_count(call, first + 1);
    const int64_t width = element * (first ? ck_count(call, 0) : 1);
    ck_span spans[2];
    for (int i = 0; i < 2; i++) {
        const int pointer = first + 2 + 2 * i;
        spans[i] = ck_span_repeat(ck_span_of(call->words[pointer], width), ck_count(call, first),
                                  element * ck_count(call, pointer + 1));
    }
    submit_copy(call, spans[1], spans[0], first + 6);
}

static void set(ck_call *call) {
    const int64_t stream = ck_is_named(call, "Async") ? call->words[3] : 0;
    ck_work work = {.stream = ck_stream_number(call, stream), .device = -1};
    work.blocks = !ck_is_named(call, "Async") && kind_of(call->words[0]) == CK_PINNED;
    ck_work_add(&work, (ck_operand){ck_span_of(call->words[0], call->words[2]), .writes = true});
    ck_work_submit(call, &work);
}

const ck_hook ck_memory_hooks[] = {
    {"@(cudaMalloc|cudaMallocAsync|cudaMallocManaged|cuMemAlloc)", allocate},
    {"@(cudaFree|cuMemFree)", free_after_waiting},
    {"cudaFreeAsync", free_in_stream},
    {"@(cudaMemcpy|cuMemcpy?(HtoD|DtoH|DtoD))?(Async)", copy},
    {"cudaMemcpy2D?(Async)", copy_2d},
    {"cublas[SG]et@(Vector|Matrix)?(Async)", copy_for_blas},
    {"cudaMemset?(Async)", set},
    {0},
};

#include "checker/sources/contents/inspector.h"

#include "checker/sources/cuda/calls.h"
#include "checker/sources/cuda/device_code.h"
#include "checker/sources/cuda/own_work.h"

#include <pthread.h>

static ck_inspector *inspectors;

static bool set_address(const ck_inspector *own, size_t offset, int64_t address, void *stream) {
    const int64_t place = own->table + (int64_t)offset;
    return CK_CUDA(cuMemsetD32Async, place, (unsigned)address, 1, stream) == 0 &&
           CK_CUDA(cuMemsetD32Async, place + 4, address >> 32, 1, stream) == 0;
}

static bool make(ck_inspector *made, const char *file, void *stream) {
    const ck_pinned sightings = ck_own_pinned_memory(sizeof(ck_sightings));
    made->sightings = sightings.on_host;
    void *module = NULL;
    return made->sightings != NULL && CK_CUDA(cuModuleLoad, &module, file) == 0 &&
           CK_CUDA(cuModuleGetFunction, &made->add_up, module, "add_up") == 0 &&
           CK_CUDA(cuModuleGetFunction, &made->screen, module, "screen") == 0 &&
           CK_CUDA(cuMemAlloc_v2, &made->table, sizeof(ck_inspection_table)) == 0 &&
           CK_CUDA(cuMemsetD32Async, made->table, 0, sizeof(ck_inspection_table) / 4, stream) ==
               0 &&
           set_address(made, offsetof(ck_inspection_table, sightings), sightings.on_device,
                       stream) &&
           CK_CUDA(cuStreamSynchronize, stream) == 0;
}

void ck_inspector_open(ck_context *context) {
    const char *file = ck_device_code_file("inspector", context->device);
    if (file == NULL) {
        return;
    }
    ck_inspector made = {context->handle};
    const int mode = ck_own_work_begin(context);
    const bool is_ready = make(&made, file, ck_own_stream(context));
    ck_own_work_end(mode);
    if (is_ready) {
        made.next = inspectors;
        inspectors = CK_NEW(ck_inspector);
        *inspectors = made;
    }
}

void ck_inspector_close(void *context) {
    ck_inspector *own = ck_inspector_of(context);
    if (own != NULL) {
        own->context = NULL;
    }
}

ck_inspector *ck_inspectors(void) {
    return inspectors;
}

ck_inspector *ck_inspector_of(void *context) {
    ck_inspector *found = inspectors;
    while (found != NULL && (found->context != context || context == NULL)) {
        found = found->next;
    }
    return found;
}

static bool launch(void *kernel, int64_t blocks, int rows, void *stream, void **parameters) {
    return CK_CUDA(cuLaunchKernel, kernel, (unsigned)blocks, rows, 1, CK_SCREEN_THREADS, 1, 1, 0,
                   stream, parameters, NULL) == 0;
}

// Each thread ends with atomics on the same few words, so it takes many.
static int64_t blocks_to_add_up(int64_t bytes) {
    const int64_t words_of_a_block = 256L * CK_SCREEN_THREADS;
    return ck_least((int64_t)ck_words_of_a_tally(bytes) / words_of_a_block + 1, 32);
}

bool ck_inspector_add_up(void *context, ck_range range, bool has_pointers, ck_tally *tallies) {
    static pthread_mutex_t tallies_in_use = PTHREAD_MUTEX_INITIALIZER;
    ck_inspector *own = ck_inspector_of(context);
    if (own == NULL || (range.start | range.end) % 4 != 0) {
        return false;
    }
    int64_t bytes = ck_range_size(range);
    unsigned skips_pointers = has_pointers;
    void *parameters[] = {&own->table, &range.start, &bytes, &skips_pointers};
    const int64_t totals = own->table + (int64_t)offsetof(ck_inspection_table, tallies);
    const size_t size = CK_TALLIES * sizeof *tallies;
    (void)CK_UNLOCKED(pthread_mutex_lock(&tallies_in_use));
    const int mode = ck_own_work_begin(ck_context_of(context));
    void *stream = ck_own_stream(ck_context_of(context));
    const bool is_done =
        CK_CUDA(cuMemsetD32Async, totals, 0, size / 4, stream) == 0 &&
        launch(own->add_up, blocks_to_add_up(bytes), CK_TALLIES, stream, parameters) &&
        CK_CUDA(cuMemcpyDtoHAsync_v2, tallies, totals, size, stream) == 0 &&
        CK_CUDA(cuStreamSynchronize, stream) == 0;
    ck_own_work_end(mode);
    pthread_mutex_unlock(&tallies_in_use);
    return is_done;
}

bool ck_inspector_screen(ck_inspector *own, void *stream, ck_screen *work, int arrays) {
    int64_t most_bytes = 0;
    for (int i = 0; i < arrays; i++) {
        most_bytes =
            ck_greatest(most_bytes, (int64_t)(work->arrays[i].end - work->arrays[i].start));
    }
    const int64_t bytes_of_a_block = 8L * 16 * CK_SCREEN_THREADS;
    void *parameters[] = {&own->table, work};
    const bool is_queued = launch(own->screen, ck_least(most_bytes / bytes_of_a_block + 1, 2048),
                                  arrays, stream, parameters);
    own->screens_queued += is_queued;
    return is_queued;
}

void ck_inspector_watch(const ck_inspector *own, const ck_stream *stream, int64_t address) {
    set_address(own, offsetof(ck_inspection_table, watched), address, stream->handle);
}

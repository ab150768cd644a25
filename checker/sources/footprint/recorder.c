#include "checker/sources/footprint/recorder.h"

#include "checker/ledger/ledger.h"
#include "checker/process/settings.h"
#include "checker/sources/cuda/calls.h"
#include "checker/sources/cuda/own_work.h"
#include "offload/random.h"

static ck_recorder *recorders;

static size_t table_bytes(int slot_bits) {
    return sizeof(ck_table) + ck_bytes_of_pages(slot_bits);
}

static bool set_in_table(const ck_recorder *made, size_t offset, unsigned value, void *stream) {
    return CK_CUDA(cuMemsetD32Async, made->table + (int64_t)offset, value, 1, stream) == 0;
}

static bool point_in_table(const ck_recorder *made, size_t offset, int64_t address, void *stream) {
    return set_in_table(made, offset, (unsigned)address, stream) &&
           set_in_table(made, offset + sizeof(unsigned), address >> 32, stream);
}

static bool fill_table(const ck_recorder *made, size_t bytes, void *stream) {
    const sd_shake_settings shaking = sd_shake_current();
    const unsigned seed = shaking.enabled ? (unsigned)sd_random_bits(shaking.seed, 0) | 1 : 0;
    const int64_t chunks = made->table + (int64_t)table_bytes(made->slot_bits);
    return CK_CUDA(cuMemsetD32Async, made->table, 0, bytes / sizeof(unsigned), stream) == 0 &&
           point_in_table(made, offsetof(ck_table, ring), made->ring_on_device, stream) &&
           point_in_table(made, offsetof(ck_table, chunks), chunks, stream) &&
           set_in_table(made, offsetof(ck_table, shaking_seed), seed, stream) &&
           set_in_table(made, offsetof(ck_table, is_thorough), ck_options.thorough, stream) &&
           CK_CUDA(cuStreamSynchronize, stream) == 0;
}

static bool make_table(ck_recorder *made, void *stream) {
    size_t free_bytes = 0;
    size_t all_bytes = 0;
    (void)CK_CUDA(cuMemGetInfo_v2, &free_bytes, &all_bytes);
    made->slot_bits = CK_MOST_SLOT_BITS;
    while (made->slot_bits > CK_FEWEST_SLOT_BITS &&
           table_bytes(made->slot_bits) > free_bytes / CK_TABLE_SHARE) {
        made->slot_bits--;
    }
    const size_t bytes =
        table_bytes(made->slot_bits) + (size_t)ck_chunks_for(made->slot_bits) * CK_CHUNK_BYTES;
    int64_t start = 0;
    if (CK_CUDA(cuMemAlloc_v2, &start, bytes + CK_TABLE_ALIGNMENT) != 0) {
        return false;
    }
    made->table = (start / CK_TABLE_ALIGNMENT + 1) * CK_TABLE_ALIGNMENT;
    return made->table >> CK_LAUNCH_SHIFT == 0 && fill_table(made, bytes, stream);
}

bool ck_recorder_make(ck_context *context, const char *collector_file) {
    ck_recorder *made = CK_NEW(ck_recorder);
    void *module = NULL;
    const int mode = ck_own_work_begin(context);
    const ck_pinned ring = ck_own_pinned_memory(sizeof(ck_ring));
    made->ring = ring.on_host;
    made->ring_on_device = ring.on_device;
    const bool is_ready = made->ring != NULL && make_table(made, ck_own_stream(context)) &&
                          CK_CUDA(cuModuleLoad, &module, collector_file) == 0 &&
                          CK_CUDA(cuModuleGetFunction, &made->collector, module, "collect") == 0;
    ck_own_work_end(mode);
    if (!is_ready) {
        free(made);
        return false;
    }
    made->context = context->handle;
    made->next = recorders;
    recorders = made;
    return true;
}

ck_recorder *ck_recorder_of(void *context) {
    ck_recorder *found = recorders;
    while (found != NULL && found->context != context) {
        found = found->next;
    }
    return found;
}

unsigned ck_recorder_lend(ck_recorder *recorder, ck_timeline stream) {
    for (unsigned number = 1; number <= CK_ARENAS; number++) {
        ck_arena_use *use = &recorder->arenas[number];
        if (use->launches == 0 || use->stream == stream) {
            *use = (ck_arena_use){stream, use->launches + 1};
            return number;
        }
    }
    return 0;
}

bool ck_recorder_collect(const ck_recorder *recorder, unsigned number, unsigned arena,
                         ck_stream *stream) {
    void *parameters[] = {(void *)&recorder->table, (void *)&recorder->slot_bits, &number, &arena};
    const unsigned blocks = (1U << recorder->slot_bits) / CK_SLOTS_PER_BLOCK;
    return CK_CUDA(cuLaunchKernel, recorder->collector, blocks, 1, 1, CK_COLLECTOR_THREADS, 1, 1, 0,
                   stream->handle, parameters, NULL) == 0;
}

static void read_ring(volatile ck_ring *ring, void (*take)(ck_record record)) {
    for (ck_word number = ring->records_read;; number++) {
        volatile ck_word *halves = ring->records[number % CK_RING_RECORDS].halves;
        const ck_record record = {.halves = {halves[0], halves[1]}};
        if (record.halves[0] == 0 || record.halves[1] == 0 || ring->stalled) {
            __atomic_store_n(&ring->records_read, number, __ATOMIC_RELEASE);
            return;
        }
        halves[0] = halves[1] = 0;
        take(record);
    }
}

bool ck_recorders_read(void (*take)(ck_record record)) {
    bool goes_on = true;
    for (ck_recorder *own = recorders; own != NULL; own = own->next) {
        read_ring(own->ring, take);
        if (own->ring->stalled && own->context != NULL) {
            ck_give_up(CK_ROW_STALLED);
            own->context = NULL;
            goes_on = false;
        }
    }
    return goes_on;
}

void ck_recorders_each_ring(void (*visit)(const ck_ring *ring, void *argument), void *argument) {
    for (const ck_recorder *own = recorders; own != NULL; own = own->next) {
        visit(own->ring, argument);
    }
}

int ck_recorders_failure(void) {
    int status = 0;
    for (const ck_recorder *own = recorders; own != NULL && status == 0; own = own->next) {
        status = own->context != NULL ? ck_context_failure(ck_context_of(own->context)) : 0;
    }
    return status;
}

#include "checker/sources/footprint/observer.h"

#include "checker/interpose/modules.h"
#include "checker/ledger/ledger.h"
#include "checker/sources/cuda/calls.h"
#include "checker/sources/cuda/own_work.h"
#include "checker/sources/footprint/patches.h"
#include "checker/sources/footprint/runs.h"
#include "offload/timer.h"

#include <sys/mman.h>

static const double busy_pause_seconds = 0.001;
static const double idle_pause_seconds = 0.02;
static const double longest_settling_seconds = 3;

enum {
    SHARE_OF_FREE_MEMORY = 32, // the table takes at most one part in this many
    FEWEST_SLOT_BITS = 8,
    MOST_HELD_EVENTS = 500000, // behind a kernel that goes on and on
};

typedef struct {
    void *context; // NULL once it has ended
    int64_t table;
    int slot_bits;
    ck_ring *ring;
    int64_t ring_on_device;
    void *collector;
} shadow;

struct ck_observation {
    unsigned number;
    shadow *shadow;
    ck_access kernel;
    ck_place *place; // NULL before it is placed, and after it is judged
    bool is_queued;  // with its collector
    ck_reach reach;
    ck_records records;
};

static CK_LIST(shadow *) shadows;
static ck_observation *by_number[CK_LAUNCHES];
static int unjudged;

static void judge(ck_observation *observation, bool is_whole) {
    if (observation->place == NULL) {
        return;
    }
    if (is_whole) {
        ck_runs_emit(observation->records, observation->kernel, observation->reach,
                     observation->place);
    } else {
        ck_give_up(CK_ROW_JUDGED_BY_ARGUMENTS);
        ck_reach_emit(observation->reach, observation->kernel, observation->place);
    }
    ck_place_close(observation->place);
    observation->place = NULL;
    unjudged--;
}

static void finish(ck_observation *observation, bool is_whole) {
    judge(observation, is_whole);
    by_number[observation->number] = NULL;
    free(observation->reach.items);
    free(observation->records.items);
    free(observation);
}

static void take(ck_record record) {
    ck_observation *observation = by_number[record.fields.launch];
    if (observation != NULL && record.fields.kind >= CK_RECORD_DONE) {
        finish(observation, record.fields.kind == CK_RECORD_DONE);
    } else if (observation != NULL) {
        CK_APPEND(observation->records, record);
    }
}

static void read_ring(volatile ck_ring *ring) {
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

void ck_observer_give_up(void) {
    for (int number = 1; number < CK_LAUNCHES && unjudged > 0; number++) {
        if (by_number[number] != NULL && by_number[number]->is_queued) {
            judge(by_number[number], false);
        }
    }
}

void ck_observer_poll(void) {
    bool is_stuck = ck_queue_length() > MOST_HELD_EVENTS;
    for (int i = 0; i < shadows.count; i++) {
        shadow *own = shadows.items[i];
        read_ring(own->ring);
        if (own->ring->stalled && own->context != NULL) {
            ck_give_up(CK_ROW_STALLED);
            own->context = NULL;
            is_stuck = true;
        }
    }
    if (is_stuck) {
        ck_observer_give_up();
    }
}

void ck_observer_settle(void) {
    const double deadline = sd_seconds() + longest_settling_seconds;
    ck_streams_release();
    ck_observer_poll();
    while (unjudged > 0 && sd_seconds() < deadline) {
        ck_pause(busy_pause_seconds);
        ck_observer_poll();
    }
    ck_observer_give_up();
}

// The ring must be read even while every thread of the program waits.
static void *keep_reading(void *unused) {
    ck_lock();
    while (true) {
        ck_observer_poll();
        ck_pause(unjudged > 0 ? busy_pause_seconds : idle_pause_seconds);
    }
    return unused;
}

// This comes before the driver's own handler, which ends the kernels.
static void settle_at_exit(void) {
    if (unjudged > 0 && ck_lock_within(longest_settling_seconds)) {
        ck_observer_settle();
        ck_unlock();
    }
}

static size_t table_bytes(int slot_bits) {
    return sizeof(ck_shadow) + (CK_SLOT_WORDS * sizeof(unsigned) << slot_bits);
}

static bool make_table(shadow *made, void *stream) {
    size_t free_bytes = 0;
    size_t all_bytes = 0;
    (void)CK_CUDA(cuMemGetInfo_v2, &free_bytes, &all_bytes);
    made->slot_bits = CK_MOST_SLOT_BITS;
    while (made->slot_bits > FEWEST_SLOT_BITS &&
           table_bytes(made->slot_bits) > free_bytes / SHARE_OF_FREE_MEMORY) {
        made->slot_bits--;
    }
    const size_t bytes = table_bytes(made->slot_bits);
    int64_t start = 0;
    if (CK_CUDA(cuMemAlloc_v2, &start, bytes + CK_TABLE_ALIGNMENT) != 0) {
        return false;
    }
    made->table = (start / CK_TABLE_ALIGNMENT + 1) * CK_TABLE_ALIGNMENT;
    return made->table >> CK_LAUNCH_SHIFT == 0 &&
           CK_CUDA(cuMemsetD32Async, made->table, 0, bytes / sizeof(unsigned), stream) == 0 &&
           CK_CUDA(cuStreamSynchronize, stream) == 0;
}

// The memory is the checker's own, so it can be read after CUDA has ended.
static bool make_ring(shadow *made) {
    made->ring =
        mmap(NULL, sizeof(ck_ring), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    return made->ring != MAP_FAILED &&
           CK_CUDA(cuMemHostRegister_v2, made->ring, sizeof(ck_ring),
                   CU_MEMHOSTREGISTER_DEVICEMAP) == 0 &&
           CK_CUDA(cuMemHostGetDevicePointer_v2, &made->ring_on_device, made->ring, 0) == 0;
}

static bool start_reading(void) {
    static bool is_reading;
    if (!is_reading) {
        is_reading = ck_start_thread(keep_reading) && atexit(settle_at_exit) == 0;
    }
    return is_reading;
}

void ck_observer_open(ck_context *context) {
    const char *file = ck_collector_file(context->device);
    if (file == NULL) {
        return;
    }
    shadow *made = CK_NEW(shadow);
    void *module = NULL;
    const int mode = ck_own_work_begin(context);
    const bool is_ready = make_table(made, ck_own_stream(context)) && make_ring(made) &&
                          CK_CUDA(cuModuleLoad, &module, file) == 0 &&
                          CK_CUDA(cuModuleGetFunction, &made->collector, module, "collect") == 0 &&
                          start_reading();
    ck_own_work_end(mode);
    if (is_ready) {
        made->context = context->handle;
        CK_APPEND(shadows, made); // NOLINT(bugprone-sizeof-expression)
    } else {
        ck_give_up(CK_ROW_PATCHING);
        free(made);
    }
}

static shadow *shadow_of(void *context) {
    for (int i = 0; i < shadows.count; i++) {
        if (shadows.items[i]->context == context) {
            return shadows.items[i];
        }
    }
    return NULL;
}

void ck_observer_close(void *context) {
    shadow *own = shadow_of(context);
    if (own != NULL) {
        ck_observer_settle();
        own->context = NULL;
    }
}

// A graph's node keeps its last launch's data, so one that is not observed must be told so.
ck_observation *ck_observation_begin(const Sanitizer_LaunchData *data) {
    static unsigned number;
    if (!ck_is_patched(data->module)) {
        return NULL;
    }
    number = number % (CK_LAUNCHES - 1) + 1;
    shadow *own = shadow_of(data->context);
    ck_observation *observation = NULL;
    int64_t launch_data = 0;
    if (own != NULL && by_number[number] == NULL) {
        observation = by_number[number] = CK_NEW(ck_observation);
        *observation = (ck_observation){number, .shadow = own};
        launch_data = (int64_t)((ck_word)number << CK_LAUNCH_SHIFT) | own->table | own->slot_bits;
    }
    const bool is_set =
        CK_IGNORED(ck_sanitizer.sanitizerSetLaunchCallbackData(
            data->hLaunch, data->function, data->hStream, ck_address(launch_data))) == 0;
    if (!is_set && observation != NULL) {
        finish(observation, false);
        return NULL;
    }
    return observation;
}

void ck_observation_place(ck_observation *observation, ck_access kernel) {
    observation->kernel = kernel;
    observation->place = ck_place_keep();
    unjudged++;
}

void ck_observation_set_reach(ck_observation *observation, ck_reach reach) {
    observation->reach = reach;
}

// Once the collector is queued, another thread may finish the observations.
static void collect_series(shadow own, unsigned first, unsigned count, ck_stream *stream) {
    void *parameters[] = {&own.table, &own.ring_on_device, &first, &count};
    const unsigned blocks = (1U << own.slot_bits) / CK_SLOTS_PER_BLOCK;
    if (CK_CUDA(cuLaunchKernel, own.collector, blocks, 1, 1, CK_COLLECTOR_THREADS, 1, 1, 0,
                stream->handle, parameters, NULL) != 0) {
        for (unsigned number = first; number < first + count; number++) {
            judge(by_number[number], false); // its number stays taken, as its pages do
        }
    }
}

void ck_observations_collect(ck_observation *const *observations, int count, ck_stream *stream) {
    for (int first = 0, end = 0; first < count; first = end) {
        const ck_observation start = *observations[first];
        while (end < count && observations[end]->number == start.number + end - first &&
               observations[end]->shadow == start.shadow) {
            observations[end++]->is_queued = true;
        }
        collect_series(*start.shadow, start.number, end - first, stream);
    }
}

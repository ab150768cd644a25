// GCC's target constructs with `nowait` or `depend`. The order is dealt with here, and the
// construct then goes on to sources/gnu/ as a blocking one.
#include "checker/engine/index.h"
#include "checker/process/lock.h"
#include "checker/sources/sources.h"
#include "checker/sources/tasks/constructs.h"
#include "checker/sources/tasks/gnu_depend.h"
#include "checker/sources/tasks/hooks.h"

// From gomp-constants.h.
enum {
    FLAG_NOWAIT = 1,
    TASK_FLAG_DEPEND = 1 << 3,
    MAP_FIRSTPRIVATE = 12,
    DEFAULT_DEVICE = -1,
    HOST_FALLBACK = -2,
    VALUE_FOLLOWS = 1 << 7, // of a region's launch arguments
};

// The positions of the arguments, from the number of items on.
enum {
    COUNT,
    ADDRESSES,
    SIZES,
    KINDS,
    FLAGS,
    DEPEND,
    LAUNCH, // only of a region
    MOST_ARGUMENTS = 10,
};

typedef struct {
    uint64_t key;
    void *blocking; // the stub
    int first;      // the position of the number of items
    bool is_region;
    void *real;
    int (*count_devices)(void);
    void (*wait)(void *depend);
    void (*create)(void (*)(void *), void *, void *, long, long, bool, unsigned, void *, int,
                   void *);
} target_row;

typedef struct {
    const target_row *row;
    ck_job *job;
    int64_t words[MOST_ARGUMENTS];
    CK_LIST(void *) copies;
} construct;

static void call_blocking(void *argument) {
    const construct *own = argument;
    ck_registers registers = {.stack = own->words + CK_REGISTER_WORDS};
    memcpy(registers.words, own->words, CK_REGISTER_WORDS * sizeof(int64_t));
    ck_invoke(own->row->blocking, &registers, MOST_ARGUMENTS - CK_REGISTER_WORDS);
}

static construct construct_of(const target_row *row, const ck_registers *registers) {
    construct own = {row};
    memcpy(own.words, registers->words, CK_REGISTER_WORDS * sizeof(int64_t));
    memcpy(own.words + CK_REGISTER_WORDS, registers->stack,
           (MOST_ARGUMENTS - CK_REGISTER_WORDS) * sizeof(int64_t));
    return own;
}

static void keep_copy(construct *own, int64_t *pointer, int64_t bytes, int64_t alignment) {
    alignment = ck_greatest(alignment, sizeof(int64_t));
    void *copy = ck_allocated(aligned_alloc(alignment, (bytes / alignment + 1) * alignment));
    if (bytes > 0) {
        memcpy(copy, ck_address(*pointer), bytes);
    }
    CK_APPEND(own->copies, copy);
    *pointer = (int64_t)copy;
}

static int64_t launch_bytes(const int64_t *launch) {
    int count = 0;
    while (launch[count] != 0) {
        count += launch[count] & VALUE_FOLLOWS ? 2 : 1;
    }
    return (count + 1) * (int64_t)sizeof *launch;
}

// The program's lists and firstprivate values last only until the call returns.
static void copy_arguments(construct *own) {
    int64_t *word = own->words + own->row->first;
    const int64_t count = word[COUNT];
    keep_copy(own, &word[ADDRESSES], count * (int64_t)sizeof(void *), 1);
    keep_copy(own, &word[SIZES], count * (int64_t)sizeof(size_t), 1);
    keep_copy(own, &word[KINDS], count * (int64_t)sizeof(uint16_t), 1);
    if (!own->row->is_region) {
        return;
    }
    int64_t *addresses = ck_address(word[ADDRESSES]);
    const int64_t *sizes = ck_address(word[SIZES]);
    const uint16_t *kinds = ck_address(word[KINDS]);
    for (int64_t i = 0; i < count; i++) {
        if ((kinds[i] & UINT8_MAX) == MAP_FIRSTPRIVATE && addresses[i] != 0) {
            keep_copy(own, &addresses[i], sizes[i], (int64_t)1 << (kinds[i] >> 8));
        }
    }
    if (word[LAUNCH] != 0) {
        keep_copy(own, &word[LAUNCH], launch_bytes(ck_address(word[LAUNCH])), 1);
    }
}

static void run_deferred(void *argument) {
    construct *own = argument;
    ck_lock();
    ck_construct_run(own->job, call_blocking, own);
    ck_job_end(own->job);
    ck_unlock();
    for (int i = 0; i < own->copies.count; i++) {
        free(own->copies.items[i]);
    }
    free((void *)own->copies.items);
}

static bool falls_back(const construct *own) {
    const int device = (int)own->words[0];
    if (!own->row->is_region) {
        return false;
    }
    const int devices = own->row->count_devices();
    return devices == 0 || device < DEFAULT_DEVICE || device >= devices;
}

static void run_fallback(void **items) {
    run_deferred(items[0]);
}

// The runtime defers a region that runs on the host even where it wouldn't defer a task.
static void defer_on_host(construct *own, void *depend) {
    void (*submit)(int, void (*)(void **), size_t, void **, size_t *, uint16_t *, unsigned, void *,
                   void *) = own->row->real;
    void *address = own;
    size_t bytes = sizeof *own;
    uint16_t kind = MAP_FIRSTPRIVATE | __builtin_ctz(_Alignof(construct)) << 8;
    submit(HOST_FALLBACK, run_fallback, 1, &address, &bytes, &kind, FLAG_NOWAIT, depend,
           ck_address(own->words[own->row->first + LAUNCH]));
}

static void wait_for(ck_call *call, void *depend) {
    const target_row *row = call->routine->row;
    ck_operation_enter(&call->operation);
    CK_UNLOCKED((row->wait(depend), 0));
    ck_operation_leave(&call->operation);
}

// As in the runtime itself, a data construct is deferred only if it must wait, and a region never
// is on NVIDIA's GPUs.
static void run_ordered(ck_call *call) {
    const target_row *row = call->routine->row;
    construct own = construct_of(row, call->registers);
    int64_t *word = own.words + row->first;
    int64_t *depend = ck_address(word[DEPEND]);
    const bool is_deferred = word[FLAGS] & FLAG_NOWAIT;
    const ck_dependences list = ck_gnu_read_dependences(depend);
    const bool must_wait = ck_siblings_block(ck_job_now()->dependent_children, &list);
    word[FLAGS] &= ~(int64_t)FLAG_NOWAIT;
    word[DEPEND] = 0;
    if (!is_deferred) {
        wait_for(call, depend);
        ck_job_follow(list);
        CK_UNLOCKED((call_blocking(&own), 0));
        return;
    }
    own.job = ck_construct_create(ck_site_of(&call->operation), list);
    const int64_t list_bytes = word[COUNT] * (int64_t)sizeof(void *);
    ck_construct_guard(own.job, (ck_range){word[ADDRESSES], word[ADDRESSES] + list_bytes});
    const bool is_on_host = CK_UNLOCKED(falls_back(&own));
    if (must_wait && row->is_region && !is_on_host) {
        wait_for(call, depend);
    }
    ck_unlock();
    if (is_on_host) {
        copy_arguments(&own);
        defer_on_host(&own, depend);
    } else if (must_wait && !row->is_region) {
        copy_arguments(&own);
        row->create(run_deferred, &own, NULL, sizeof own, _Alignof(construct), true,
                    TASK_FLAG_DEPEND, depend, 0, NULL);
    } else {
        run_deferred(&own);
    }
    ck_lock();
}

static bool pass_on_if_plain(const ck_routine *routine, ck_registers *registers) {
    const target_row *row = routine->row;
    construct own = construct_of(row, registers);
    const int64_t *word = own.words + row->first;
    const bool is_plain = (word[FLAGS] & FLAG_NOWAIT) == 0 && word[DEPEND] == 0;
    const bool passes = is_plain || ck_job_now() == NULL || ck_operation_now() != NULL;
    if (passes) {
        call_blocking(&own);
    }
    return passes;
}

bool ck_gnu_targets_claim(ck_routine *routine) {
    static ck_index rows;
    const char *name = routine->activity.name;
    ck_routine blocking = {.activity.name = name, .real = routine->real};
    if (!ck_name_matches("GOMP_target_@(ext|update_ext|enter_exit_data)", name) ||
        !ck_gnu_claim(&blocking)) {
        return false;
    }
    // A stub is known by its routine's name and real function, so this one takes the other stub.
    void *stub = ck_stub_for(&blocking);
    target_row *row = ck_index_get(&rows, (uintptr_t)stub, sizeof *row);
    row->blocking = stub;
    row->is_region = strcmp(name, "GOMP_target_ext") == 0;
    row->first = row->is_region ? 2 : 1;
    row->real = routine->real;
    row->count_devices = ck_find_function_beside(routine->real, "omp_get_num_devices");
    row->wait = ck_find_function_beside(routine->real, "GOMP_taskwait_depend");
    row->create = ck_find_function_beside(routine->real, "GOMP_task");
    *routine = (ck_routine){{name}, stub, run_ordered, row, CK_FROM_PROGRAM};
    routine->shortcut = pass_on_if_plain;
    return stub != NULL && row->count_devices != NULL && row->wait != NULL && row->create != NULL;
}

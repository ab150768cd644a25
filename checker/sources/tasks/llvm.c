#include "checker/engine/index.h"
#include "checker/engine/memory.h"
#include "checker/process/lock.h"
#include "checker/sources/sources.h"
#include "offload/shake.h"

// LLVM's kmp_depend_info.
typedef struct {
    int64_t address;
    size_t bytes;
    uint8_t flags;
} dependence;

enum {
    ONLY_IN = 0x1,
    ALL_MEMORY = 0x80,
    ENTRY_ARGUMENT = 5,
};

#define FINISHED ck_mark_at(CK_TASK_MARKS, 0)  // all constructs that have run
#define FULFILLED ck_mark_at(CK_TASK_MARKS, 1) // what every dependence may wait for

typedef struct {
    uint64_t address; // of the runtime's record
    ck_task task;
    CK_LIST(dependence) dependences;
} task_record;

static ck_index tasks;

// When the last of the host's tasks with dependences ended. What it queued comes before the
// constructs that depend on it, though they were created earlier.
static uint64_t last_release;

static void forget(uint64_t address) {
    task_record *record = ck_index_find(&tasks, address);
    if (record != NULL) {
        free(record->dependences.items);
        ck_index_remove(&tasks, address);
    }
}

static bool is_all_memory(dependence item) {
    return (item.flags & ALL_MEMORY) || item.address == -1;
}

// The runtime starts a task only after those that it depends on, and before those that depend on
// it. So an item's marks hold just the tasks that this one follows.
static void acquire(const dependence *items, int count, ck_timeline timeline) {
    for (int i = 0; i < count; i++) {
        ck_emit_join(ck_mark_at(CK_WRITER_MARKS, items[i].address), timeline);
        if (items[i].flags != ONLY_IN) {
            ck_emit_join(ck_mark_at(CK_READER_MARKS, items[i].address), timeline);
        }
        if (is_all_memory(items[i])) {
            ck_emit_join(FINISHED, timeline);
            ck_emit_join(CK_HOST, timeline);
        }
    }
    if (count > 0) {
        ck_emit_join(FULFILLED, timeline);
    }
}

static void release(const dependence *items, int count, ck_timeline timeline) {
    for (int i = 0; i < count; i++) {
        const int family = items[i].flags == ONLY_IN ? CK_READER_MARKS : CK_WRITER_MARKS;
        ck_emit_join(timeline,
                     is_all_memory(items[i]) ? FULFILLED : ck_mark_at(family, items[i].address));
    }
}

// The checker stays in the round that holds libraries, and draws this delay from it too.
static void hold_back(void) {
    const double delay = sd_shake_delay(SD_HOLD_LIBRARY);
    if (delay > 0) {
        ck_pause(delay);
    }
}

// An untied task is run in parts, so its record stays until the runtime uses the address again.
static void run_task(ck_call *call) {
    const task_record *known = ck_index_find(&tasks, call->words[1]);
    task_record own = known != NULL ? *known : (task_record){.task.timeline = CK_HOST};
    const ck_timeline timeline = own.task.timeline;
    acquire(own.dependences.items, own.dependences.count, timeline);
    if (timeline != CK_HOST) {
        if (own.dependences.count > 0 && own.task.number < last_release) {
            own.task.number = last_release;
        }
        hold_back();
    }
    const ck_task outer = ck_task_switch(own.task);
    ck_forward(call);
    ck_task_switch(outer);

    // A part of an untied task may have let another thread run the rest already.
    known = ck_index_find(&tasks, call->words[1]);
    if (known != NULL) {
        release(known->dependences.items, known->dependences.count, timeline);
        last_release = timeline == CK_HOST ? ck_new_numbers(1) : last_release;
    }
    if (timeline != CK_HOST) {
        ck_emit_join(timeline, FINISHED);
        ck_emit_about(CK_END, timeline);
        forget(call->words[1]);
    }
}

static void create_task(ck_call *call) {
    const ck_routine entry = {
        {"a task", .runs_program = true}, ck_pointer(call, ENTRY_ARGUMENT), .handler = run_task};
    void *stub = ck_stub_for(&entry);
    call->words[ENTRY_ARGUMENT] = stub != NULL ? (int64_t)stub : call->words[ENTRY_ARGUMENT];
    ck_forward(call);
    forget(call->result);
}

static task_record *record_of(int64_t address) {
    task_record *record = ck_index_get(&tasks, address, sizeof *record);
    record->task.timeline = record->task.timeline != 0 ? record->task.timeline : CK_HOST;
    return record;
}

static void create_deferred(ck_call *call) {
    create_task(call);
    const uint64_t number = ck_new_numbers(1);
    record_of(call->result)->task = (ck_task){number, ck_site_of(&call->operation), number};
    ck_emit_about(CK_BEGIN, number);
    ck_emit_join(ck_task_now().timeline, number);
}

static void submit_with_dependences(ck_call *call) {
    task_record *record = record_of(call->words[2]);
    const dependence *items = ck_pointer(call, 4);
    for (int i = 0; i < ck_int(call, 3); i++) {
        CK_APPEND(record->dependences, items[i]);
    }
    ck_forward(call);
}

// Those that have run count as waited for, since the others can't have been.
static void wait_for_tasks(ck_call *call) {
    ck_forward(call);
    ck_emit_join(FINISHED, ck_task_now().timeline);
}

// The runtime merges the items in place, so they are copied first.
static void wait_for_dependences(ck_call *call) {
    const int count = ck_int(call, 2);
    dependence *items = ck_allocated(calloc(count + 1, sizeof *items));
    for (int i = 0; i < count; i++) {
        items[i] = ((const dependence *)ck_pointer(call, 3))[i];
    }
    ck_forward(call);
    acquire(items, count, ck_task_now().timeline);
    free(items);
}

static void fulfil(ck_call *call) {
    ck_emit_join(ck_task_now().timeline, FULFILLED);
    ck_forward(call);
}

static const ck_hook hooks[] = {
    {"__kmpc_omp_task_alloc", create_task},
    {"__kmpc_omp_target_task_alloc", create_deferred},
    {"__kmpc_omp_task_with_deps", submit_with_dependences},
    {"__kmpc_omp_@(wait_deps|taskwait_deps_51)", wait_for_dependences},
    {"__kmpc_@(omp_taskwait|end_taskgroup|?(cancel_)barrier|?(end_)reduce|copyprivate)",
     wait_for_tasks},
    {"__kmpc_@(fork_call?(_if)|fork_teams|end_serialized_parallel)", wait_for_tasks},
    {"omp_fulfill_event?(_)", fulfil},
    {"__tgt_interop_@(init|use|destroy|get|use60|release)", wait_for_tasks},
    {0},
};

bool ck_tasks_claim(ck_routine *routine) {
    const char *name = routine->activity.name;
    routine->is_construct = strncmp(name, "__", 2) == 0;
    routine->author = strncmp(name, "__tgt_", 6) == 0 ? CK_FROM_RUNTIME : CK_FROM_PROGRAM;
    routine->activity.runs_program = strncmp(name, "__kmpc_fork_", 12) == 0;
    return ck_hook_up(routine, hooks);
}

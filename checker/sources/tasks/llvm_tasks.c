#include "checker/sources/tasks/llvm_tasks.h"

#include "checker/engine/index.h"
#include "checker/process/lock.h"
#include "checker/sources/host/host.h"
#include "checker/sources/tasks/constructs.h"
#include "checker/sources/tasks/hooks.h"
#include "checker/sources/tasks/llvm_depend.h"

enum {
    FLAG_FINAL = 0x2,
    FLAG_DESTRUCTORS = 0x8,
    ENTRY_ARGUMENT = 5,
};

typedef void task_copier(ck_llvm_task *target, ck_llvm_task *source, int is_last);

typedef struct {
    uint64_t address; // of the runtime's record
    ck_llvm_entry *entry;
    ck_llvm_entry *destructors;
    int flags;
    int64_t bytes;
    int64_t shared_bytes;
    int creator;
    int site; // 0 unless this is a construct
    int64_t event;
    ck_job *job; // from when it is submitted
    int parts;   // that are yet to end

    // For a taskloop. Some of its records are only patterns, so a job is made when one runs.
    ck_origin origin;
    task_copier *copier;
} record;

static ck_index records;
static _Thread_local int next_site;

void ck_llvm_set_next_site(int site) {
    next_site = site;
}

static record *record_of(const void *task) {
    return ck_index_find(&records, (uintptr_t)task);
}

// An earlier record is still there if its task was cancelled. Its private variables were here.
static void add_record(const ck_llvm_task *task, record made) {
    made.address = (uintptr_t)task;
    record *own = ck_index_get(&records, made.address, sizeof *own);
    if (own->job != NULL) {
        ck_job_discard(own->job);
    }
    *own = made;
    ck_host_forget((ck_range){(int64_t)task, (int64_t)task + made.bytes + made.shared_bytes});
}

static void end_part(record *own) {
    if (--own->parts == 0) {
        ck_job_end(own->job);
        ck_index_remove(&records, own->address);
    }
}

typedef struct {
    ck_llvm_entry *code;
    int thread;
    ck_llvm_task *task;
} part;

static void call_part(void *argument) {
    const part *own = argument;
    own->code(own->thread, own->task);
}

static int run_destructors(int thread, ck_llvm_task *task) {
    ck_lock();
    record *own = record_of(task);
    ck_job_run(own->job, call_part, &(part){own->destructors, thread, task});
    end_part(own);
    ck_unlock();
    return 0;
}

static void start_job(record *own, ck_llvm_task *task, ck_job *job) {
    own->job = job;
    own->parts = 1;
    if (own->event != 0) {
        ck_job_detach(job, own->event);
    }
    if (own->flags & FLAG_DESTRUCTORS) {
        own->destructors = task->destructors;
        task->destructors = run_destructors;
        own->parts++;
    }
}

static ck_range variables_of(const record *own, const ck_llvm_task *task) {
    return (ck_range){(int64_t)(task + 1), (int64_t)task + own->bytes};
}

static int run_task(int thread, ck_llvm_task *task) {
    ck_lock();
    record *own = record_of(task);
    if (own->job == NULL) {
        start_job(own, task, ck_job_create(own->origin));
    }
    part next = {own->entry, thread, task};
    if (own->site != 0) {
        ck_construct_run(own->job, call_part, &next);
    } else {
        const ck_range variables = variables_of(own, task);
        ck_job_run_task(own->job, call_part, &next, (ck_task_body){own->entry, variables});
    }
    end_part(own);
    ck_unlock();
    return 0;
}

static void allocate_for(ck_call *call, int site) {
    const record made = {.entry = (ck_llvm_entry *)ck_pointer(call, ENTRY_ARGUMENT),
                         .flags = ck_int(call, 2),
                         .bytes = call->words[3],
                         .shared_bytes = call->words[4],
                         .creator = site == 0 ? ck_creator_of(ck_pointer(call, ENTRY_ARGUMENT)) : 0,
                         .site = site};
    call->words[ENTRY_ARGUMENT] = (int64_t)run_task;
    ck_forward(call);
    add_record(ck_address(call->result), made);
}

static void allocate_task(ck_call *call) {
    allocate_for(call, 0);
}

static void allocate_construct(ck_call *call) {
    const int site = next_site != 0 ? next_site : ck_site_of(&call->operation);
    next_site = 0;
    allocate_for(call, site);
}

static void allow_event(ck_call *call) {
    ck_forward(call);
    record *own = record_of(ck_pointer(call, 2));
    if (own != NULL) {
        own->event = call->result;
    }
}

// Its private variables include copies of the arrays that list its items.
static void submit_construct(ck_call *call, record *own, ck_dependences list) {
    ck_llvm_task *task = ck_pointer(call, 2);
    start_job(own, task, ck_construct_create(own->site, list));
    const int64_t shared = (int64_t)task->shared;
    ck_construct_guard(own->job, variables_of(own, task));
    ck_construct_guard(own->job, (ck_range){shared, shared + own->shared_bytes});
    ck_forward(call);
}

// An untied task submits itself for each further part.
static void submit(ck_call *call) {
    record *own = record_of(ck_pointer(call, 2));
    if (own == NULL || own->job != NULL) {
        if (own != NULL) {
            own->parts++;
        }
        ck_forward(call);
        return;
    }
    ck_dependences list = {0};
    if (ck_is_named(call, "deps")) {
        ck_llvm_read_dependences(&list, ck_pointer(call, 4), ck_int(call, 3));
        ck_llvm_read_dependences(&list, ck_pointer(call, 6), ck_int(call, 5));
    }
    if (own->site != 0) {
        submit_construct(call, own, list);
        return;
    }
    const ck_origin origin = ck_origin_now(own->creator, own->flags & FLAG_FINAL, false);
    start_job(own, ck_pointer(call, 2), ck_job_create(origin));
    ck_job_depend(own->job, list);
    ck_forward(call);
}

// The program calls such a task's entry itself.
static void begin_undeferred(ck_call *call) {
    ck_forward(call);
    record *own = record_of(ck_pointer(call, 2));
    if (own != NULL) {
        const ck_origin origin = ck_origin_now(own->creator, own->flags & FLAG_FINAL, true);
        start_job(own, ck_pointer(call, 2), ck_job_create(origin));
        ck_job_enter(own->job);
    }
}

static void complete_undeferred(ck_call *call) {
    record *own = record_of(ck_pointer(call, 2));
    if (own != NULL) {
        ck_job_leave();
        end_part(own);
    }
    ck_forward(call);
}

static void copy_task(ck_llvm_task *target, ck_llvm_task *source, int is_last) {
    ck_lock();
    const record pattern = *record_of(source);
    add_record(target, pattern);
    ck_unlock();
    if (pattern.copier != NULL) {
        pattern.copier(target, source, is_last);
    }
}

// The copier is the last argument. Those on the stack are the callee's to change.
static void run_loop(ck_call *call) {
    const int last = ck_is_named(call, "_5") ? 11 : 10;
    const bool has_group = ck_int(call, 7) == 0;
    record *own = record_of(ck_pointer(call, 2));
    if (has_group) {
        ck_job_begin_group();
    }
    if (own != NULL) {
        own->origin =
            ck_origin_of_loop(own->creator, own->flags & FLAG_FINAL, ck_int(call, 3) == 0);
        own->copier = (task_copier *)ck_pointer(call, last);
        ((int64_t *)call->registers->stack)[last - CK_REGISTER_WORDS] = (int64_t)copy_task;
    }
    ck_forward(call);
    if (has_group) {
        ck_job_end_group();
    }
}

const ck_hook ck_llvm_task_hooks[] = {
    {"__kmpc_omp_task_alloc", allocate_task},
    {"__kmpc_omp_target_task_alloc", allocate_construct},
    {"__kmpc_task_allow_completion_event", allow_event},
    {"__kmpc_omp_task?(_with_deps|_parts)", submit},
    {"__kmpc_omp_task_begin_if0", begin_undeferred},
    {"__kmpc_omp_task_complete_if0", complete_undeferred},
    {"__kmpc_taskloop?(_5)", run_loop},
    {0},
};

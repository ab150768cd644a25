// GCC's explicit tasks, and its waits for them. The runtime copies a task's data, so the checker's
// own is put ahead of the program's.
#include "checker/process/lock.h"
#include "checker/sources/host/host.h"
#include "checker/sources/tasks/gnu_depend.h"
#include "checker/sources/tasks/hooks.h"
#include "checker/sources/tasks/jobs.h"

// From gomp-constants.h.
enum {
    FLAG_FINAL = 1 << 1,
    FLAG_DEPEND = 1 << 3,
    FLAG_IF = 1 << 10,
    FLAG_NOGROUP = 1 << 11,
    FLAG_REDUCTION = 1 << 12,
    FLAG_DETACH = 1 << 13,
};

typedef struct {
    // The runtime writes a task's event or a chunk's bounds at the start of the data, and finds a
    // taskloop's reductions after them.
    int64_t words[3];
    int written_words;

    void (*code)(void *);
    void (*copy)(void *, void *);
    void *source; // for `copy`
    int64_t offset;
    int64_t bytes;
    ck_job *job;      // NULL in a taskloop
    ck_origin origin; // for that
    bool is_detached;
} header;

// The jobs whose events are not yet known. Their creator and their code race to learn of them.
static CK_LIST(ck_job *) undetached;

static void detach_once(ck_job *job, int64_t event) {
    for (int i = 0; i < undetached.count; i++) {
        if (undetached.items[i] == job) {
            undetached.items[i] = undetached.items[--undetached.count];
            ck_job_detach(job, event);
            return;
        }
    }
}

static void forget_data(const header *own) {
    const int64_t start = (int64_t)own + own->offset;
    if (own->bytes > 0) {
        ck_host_forget((ck_range){start, start + own->bytes});
    }
}

static void run_task(void *argument) {
    const header *own = argument;
    char *data = (char *)argument + own->offset;
    memcpy(data, own->words, own->written_words * sizeof(int64_t));
    ck_lock();
    ck_job *job = own->job != NULL ? own->job : ck_job_create(own->origin);
    if (own->is_detached) {
        detach_once(job, own->words[0]);
    }
    const ck_range variables = {(int64_t)data, (int64_t)data + own->bytes};
    ck_job_run_task(job, own->code, data, (ck_task_body){own->code, variables});
    forget_data(own);
    ck_job_end(job);
    ck_unlock();
}

static void copy_task(void *target, void *source) {
    const header *own = source;
    *(header *)target = *own;
    if (own->is_detached && own->source != NULL) {
        *(int64_t *)own->source = own->words[0];
    }
    own->copy((char *)target + own->offset, own->source);
}

static int64_t round_up(int64_t bytes, int64_t alignment) {
    return (bytes + alignment - 1) / alignment * alignment;
}

// Both routines start with the code, the data, the copier, and the data's size and alignment.
static void forward_with(ck_call *call, header own) {
    const int64_t alignment = ck_greatest(call->words[4], _Alignof(header));
    own.code = ck_pointer(call, 0);
    own.source = ck_pointer(call, 1);
    own.copy = ck_pointer(call, 2);
    own.bytes = call->words[3];
    own.offset = round_up(sizeof own, alignment);
    own.written_words = (int)ck_least(own.written_words, own.bytes / (int64_t)sizeof(int64_t));
    const int64_t bytes = round_up(own.offset + own.bytes, alignment);
    char *block = ck_allocated(aligned_alloc(alignment, own.copy != NULL ? own.offset : bytes));
    memcpy(block, &own, sizeof own);
    if (own.copy == NULL && own.bytes > 0) {
        CK_UNLOCKED(memcpy(block + own.offset, own.source, own.bytes));
    }
    call->words[0] = (int64_t)run_task;
    call->words[1] = (int64_t)block;
    call->words[2] = own.copy != NULL ? (int64_t)copy_task : 0;
    call->words[3] = bytes;
    call->words[4] = alignment;
    ck_forward(call);
    free(block);
}

static void create_task(ck_call *call) {
    const bool is_undeferred = (uint8_t)call->words[5] == 0;
    const int flags = ck_int(call, 6);
    const int creator = ck_creator_of(ck_pointer(call, 0));
    ck_job *job = ck_job_create(ck_origin_now(creator, flags & FLAG_FINAL, is_undeferred));
    ck_job_depend(job, ck_gnu_read_dependences(flags & FLAG_DEPEND ? ck_pointer(call, 7) : NULL));
    if ((flags & FLAG_DETACH) == 0) {
        forward_with(call, (header){.job = job});
        return;
    }
    job->holds++;               // so that no other job can have its address meanwhile
    CK_APPEND(undetached, job); // NOLINT(bugprone-sizeof-expression)
    forward_with(call, (header){.written_words = 1, .job = job, .is_detached = true});
    detach_once(job, *(const int64_t *)ck_pointer(call, 9));
    ck_job_discard(job);
}

static void run_loop(ck_call *call) {
    const int flags = ck_int(call, 5);
    const bool has_group = (flags & FLAG_NOGROUP) == 0;
    if (has_group) {
        ck_job_begin_group();
    }
    const int creator = ck_creator_of(ck_pointer(call, 0));
    header own = {.written_words = 2,
                  .origin = ck_origin_of_loop(creator, flags & FLAG_FINAL, (flags & FLAG_IF) == 0)};
    if (flags & FLAG_REDUCTION) {
        own.words[2] = ((const int64_t *)ck_pointer(call, 1))[2];
    }
    forward_with(call, own);
    if (has_group) {
        ck_job_end_group();
    }
}

static void wait_for_dependences(ck_call *call) {
    const ck_dependences list = ck_gnu_read_dependences(ck_pointer(call, 0));
    ck_forward(call);
    ck_job_follow(list);
}

static void do_nothing(void *unused) {
    (void)unused;
}

// This is an empty task, and is made as one so that its end is seen.
static void wait_in_a_task(ck_call *call) {
    void (*create)(void (*)(void *), void *, void *, long, long, bool, unsigned, void *, int,
                   void *) = ck_find_function_beside(call->routine->real, "GOMP_task");
    header own = {.code = do_nothing, .job = ck_job_create(ck_origin_now(0, false, false))};
    ck_job_depend(own.job, ck_gnu_read_dependences(ck_pointer(call, 0)));
    ck_unlock();
    create(run_task, &own, NULL, sizeof own, _Alignof(header), true, FLAG_DEPEND,
           ck_pointer(call, 0), 0, NULL);
    ck_lock();
}

const ck_hook ck_gnu_task_hooks[] = {
    {"GOMP_task", create_task},
    {"GOMP_taskloop?(_ull)", run_loop},
    {"GOMP_taskwait_depend", wait_for_dependences},
    {"GOMP_taskwait_depend_nowait", wait_in_a_task},
    {0},
};

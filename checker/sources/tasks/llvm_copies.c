// omp_target_memcpy_async and its like. The runtime makes a task that calls the blocking routine,
// but out of sight. This makes the same task, through the stubs that a program's calls take.
#include "checker/process/lock.h"
#include "checker/sources/sources.h"
#include "checker/sources/tasks/hooks.h"
#include "checker/sources/tasks/llvm_depend.h"
#include "checker/sources/tasks/llvm_tasks.h"

enum {
    MOST_ARGUMENTS = 12,
    FLAG_TIED = 0x1,
    DEFAULT_DEVICE = -1,
    TASK_BYTES = 64, // more than a kmp_task_t needs
};

typedef struct {
    const char *name;
    const char *blocking;
    int arguments; // of the blocking one. The depend objects' count and list follow
    void *stub;
} copy_row;

typedef struct {
    void *stub;
    int64_t words[CK_WORDS];
} copy_call;

static copy_row rows[] = {
    {"omp_target_memcpy_async", "omp_target_memcpy", 7},
    {"omp_target_memcpy_rect_async", "omp_target_memcpy_rect", 11},
    {"omp_target_memset_async", "omp_target_memset", 4},
};

static int (*thread_number)(void *);
static ck_llvm_task *(*allocate)(void *, int, int, size_t, size_t, ck_llvm_entry *, int64_t);
static int (*submit)(void *, int, ck_llvm_task *, int, ck_llvm_dependence *, int, void *);

static int run_copy(int thread, ck_llvm_task *task) {
    (void)thread;
    const copy_call *own = task->shared;
    ck_registers registers = {.stack = own->words + CK_REGISTER_WORDS};
    memcpy(registers.words, own->words, CK_REGISTER_WORDS * sizeof(int64_t));
    ck_invoke(own->stub, &registers, MOST_ARGUMENTS - CK_REGISTER_WORDS);
    return 0;
}

// A call with no address is a query or an error, and makes no task.
static void defer_copy(ck_call *call) {
    const copy_row *row = call->routine->row;
    const bool sets = ck_is_named(call, "memset");
    if (call->words[0] == 0 || call->words[sets ? 2 : 1] == 0) {
        ck_forward(call);
        return;
    }
    const int count = (int)ck_greatest(0, ck_int(call, row->arguments));
    ck_llvm_dependence *const *objects = ck_pointer(call, row->arguments + 1);
    ck_llvm_dependence *items = ck_allocated(calloc(count + 1, sizeof *items));
    for (int i = 0; i < count; i++) {
        items[i] = *objects[i];
    }
    ck_llvm_set_next_site(ck_site_of(&call->operation));
    ck_unlock();
    const int thread = thread_number(NULL);
    ck_llvm_task *task =
        allocate(NULL, thread, FLAG_TIED, TASK_BYTES, sizeof(copy_call), run_copy, DEFAULT_DEVICE);
    copy_call *later = task->shared;
    later->stub = row->stub;
    memcpy(later->words, call->words, sizeof later->words);
    const int status = submit(NULL, thread, task, count, items, 0, NULL);
    ck_lock();
    free(items);
    call->registers->result_words[0] = sets ? call->words[0] : status;
}

static void *stub_beside(const void *known, const char *name, bool (*claim)(ck_routine *)) {
    ck_routine routine = {.activity.name = name, .real = ck_find_function_beside(known, name)};
    return routine.real != NULL && claim(&routine) ? ck_stub_for(&routine) : NULL;
}

bool ck_llvm_copies_claim(ck_routine *routine) {
    copy_row *row = rows;
    const copy_row *end = rows + sizeof rows / sizeof *rows;
    while (row < end && strcmp(row->name, routine->activity.name) != 0) {
        row++;
    }
    void *blocking = row < end ? stub_beside(routine->real, row->blocking, ck_llvm_claim) : NULL;
    if (blocking == NULL) {
        return false;
    }
    thread_number = ck_find_function("__kmpc_global_thread_num");
    allocate = stub_beside(thread_number, "__kmpc_omp_target_task_alloc", ck_tasks_claim);
    submit = stub_beside(thread_number, "__kmpc_omp_task_with_deps", ck_tasks_claim);
    row->stub = blocking;
    routine->row = row;
    routine->handler = defer_copy;
    return allocate != NULL && submit != NULL;
}

#include "checker/sources/operation.h"

#include "checker/process/lock.h"
#include "checker/process/queue.h"
#include "checker/process/sites.h"

#include <stdatomic.h>
#include <stdlib.h>

static _Thread_local ck_operation *current;
static _Thread_local ck_task task = {CK_COMMON};
static _Thread_local uint64_t task_changes;
static _Thread_local uint64_t common_changes_seen;
static uint64_t common_changes;
static _Atomic(ck_news *) untold;
static uint64_t last_number = CK_HOST;
static bool are_timed;

static bool is_deferred(const ck_operation *operation) {
    return operation->author >= CK_FROM_LLVM && task.site != 0;
}

static void give_number(ck_operation *operation) {
    if (operation->number == 0) {
        operation->number = is_deferred(operation) ? task.number : ck_new_numbers(1);
    }
}

static void set_until(ck_operation *operation, int64_t until) {
    operation->until = until;
    if (operation->is_timed) {
        ck_emit(&(ck_event){CK_CALL, .call = {operation->number, until}});
    }
}

void ck_operation_enter(ck_operation *operation) {
    give_number(operation);
    operation->outer = current;
    operation->outer_activity = ck_watchdog_enter(operation->activity);
    current = operation;
}

void ck_operation_leave(ck_operation *operation) {
    set_until(operation, (int64_t)last_number);
    ck_watchdog_leave(operation->outer_activity);
    current = operation->outer;
}

void ck_operations_time(void) {
    are_timed = true;
}

ck_operation *ck_operation_now(void) {
    return current != NULL && !current->activity.runs_program ? current : NULL;
}

static void read_stack(ck_operation *operation) {
    ck_stack stack;
    ck_stack_capture(&stack);
    const char *name = operation->activity.name;
    if (operation->author == CK_FROM_STACK && stack.called == CK_OF_PROGRAM) {
        operation->author = CK_FROM_PROGRAM;
    } else if (operation->author == CK_FROM_STACK) {
        operation->author = stack.called == CK_OF_OFFLOAD ? CK_FROM_RUNTIME : CK_FROM_LIBRARY;
        name = stack.called_name;
    }
    operation->site = ck_site_from(name, operation->construct, &stack);
}

int ck_site_of(ck_operation *operation) {
    if (is_deferred(operation)) {
        return task.site;
    }
    if (operation->site == 0) {
        read_stack(operation);
    }
    return operation->site;
}

ck_author ck_author_of(ck_operation *operation) {
    if (operation->author == CK_FROM_STACK) {
        read_stack(operation);
    }
    return operation->author;
}

ck_task ck_task_peek(void) {
    task_changes++;
    return task;
}

ck_task ck_task_now(void) {
    task_changes++;
    common_changes += task.timeline == CK_COMMON;
    return task;
}

uint64_t ck_task_changes(void) {
    return task_changes;
}

void ck_tell_all(ck_timeline timeline) {
    ck_emit_join(timeline, CK_COMMON);
    common_changes++;
}

void ck_tell_all_later(ck_news *news) {
    news->next = untold;
    while (!atomic_compare_exchange_weak(&untold, &news->next, news)) {
    }
}

static void tell_untold(void) {
    ck_news *list = untold != NULL ? atomic_exchange(&untold, NULL) : NULL;
    while (list != NULL) {
        ck_news *next = list->next;
        ck_tell_all(list->mark);
        ck_emit_about(CK_END, list->mark);
        free(list);
        list = next;
    }
}

// A `nowait` construct has no means to learn of such things.
void ck_task_catch_up(void) {
    tell_untold();
    if (common_changes_seen != common_changes && task.site == 0 && task.timeline != CK_COMMON) {
        common_changes_seen = common_changes;
        ck_emit_join(CK_COMMON, task.timeline);
    }
}

static int own_worker(void) {
    static int workers;
    static _Thread_local int own;
    own = own != 0 ? own : ++workers;
    return own;
}

ck_task ck_task_switch(ck_task next) {
    const ck_task before = task;
    task = next;
    task.worker = next.worker != 0 ? next.worker : own_worker();
    ck_sites_set_creator(next.creator);
    task_changes++;
    common_changes_seen = 0;
    return before;
}

uint64_t ck_new_numbers(int count) {
    last_number += count;
    return last_number - count + 1;
}

ck_access ck_access_by(ck_operation *operation, ck_timeline timeline, ck_mode mode, int flags) {
    give_number(operation);
    if (are_timed && !operation->is_timed && timeline == task.timeline && task.site == 0 &&
        (operation == current || operation->until != 0)) {
        operation->is_timed = true;
        set_until(operation, operation == current ? INT64_MAX : operation->until);
    }
    const ck_actor actor = ck_is_openmp(operation) ? CK_BY_CONSTRUCT : CK_BY_STREAM;
    return (ck_access){.timeline = timeline,
                       .operation = operation->number,
                       .site = ck_site_of(operation),
                       .mode = mode,
                       .actor = is_deferred(operation) ? CK_BY_DEFERRED : actor,
                       .flags = flags,
                       .worker = task.worker};
}

void ck_emit_access(ck_access access, ck_span span) {
    const ck_piece piece = {.span = span};
    access.bytes = (ck_bytes){&piece, 1};
    access.worker = access.worker != 0 ? access.worker : task.worker;
    if (span.width > 0) {
        ck_emit(&(ck_event){CK_ACCESS, .access = access});
    }
}

void ck_emit_join(ck_timeline before, ck_timeline after) {
    ck_emit(&(ck_event){CK_JOIN, .join = {before, after}});
}

void ck_emit_about(ck_event_kind kind, ck_timeline timeline) {
    ck_emit(&(ck_event){kind, .timeline = timeline});
}

void ck_emit_escape(int64_t address, bool lasting) {
    ck_emit(&(ck_event){CK_ESCAPE, .escape = {address, lasting}});
}

void ck_emit_fact(ck_fact fact) {
    ck_emit(&(ck_event){CK_FACT, .fact = fact});
}

#include "checker/core/deferred.h"

#include "checker/core/findings.h"
#include "checker/core/streams.h"
#include "checker/order/memory.h"

#include <string.h>
#include <unistd.h>

enum {
    MOST_CONSTRUCTS = 1024, // the oldest are forgotten
    MOST_CALLS = 256,       // kept for each until it runs
};

typedef struct {
    ck_span span;
    ck_use use;
} touch;

typedef struct {
    ck_access access;
    bool came_first; // it was pending when the construct was created
} library_call;

typedef struct {
    int64_t task; // 0 once it has run
    int site;
    int thread; // these two made it
    int64_t parent;
    bool has_dependences;
    uint64_t callbacks;
    CK_LIST(touch) touches;
    CK_LIST(library_call) calls;
} construct;

static CK_LIST(construct) constructs;
static uint64_t callbacks;
static _Thread_local int64_t current_task;

static construct *find(int64_t task) {
    for (int i = constructs.count - 1; task != 0 && i >= 0; i--) {
        if (constructs.items[i].task == task) {
            return &constructs.items[i];
        }
    }
    return NULL;
}

static void release(construct *old) {
    free(old->touches.items);
    free(old->calls.items);
}

static void keep_call(construct *waiting, const ck_access *access, bool came_first) {
    if (waiting->calls.count < MOST_CALLS) {
        CK_APPEND(waiting->calls, ((library_call){*access, came_first}));
    }
}

void ck_deferred_create(int64_t task, int site) {
    if (constructs.count == MOST_CONSTRUCTS) {
        release(constructs.items);
        memmove(constructs.items, constructs.items + 1, --constructs.count * sizeof(construct));
    }
    construct made = {task, site, gettid(), current_task, .callbacks = callbacks};
    for (int stream = 0; stream < ck_stream_count(); stream++) {
        const ck_accesses pending = ck_pending_on(stream);
        for (int i = pending.count - 1; i >= 0; i--) {
            keep_call(&made, &pending.items[i], true);
        }
    }
    CK_APPEND(constructs, made);
}

void ck_deferred_has_dependences(int64_t task) {
    construct *found = find(task);
    if (found != NULL) {
        found->has_dependences = true;
    }
}

int64_t ck_task_enter(int64_t task) {
    const int64_t outer = current_task;
    current_task = task;
    return outer;
}

void ck_task_leave(int64_t outer) {
    construct *finished = find(current_task);
    if (finished != NULL) {
        finished->task = 0;
    }
    current_task = outer;
}

int ck_deferred_running(void) {
    const construct *running = find(current_task);
    return running != NULL ? running->site : 0;
}

static bool covers(const ck_span *whole, const ck_span *part) {
    return whole->dimensions == 0 && whole->start <= part->start &&
           ck_span_end(whole) >= ck_span_end(part);
}

static void compare(int site, touch used, library_call call) {
    const ck_access *access = &call.access;
    const bool only_reads = used.use == CK_READS || used.use == CK_READS_SOME;
    const ck_overlap overlap = ck_span_overlap(&used.span, &access->span);
    if (overlap == CK_APART || (only_reads && !access->writes)) {
        return;
    }
    const bool exact = used.use == CK_READS || used.use == CK_WRITES;
    const bool one_writes = access->writes || used.use == CK_WRITES_SOME;
    const bool certain =
        exact ? overlap == CK_SHARED : one_writes && covers(&access->span, &used.span);
    const char *construct_does = only_reads                 ? "reads"
                                 : used.use == CK_USES_SOME ? "uses"
                                                            : "writes";
    const char *call_does = access->writes ? "writes" : "reads";
    if (call.came_first) {
        ck_report((ck_finding){"missing-wait", certain && !access->doubtful, site, construct_does,
                               access->site, call_does, .address = access->span.start});
    } else {
        ck_report((ck_finding){"nowait-unfinished", certain, access->site, call_does, site,
                               construct_does, .address = access->span.start});
    }
}

static void compare_with_pending(const construct *running, touch used) {
    const ck_accesses pending = ck_pending_against(used.span, true);
    for (int i = 0; i < pending.count; i++) {
        bool seen = false;
        for (int k = 0; k < running->calls.count; k++) {
            const library_call *call = &running->calls.items[k];
            seen |= !call->came_first && call->access.site == pending.items[i].site;
        }
        if (!seen) {
            compare(running->site, used, (library_call){pending.items[i], true});
        }
    }
}

// A task that it depends on may have waited for earlier work, so with dependences only what is
// still pending counts.
void ck_deferred_touch(ck_span span, ck_use use) {
    construct *running = find(current_task);
    if (running == NULL) {
        return;
    }
    const touch used = {span, use};
    CK_APPEND(running->touches, used);
    for (int i = 0; i < running->calls.count; i++) {
        const library_call call = running->calls.items[i];
        const bool may_be_ordered = call.came_first || running->callbacks != callbacks;
        if (!running->has_dependences || !may_be_ordered) {
            compare(running->site, used, call);
        }
    }
    if (running->has_dependences) {
        compare_with_pending(running, used);
    }
}

// A call in another task or thread may be ordered with the construct in ways that aren't seen.
void ck_deferred_see(const ck_access *access) {
    const int thread = constructs.count > 0 ? gettid() : 0;
    for (int i = 0; i < constructs.count; i++) {
        construct *open = &constructs.items[i];
        if (open->thread != thread || open->parent != current_task) {
            continue;
        }
        for (int k = 0; k < open->touches.count; k++) {
            compare(open->site, open->touches.items[k], (library_call){*access, false});
        }
        if (open->task != 0) {
            keep_call(open, access, false);
        }
    }
}

bool ck_deferred_outstanding(void) {
    return constructs.count > 0;
}

void ck_deferred_join(void) {
    int kept = 0;
    for (int i = 0; i < constructs.count; i++) {
        if (constructs.items[i].task == 0) {
            release(&constructs.items[i]);
        } else {
            constructs.items[kept++] = constructs.items[i];
        }
    }
    constructs.count = kept;
}

void ck_deferred_see_callback(void) {
    callbacks++;
}

#include "checker/sources/tasks/stacks.h"

#include "checker/ledger/ledger.h"
#include "checker/process/watchdog.h"
#include "checker/sources/host/host.h"

#include <pthread.h>

// A main thread with no limit is said to have all the room down to the heap.
static const int64_t deepest_bytes = (int64_t)CK_DEEPEST_STACK_MB << 20;

static ck_range own_stack(void) {
    static _Thread_local ck_range stack;
    pthread_attr_t attributes;
    if (stack.end == 0 && pthread_getattr_np(pthread_self(), &attributes) == 0) {
        void *start = NULL;
        size_t bytes = 0;
        pthread_attr_getstack(&attributes, &start, &bytes);
        pthread_attr_destroy(&attributes);
        stack.end = (int64_t)start + (int64_t)bytes;
        stack.start = ck_greatest((int64_t)start, stack.end - deepest_bytes);
    }
    return stack;
}

void ck_stack_forget_below(const void *frame) {
    if (!ck_watchdog_is_running()) {
        return;
    }
    const ck_range stack = own_stack();
    const int64_t end = frame != NULL ? (int64_t)frame : stack.end;
    // A coroutine has a stack of its own.
    if (stack.start < end && end <= stack.end) {
        ck_host_forget((ck_range){stack.start, end});
    }
}

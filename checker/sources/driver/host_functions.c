#include "checker/sources/driver/host_functions.h"

#include "checker/sources/driver/calls.h"

#include <stdatomic.h>

typedef struct marker {
    ck_timeline mark;
    struct marker *next;
} marker;

static _Atomic(marker *) reached;

// This runs on CUDA's thread, which should not wait for the checker's lock.
static void reach(void *argument) {
    marker *own = argument;
    own->next = reached;
    while (!atomic_compare_exchange_weak(&reached, &own->next, own)) {
    }
}

void ck_host_function_precede(ck_stream *stream) {
    marker *ahead = CK_NEW(marker);
    ahead->mark = ck_new_numbers(1);
    ck_emit_join(ck_stream_queue(stream), ahead->mark);
    if (CK_CUDA(cuLaunchHostFunc, stream->handle, reach, ahead) != 0) {
        reach(ahead);
    }
}

void ck_host_functions_see(void) {
    marker *list = reached != NULL ? atomic_exchange(&reached, NULL) : NULL;
    while (list != NULL) {
        marker *next = list->next;
        ck_tell_all(list->mark);
        ck_emit_about(CK_END, list->mark);
        free(list);
        list = next;
    }
    ck_task_catch_up();
}

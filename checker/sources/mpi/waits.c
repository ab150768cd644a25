#include "checker/sources/mpi/waits.h"

#include "checker/process/totals.h"
#include "checker/sources/mpi/requests.h"

// The requests that a call is given. MPI overwrites the handles of those that it completes.
typedef struct {
    int count;
    const char *array; // NULL where the handle is passed by value
    void *handles;
    const char *statuses; // NULL unless they are needed
    void *own_statuses;
    ck_completion completion;
} batch;

static const int *integers_at(const ck_call *call, int index) {
    return ck_pointer(call, index);
}

static batch batch_of(const void *array, int count) {
    batch given = {array != NULL && count > 0 ? count : 0, array};
    const size_t bytes = (size_t)given.count * ck_mpi.handle_bytes;
    if (bytes > 0) {
        given.handles = memcpy(ck_allocated(malloc(bytes)), array, bytes);
    }
    given.completion.requests_before = ck_requests_so_far();
    return given;
}

static batch one_request(const ck_call *call) {
    return batch_of(ck_pointer(call, 0), 1);
}

static batch many_requests(const ck_call *call) {
    return batch_of(ck_pointer(call, 1), ck_int(call, 0));
}

static batch with_statuses(ck_call *call, batch given, int position, int count) {
    if (ck_requests_need_statuses()) {
        given.own_statuses = ck_statuses_request(call, position, count);
        given.statuses = ck_pointer(call, position);
    }
    return given;
}

// An index may be MPI_UNDEFINED, which is negative.
static void complete(batch *given, int index, int status) {
    if (index < 0 || index >= given->count) {
        return;
    }
    const bool has_status = given->statuses != NULL && given->completion.outcome == CK_COMPLETED;
    const int64_t bytes =
        has_status ? ck_bytes_received(given->statuses + (ptrdiff_t)status * ck_mpi.status_bytes)
                   : -1;
    const ptrdiff_t offset = (ptrdiff_t)index * ck_mpi.handle_bytes;
    ck_completion_add(&given->completion, ck_handle_at(given->handles, index),
                      given->array != NULL ? given->array + offset : NULL, bytes);
}

static void complete_all(batch *given) {
    for (int i = 0; i < given->count; i++) {
        complete(given, i, i);
    }
}

// After an error, none of the requests is held against the program any longer.
static bool forward(ck_call *call, batch *given) {
    const bool succeeded = ck_forward_with_progress(call);
    if (!succeeded) {
        given->completion.outcome = CK_FAILED;
        complete_all(given);
    }
    return succeeded;
}

static void finish(batch *given) {
    ck_completion_finish(&given->completion);
    free(given->handles);
    free(given->own_statuses);
}

// `flag` is NULL for a wait.
static void run_for_all(ck_call *call, batch given, const int *flag) {
    if (forward(call, &given) && (flag == NULL || *flag != 0)) {
        complete_all(&given);
    }
    finish(&given);
}

static void wait_for_one(ck_call *call) {
    run_for_all(call, with_statuses(call, one_request(call), 1, 1), NULL);
}

static void test_one(ck_call *call) {
    run_for_all(call, with_statuses(call, one_request(call), 2, 1), integers_at(call, 1));
}

static void get_status(ck_call *call) {
    batch given = batch_of(&call->words[0], 1);
    given.array = NULL;
    run_for_all(call, with_statuses(call, given, 2, 1), integers_at(call, 1));
}

static void free_request(ck_call *call) {
    batch given = one_request(call);
    given.completion.outcome = CK_FREED;
    run_for_all(call, given, NULL);
}

static void wait_for_all(ck_call *call) {
    run_for_all(call, with_statuses(call, many_requests(call), 2, ck_int(call, 0)), NULL);
}

static void test_all(ck_call *call) {
    run_for_all(call, with_statuses(call, many_requests(call), 3, ck_int(call, 0)),
                integers_at(call, 2));
}

static void complete_any(ck_call *call) {
    batch given = with_statuses(call, many_requests(call), ck_is_named(call, "Wait") ? 3 : 4, 1);
    if (forward(call, &given) && given.count > 0) {
        complete(&given, *integers_at(call, 2), 0);
    }
    finish(&given);
}

static void complete_some(ck_call *call) {
    batch given = with_statuses(call, many_requests(call), 4, ck_int(call, 0));
    const int count = forward(call, &given) && given.count > 0 ? *integers_at(call, 2) : 0;
    for (int i = 0; i < count; i++) {
        complete(&given, integers_at(call, 3)[i], i);
    }
    finish(&given);
}

static void start(ck_call *call, batch given) {
    for (int i = 0; i < given.count; i++) {
        ck_request *request = ck_persistent_request(ck_handle_at(given.handles, i));
        if (request != NULL) {
            ck_count(CK_MESSAGES);
            ck_request_start(request, &call->operation);
        }
    }
    const bool succeeded = forward(call, &given);
    for (int i = 0; succeeded && i < given.count; i++) {
        const ck_handle handle = ck_handle_at(given.handles, i);
        ck_request *request = ck_persistent_request(handle);
        if (request != NULL) {
            ck_request_follow(request, given.array + (ptrdiff_t)i * ck_mpi.handle_bytes);
            ck_request_has_started(request);
        }
    }
    finish(&given);
}

static void start_one(ck_call *call) {
    start(call, one_request(call));
}

static void start_all(ck_call *call) {
    start(call, many_requests(call));
}

const ck_hook ck_mpi_wait_hooks[] = {
    {"Wait", wait_for_one},
    {"Test", test_one},
    {"Request_get_status", get_status},
    {"Request_free", free_request},
    {"Waitall", wait_for_all},
    {"@(Test|Request_get_status_)all", test_all},
    {"@(Wait|Test|Request_get_status_)any", complete_any},
    {"@(Wait|Test|Request_get_status_)some", complete_some},
    {"Start", start_one},
    {"Startall", start_all},
    {0},
};

// Both libraries give one predefined handle to all requests that were complete at once. Those are
// told apart by where the program keeps them, which is a guess, since it may move handles about.
#include "checker/sources/mpi/requests.h"

#include "checker/engine/index.h"

#include <sys/queue.h>

struct ck_request {
    uint64_t number;
    ck_handle handle;
    const void *place; // NULL once the program is known to keep it elsewhere
    bool is_persistent;
    ck_meanwhile meanwhile;
    bool is_in_doubt;
    ck_uses uses;
    ck_receipt receipt; // its element is empty unless the values wait for the status
    ck_exemptions exemptions;
    ck_access access; // its timeline is 0 while the request is not active
    TAILQ_ENTRY(ck_request) link;
};

typedef struct {
    uint64_t key;
    TAILQ_HEAD(request_list, ck_request) requests; // oldest first, and so those in doubt
    ck_timeline mark;                              // follows the requests that were ended wholesale
    ck_timeline last_to_acquire;
} handle_record;

typedef struct {
    uint64_t key;
    ck_request *request;
} place_record;

static ck_index handles;
static ck_index places;
static uint64_t request_count;
static int receipt_count;

uint64_t ck_requests_so_far(void) {
    return request_count;
}

ck_request *ck_request_create(ck_uses uses, bool is_persistent, ck_meanwhile meanwhile) {
    ck_request *request = CK_NEW(ck_request);
    *request = (ck_request){.uses = uses, .is_persistent = is_persistent, .meanwhile = meanwhile};
    return request;
}

static bool has_receipt(const ck_request *request) {
    return request->receipt.element.size > 0;
}

void ck_request_set_receipt(ck_request *request, ck_receipt receipt) {
    request->receipt = receipt;
    receipt_count += has_receipt(request);
}

bool ck_requests_need_statuses(void) {
    return receipt_count > 0;
}

// MPI forbids any use of a receive's buffer until it is complete, so all of that is written.
void ck_request_start(ck_request *request, ck_operation *operation) {
    if (request->uses.count == 0 || request->access.timeline != 0) {
        return;
    }
    request->access =
        ck_access_by(operation, ck_new_numbers(1), CK_READ, has_receipt(request) ? CK_TRANSFER : 0);
    request->access.actor = CK_BY_REQUEST;
    ck_emit_join(ck_task_now().timeline, request->access.timeline);
    ck_uses_emit(&request->uses, request->access);
    ck_exemptions_add_uses(&request->exemptions, &request->uses, request->access.site);
}

void ck_request_has_started(ck_request *request) {
    ck_exemptions_guard(&request->exemptions, request->meanwhile);
}

static void end_timeline(ck_request *request, ck_timeline successor) {
    if (request->access.timeline != 0) {
        ck_emit_join(request->access.timeline, successor);
        ck_emit_about(CK_END, request->access.timeline);
        request->access.timeline = 0;
    }
}

void ck_request_discard(ck_request *request) {
    end_timeline(request, ck_task_now().timeline);
    ck_exemptions_end(&request->exemptions);
    ck_uses_free(&request->uses);
    receipt_count -= has_receipt(request);
    ck_receipt_free(&request->receipt);
    free(request);
}

static void forget_place(ck_request *request) {
    if (request->place != NULL) {
        ck_index_remove(&places, (uintptr_t)request->place);
        request->place = NULL;
    }
}

static ck_request *request_at(const void *place) {
    const place_record *record = ck_index_find(&places, (uintptr_t)place);
    return record != NULL ? record->request : NULL;
}

void ck_request_enter(ck_request *request, const void *place) {
    request->number = ++request_count;
    request->handle = ck_handle_at(place, 0);
    handle_record *record = ck_index_get(&handles, request->handle, sizeof *record);
    if (TAILQ_EMPTY(&record->requests)) {
        TAILQ_INIT(&record->requests);
    }
    TAILQ_INSERT_TAIL(&record->requests, request, link);

    // A variable that takes a second live handle is one that the program copies them from.
    ck_request *previous = request_at(place);
    if (previous != NULL) {
        forget_place(previous);
    } else {
        place_record *entry = ck_index_get(&places, (uintptr_t)place, sizeof *entry);
        entry->request = request;
        request->place = place;
    }
}

void ck_request_follow(ck_request *request, const void *place) {
    if (ck_handle_at(place, 0) != request->handle) {
        handle_record *record = ck_index_find(&handles, request->handle);
        TAILQ_REMOVE(&record->requests, request, link);
        forget_place(request);
        ck_request_enter(request, place);
    }
}

typedef struct {
    ck_bytes bytes;
    bool is_met;
} search;

static void search_in(void *record, void *argument) {
    search *wanted = argument;
    const ck_request *request = NULL;
    TAILQ_FOREACH(request, &((handle_record *)record)->requests, link) {
        for (int i = 0; request->access.timeline != 0 && i < request->uses.count; i++) {
            wanted->is_met |=
                ck_bytes_meet(request->uses.items[i].bytes, wanted->bytes).overlap == CK_SHARED;
        }
    }
}

bool ck_requests_use(int64_t address) {
    const ck_piece byte = {ck_span_of(address, 1)};
    search wanted = {{&byte, 1}};
    ck_index_each(&handles, search_in, &wanted);
    return wanted.is_met;
}

ck_request *ck_persistent_request(ck_handle handle) {
    const handle_record *record = ck_index_find(&handles, handle);
    ck_request *newest = record != NULL && !TAILQ_EMPTY(&record->requests)
                             ? TAILQ_LAST(&record->requests, request_list)
                             : NULL;
    return newest != NULL && newest->is_persistent ? newest : NULL;
}

// `bytes` is negative where it is not known.
static void tell_of_values(const ck_request *request, int64_t bytes) {
    if (!has_receipt(request) || request->access.timeline == 0) {
        return;
    }
    if (bytes < 0) {
        ck_uses_emit_change(&request->uses, CK_MAY_CHANGE, request->access.site);
        return;
    }
    ck_uses received = ck_receipt_uses(&request->receipt, bytes);
    ck_uses_emit_change(&received, CK_CHANGE, request->access.site);
    ck_uses_free(&received);
}

static void complete(handle_record *record, ck_request *request, ck_outcome outcome,
                     ck_timeline successor, int64_t bytes) {
    tell_of_values(request, outcome == CK_COMPLETED ? bytes : -1);
    if (outcome == CK_FREED && request->access.timeline != 0) {
        ck_give_up(CK_ROW_UNFOLLOWED_REQUEST);
    }
    end_timeline(request, successor);
    if (outcome == CK_COMPLETED) {
        ck_exemptions_end(&request->exemptions);
    } else {
        ck_exemptions_keep_for_good(&request->exemptions);
    }
    if (!request->is_persistent || outcome == CK_FREED) {
        TAILQ_REMOVE(&record->requests, request, link);
        forget_place(request);
        ck_request_discard(request);
    }
}

// The threads that wait for the others will find them gone, and acquire the mark.
static void complete_all(handle_record *record, const ck_completion *completion) {
    if (record->mark == 0) {
        record->mark = ck_new_numbers(1);
    }
    record->last_to_acquire = 0;
    ck_request *request = TAILQ_FIRST(&record->requests);
    while (request != NULL && request->number <= completion->requests_before) {
        ck_request *next = TAILQ_NEXT(request, link);
        complete(record, request, completion->outcome, record->mark, -1);
        request = next;
    }
}

static bool is_candidate(const ck_request *request, const ck_completion *completion) {
    return request != NULL && request->number <= completion->requests_before;
}

void ck_completion_add(ck_completion *completion, ck_handle handle, const void *place,
                       int64_t bytes) {
    handle_record *record = ck_index_find(&handles, handle);
    if (record == NULL) {
        return;
    }
    const ck_timeline caller = ck_task_now().timeline;
    ck_request *oldest = TAILQ_FIRST(&record->requests);
    ck_request *at_place = request_at(place);
    const bool is_shared = oldest != NULL && is_candidate(TAILQ_NEXT(oldest, link), completion);
    if (is_candidate(at_place, completion) && at_place->handle == handle) {
        complete(record, at_place, completion->outcome, caller, bytes);
        if (is_shared) {
            CK_APPEND(completion->shared, handle);
        }
    } else if (is_shared || (record->mark != 0 && oldest != NULL)) {
        complete_all(record, completion);
    } else if (is_candidate(oldest, completion)) {
        complete(record, oldest, completion->outcome, caller, bytes);
    }

    if (record->mark != 0 && record->last_to_acquire != caller) {
        ck_emit_join(record->mark, caller);
        record->last_to_acquire = caller;
    } else if (record->mark == 0 && TAILQ_EMPTY(&record->requests)) {
        ck_index_remove(&handles, handle);
    }
}

// The wait may have been meant for this one. So its accesses end, and doubtful ones follow them.
static void put_in_doubt(ck_request *request) {
    request->is_in_doubt = true;
    tell_of_values(request, -1);
    if (request->access.timeline != 0) {
        const ck_timeline next = ck_new_numbers(1);
        ck_emit_join(request->access.timeline, ck_task_now().timeline);
        end_timeline(request, next);
        request->access.timeline = next;
        ck_uses_emit_in_doubt(&request->uses, request->access);
    }
}

void ck_completion_finish(ck_completion *completion) {
    for (int i = 0; i < completion->shared.count; i++) {
        handle_record *record = ck_index_find(&handles, completion->shared.items[i]);
        ck_request *request = record != NULL ? TAILQ_LAST(&record->requests, request_list) : NULL;
        while (request != NULL && !request->is_in_doubt) {
            put_in_doubt(request);
            request = TAILQ_PREV(request, request_list, link);
        }
    }
    free(completion->shared.items);
}

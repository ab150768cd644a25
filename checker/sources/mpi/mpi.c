// The program's calls of MPI. Fortran's come as the calls that its binding makes of C's routines.
#include "checker/engine/index.h"
#include "checker/policy/risk.h"
#include "checker/process/totals.h"
#include "checker/sources/blocks.h"
#include "checker/sources/contents/inspection.h"
#include "checker/sources/mpi/buffers.h"
#include "checker/sources/mpi/datatypes.h"
#include "checker/sources/mpi/epochs.h"
#include "checker/sources/mpi/requests.h"
#include "checker/sources/mpi/waits.h"
#include "checker/sources/mpi/windows.h"
#include "checker/sources/sources.h"
#include "checker/sources/tasks/locks.h"

enum {
    LONGEST_NAME = 64,
};

typedef struct {
    uint64_t key;
    ck_handler *handler;
    const ck_mpi_row *row;
    bool has_large_counts;
    bool needs_constants;
    bool outlasts_call;
} description;

// These neither touch a buffer nor work on a request.
static const char inquiries[] =
    "@(Comm_@(rank|size|remote_size|test_inter|compare|group|get_*)|Type_*|Group_*|Op_*|Info_*|"
    "Get_@(address|count|elements*|*version|processor_name)|Address|Aint_*|Status_*|Error_*|"
    "Cart_@(coords|rank|shift|get)|Cartdim_get|Dims_create|Topo_test|*_neighbors?(_count)|"
    "Pack_size|Initialized|Finalized|Query_*|GPU_query_support|Is_thread_main|Test_cancelled)";

static const description *description_of(const ck_call *call) {
    return call->routine->row;
}

static ck_uses buffers_of(ck_call *call) {
    const description *routine = description_of(call);
    const ck_uses uses = ck_buffers_of(routine->row, call->words, routine->has_large_counts);
    ck_uses_check_addresses(&uses, &call->operation);
    return uses;
}

static void count_message(const ck_mpi_row *row) {
    const bool has_buffer = row->sent.shape != CK_NO_BUFFER || row->received.shape != CK_NO_BUFFER;
    if (has_buffer && row->family != CK_LOCAL) {
        ck_count(CK_MESSAGES);
    }
}

// Its writes are told afterwards, and after a failure are not known.
static void receive(ck_call *call, const ck_uses *room, ck_access access) {
    const ck_mpi_row *row = description_of(call)->row;
    const ck_receipt receipt = ck_receipt_of(row, call->words);
    void *own_status = ck_statuses_request(call, row->arguments, 1);
    if (ck_forward_with_progress(call)) {
        ck_uses received =
            ck_receipt_uses(&receipt, ck_bytes_received(ck_pointer(call, row->arguments)));
        ck_uses_emit(&received, access);
        ck_uses_free(&received);
    } else {
        ck_uses_emit_in_doubt(room, access);
    }
    free(own_status);
    ck_receipt_free(&receipt);
}

// MPI forbids that for a message of any length, and may end the program before the call returns.
static bool starts_in_a_request(const ck_use *room) {
    const int64_t start = room->bytes.items[0].span.start;
    return ck_policy_has_pending(ck_task_now().timeline, (ck_range){start, start + 1}, true) &&
           ck_requests_use(start);
}

// MPI leaves the order of a sum open. With MPI_IN_PLACE, the result's buffer is the only one.
static ck_operands trace_reduction(ck_call *call, const ck_uses *uses) {
    ck_operands own = {CK_IS_REDUCTION, ck_site_of(&call->operation)};
    const bool is_in_place = uses->count == 1 && uses->items[0].mode != CK_READ;
    for (int i = 0; i < uses->count; i++) {
        const ck_use *use = &uses->items[i];
        const bool is_result = use->mode != CK_READ;
        const ck_array_operand array = {use->bytes.items[0].span, is_in_place || !is_result,
                                        is_result, use->is_on_host, .name = "recvbuf"};
        own.has_unseen_arrays |= use->bytes.count > 1;
        CK_APPEND(own.arrays, array);
    }
    ck_inspect_before(&own);
    return own;
}

static void run_blocking(ck_call *call) {
    const ck_mpi_row *row = description_of(call)->row;
    count_message(row);
    ck_uses uses = buffers_of(call);
    ck_exemptions exemptions = {0};
    ck_access access = {0};
    if (uses.count > 0) {
        access = ck_access_by(&call->operation, ck_task_now().timeline, CK_READ, 0);
        access.actor = CK_BY_HOST;
    }
    bool receives = false;
    for (int i = 0; i < uses.count; i++) {
        const ck_use *use = &uses.items[i];
        if (use->mode == CK_WRITE && ck_has_receipt(row) && !starts_in_a_request(use)) {
            receives = true;
        } else {
            ck_use_emit(use, access);
        }
    }
    ck_exemptions_add_uses(&exemptions, &uses, access.site);
    if (receives) {
        receive(call, &uses, access);
    } else if (ck_options.trace && ck_mpi_row_reduces(row)) {
        ck_operands reduction = trace_reduction(call, &uses);
        ck_inspect_after(&reduction, ck_forward_with_progress(call));
    } else {
        ck_forward_with_progress(call);
    }
    ck_exemptions_end(&exemptions);
    ck_uses_free(&uses);
}

static void run_in_epoch(ck_call *call) {
    const ck_mpi_row *row = description_of(call)->row;
    const bool is_file = row->family == CK_FILE;
    const int64_t holder = is_file ? call->words[0] : ck_handle_in(call->words[row->arguments - 1]);
    const int part = is_file ? 0 : ck_int(call, row->sent.peer ?: row->received.peer);
    count_message(row);
    ck_uses uses = buffers_of(call);
    ck_exemptions exemptions = {0};
    if (uses.count > 0) {
        ck_access access = ck_access_by(&call->operation, ck_epoch_add(holder, part), CK_READ, 0);
        access.actor = CK_BY_REQUEST;
        ck_uses_emit(&uses, access);
        ck_exemptions_add_uses(&exemptions, &uses, access.site);
        ck_exemptions_guard(&exemptions, CK_MAY_WRITE);
    }
    ck_uses_free(&uses);
    if (ck_forward_with_progress(call)) {
        ck_exemptions_keep_for(&exemptions, holder, part);
    } else {
        ck_epochs_end(holder, (ck_range){part, part + 1L});
    }
    ck_exemptions_end(&exemptions);
}

// Another process or the system may complete a one-sided operation or a read at any time.
static ck_meanwhile between_calls(const ck_mpi_row *row) {
    const bool is_message = row->family == CK_POINT_TO_POINT || row->family == CK_COLLECTIVE ||
                            row->family == CK_NEIGHBOURHOOD;
    if (!is_message || !ck_mpi_writes_only_in_calls()) {
        return CK_MAY_WRITE;
    }
    return row->family == CK_COLLECTIVE ? CK_PASSES_ON : CK_LEAVES_ALONE;
}

static ck_request *create_request(ck_call *call, ck_uses uses, bool is_persistent) {
    const ck_mpi_row *row = description_of(call)->row;
    ck_request *request = ck_request_create(uses, is_persistent, between_calls(row));
    if (ck_has_receipt(row) && row->sent.shape == CK_NO_BUFFER) {
        ck_request_set_receipt(request, ck_receipt_of(row, call->words));
    }
    if (row->family == CK_PARTITIONED) {
        ck_give_up(CK_ROW_UNFOLLOWED_REQUEST);
    }
    return request;
}

static void run_nonblocking(ck_call *call) {
    const ck_mpi_row *row = description_of(call)->row;
    count_message(row);
    ck_request *request = create_request(call, buffers_of(call), false);
    ck_request_start(request, &call->operation);
    if (ck_forward_with_progress(call)) {
        ck_request_enter(request, ck_pointer(call, row->arguments));
        ck_request_has_started(request);
    } else {
        ck_request_discard(request);
    }
}

// MPI may register the memory with the network now.
static void run_persistent(ck_call *call) {
    const ck_mpi_row *row = description_of(call)->row;
    const ck_uses uses = buffers_of(call);
    ck_request *request = create_request(call, uses, true);
    ck_exemptions exemptions = {0};
    ck_exemptions_add_uses(&exemptions, &uses, 0);
    if (ck_forward_with_progress(call)) {
        const bool has_info = row->family != CK_POINT_TO_POINT;
        ck_request_enter(request, ck_pointer(call, row->arguments + has_info));
    } else {
        ck_request_discard(request);
    }
    ck_exemptions_end(&exemptions);
}

static void run_unmodelled(ck_call *call) {
    ck_exemptions exemptions = {0};
    for (int i = 0; i < CK_MOST_LEADING_WORDS; i++) {
        if (ck_block_at(call->words[i]) != NULL) {
            ck_emit_escape(call->words[i], true);
        }
        ck_exemptions_add(&exemptions, ck_host_array_at(call->words[i]), CK_NEEDS_WRITING, 0);
    }
    ck_forward_with_progress(call);
    if (description_of(call)->outlasts_call) {
        ck_exemptions_keep_for_good(&exemptions);
    }
    ck_exemptions_end(&exemptions);
}

static void run_without_buffers(ck_call *call) {
    ck_forward_with_progress(call);
}

static void run_inquiry(ck_call *call) {
    ck_forward(call);
}

static void forget_type(ck_call *call) {
    if (ck_pointer(call, 0) != NULL && ck_mpi_is_known()) {
        ck_datatype_forget(ck_handle_at(ck_pointer(call, 0), 0));
    }
    ck_forward(call);
}

static void start_session(ck_call *call) {
    if (ck_forward_with_progress(call)) {
        ck_mpi_see_session();
    }
}

static void finalize(ck_call *call) {
    ck_forward_with_progress(call);
    ck_mpi_see_finalize();
}

static const ck_hook plain_hooks[] = {
    {"Type_@(free|commit)", forget_type},
    {"Session_init", start_session},
    {"Finalize", finalize},
    {inquiries, run_inquiry},
    {"@(Init?(_thread)|?(I|Im|M)[Pp]robe|Cancel|Pready*|Parrived|Win_@(lock*|sync|test|wait)|"
     "Comm_!(*attach_buffer*)|Cart_*)",
     run_without_buffers},
    {0},
};

static const char *without_prefix(const char *name) {
    return strchr(name, '_') + 1;
}

// A profiling tool passes the program's call on to the routine's other name.
static bool is_passed_on(const ck_call *call) {
    const ck_operation *outer = ck_operation_now();
    return outer != NULL && ck_mpi_may_want(outer->activity.name) &&
           strcmp(outer->activity.name, call->routine->activity.name) == 0;
}

// Every call goes through here, so that the watchdog can name it.
static void run_mpi(ck_call *call) {
    const description *routine = description_of(call);
    call->operation.is_mpi = true;
    if (is_passed_on(call)) {
        ck_forward(call);
    } else if (routine->needs_constants && !ck_mpi_is_known()) {
        if (ck_mpi_is_foreign()) {
            ck_give_up(CK_ROW_UNKNOWN_MPI);
        }
        run_unmodelled(call);
    } else {
        routine->handler(call);
    }
}

static bool cut_suffix(char *name, const char *suffix) {
    const size_t length = strlen(name);
    const bool has_it =
        length > strlen(suffix) && strcmp(name + length - strlen(suffix), suffix) == 0;
    if (has_it) {
        name[length - strlen(suffix)] = '\0';
    }
    return has_it;
}

static ck_handler *handler_in(const ck_hook *table, const char *name) {
    ck_routine routine = {.activity.name = name};
    return ck_hook_up(&routine, table) ? routine.handler : NULL;
}

static void describe(description *routine, const char *full_name) {
    char name[LONGEST_NAME];
    snprintf(name, sizeof name, "%s", without_prefix(full_name));
    routine->has_large_counts = cut_suffix(name, "_c");
    routine->handler = handler_in(plain_hooks, name);
    if (routine->handler != NULL) {
        return;
    }
    routine->needs_constants = true;
    routine->handler = handler_in(ck_mpi_wait_hooks, name);
    if (routine->handler == NULL) {
        routine->handler = handler_in(ck_mpi_window_hooks, name);
    }
    const bool is_persistent = cut_suffix(name, "_init");
    const bool is_nonblocking = ck_name_matches("@(I*|R@(put|get*|accumulate)|File_i*)", name);
    routine->row = ck_mpi_row_for(name);
    routine->outlasts_call = is_persistent || is_nonblocking ||
                             ck_name_matches("@(Win_create|*attach*|*_begin|*_enqueue)", name) ||
                             (routine->row != NULL && routine->row->family == CK_ONE_SIDED);
    if (routine->row != NULL && is_persistent) {
        routine->handler = run_persistent;
    } else if (routine->row != NULL && is_nonblocking) {
        routine->handler = run_nonblocking;
    } else if (routine->row != NULL) {
        routine->handler = routine->outlasts_call ? run_in_epoch : run_blocking;
    } else if (routine->handler == NULL) {
        routine->handler = run_unmodelled;
    }
}

bool ck_mpi_claim(ck_routine *routine) {
    static ck_index descriptions;
    if (!ck_name_matches("?(P)MPI?(X)_[A-Z]!(time|tick|*_FN*|*_@(c2f|f2c|*f08)*)",
                         routine->activity.name)) {
        return false;
    }
    // Reports give the name that a program would use.
    routine->activity.name += routine->activity.name[0] == 'P';
    const char *name = routine->activity.name;
    description *known = ck_index_get(&descriptions, ck_key_of_text(0, name), sizeof *known);
    if (known->handler == NULL) {
        describe(known, name);
    }
    routine->row = known;
    routine->handler = run_mpi;
    routine->author = CK_FROM_LIBRARY;
    routine->activity.polls =
        ck_name_matches("@(Test*|I?(m)probe|Comm_@(rank|size)|Request_get_status*|Parrived|"
                        "Win_test)",
                        without_prefix(name));
    return true;
}

bool ck_mpi_may_want(const char *name) {
    name += name[0] == 'P';
    return strncmp(name, "MPI_", 4) == 0 || strncmp(name, "MPIX_", 5) == 0;
}

bool ck_mpi_is_binding(const ck_module *module) {
    return ck_name_matches("libmpi@(?(ch)@(fort|cxx)*|_@(cxx|mpifh|usempi*))", module->name);
}

static bool only_sends(const ck_routine *routine) {
    const char *name = routine->activity.name;
    return strcasestr(name, "send") != NULL && strcasestr(name, "recv") == NULL;
}

// One thread's message may be the cause of what another receives.
void ck_mpi_run(const ck_routine *routine, ck_registers *registers) {
    ck_release_at(CK_MESSAGES_KEY);
    ck_call_run(routine, registers);
    if (!only_sends(routine)) {
        ck_acquire_at(CK_MESSAGES_KEY);
    }
}

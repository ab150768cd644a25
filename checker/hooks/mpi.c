// The buffers of MPI calls. Handles are passed on unseen, so any MPI library will do.
#include "checker/core/history.h"
#include "checker/core/intercept.h"
#include "checker/core/work.h"
#include "checker/hooks/hooks.h"

#include <fnmatch.h>
#include <stddef.h>

// Positions of arguments.
typedef struct {
    enum {
        NONE,
        SENT,
        RECEIVED,
        FROM_ROOT, // sent by the root, and received by the others
    } role;
    int pointer;
    int count; // -1 where there is one for each rank; only the first byte is then checked
    int type;
    bool for_each_rank;
    bool at_root_only;
} message;

typedef struct {
    const char *name;
    message messages[2];
    int communicator;
    int root;
} mpi_row;

// clang-format off
#define PLAIN(role_, at) {.role = (role_), .pointer = (at), .count = (at) + 1, .type = (at) + 2}
#define ALL(role_, at, root) {role_, at, (at) + 1, (at) + 2, true, root}
#define REDUCED(role_, at, root) {role_, at, 2, 3, false, root}
#define VARYING(role_, at) {.role = (role_), .pointer = (at), .count = -1}

static const mpi_row table[] = {
    {"MPI_@(S|Bs|Ss|Rs|Is|Ibs|Iss|Irs)end", {PLAIN(SENT, 0)}, 5, 0},
    {"MPI_@(Recv|Irecv|Sendrecv_replace|Get)", {PLAIN(RECEIVED, 0)}, 0, 0},
    {"MPI_@(Put|Accumulate)", {PLAIN(SENT, 0)}, 0, 0},
    {"MPI_Sendrecv", {PLAIN(SENT, 0), PLAIN(RECEIVED, 5)}, 10, 0},
    {"MPI_@(B|Ib)cast", {PLAIN(FROM_ROOT, 0)}, 4, 3},
    {"MPI_@(Allreduce|Iallreduce|Scan|Iscan)", {REDUCED(SENT, 0, false), REDUCED(RECEIVED, 1, false)},
     5, 0},
    {"MPI_@(R|Ir)educe", {REDUCED(SENT, 0, false), REDUCED(RECEIVED, 1, true)}, 6, 5},
    {"MPI_@(A|Ia)llgather", {PLAIN(SENT, 0), ALL(RECEIVED, 3, false)}, 6, 0},
    {"MPI_@(A|Ia)lltoall", {ALL(SENT, 0, false), ALL(RECEIVED, 3, false)}, 6, 0},
    {"MPI_@(G|Ig)ather", {PLAIN(SENT, 0), ALL(RECEIVED, 3, true)}, 7, 6},
    {"MPI_@(S|Is)catter", {ALL(SENT, 0, true), PLAIN(RECEIVED, 3)}, 7, 6},
    {"MPI_@(A|Ia)llgatherv", {PLAIN(SENT, 0), VARYING(RECEIVED, 3)}, 7, 0},
    {"MPI_@(A|Ia)lltoall[vw]", {VARYING(SENT, 0), VARYING(RECEIVED, 4)}, 8, 0},
};
// clang-format on

static int (*type_size)(int64_t, int *);
static int (*type_extent)(int64_t, int64_t *, int64_t *);
static int (*comm_size)(int64_t, int *);
static int (*comm_rank)(int64_t, int *);

static int ask(int (*question)(int64_t, int *), int64_t handle) {
    int answer = 0;
    question(handle, &answer);
    return answer;
}

// Of a type with gaps, only the first byte is checked.
static ck_span span_of(const ck_call *call, const mpi_row *row, const message *part) {
    const int64_t start = call->words[part->pointer];
    if (part->count < 0) {
        return ck_span_of(start, 1);
    }
    int64_t count = ck_int(call, part->count);
    if (count <= 0) {
        return ck_span_of(start, 0);
    }
    int64_t lower_bound = 0;
    int64_t extent = 0;
    type_extent(call->words[part->type], &lower_bound, &extent);
    count *= part->for_each_rank ? ask(comm_size, call->words[row->communicator]) : 1;
    const bool dense = extent == ask(type_size, call->words[part->type]);
    return ck_span_of(start + lower_bound, dense ? count * extent : 1);
}

static void check_message(ck_call *call, const mpi_row *row, const message *part) {
    // MPI_IN_PLACE is -1 or 1, and its count and type need not be valid.
    const int64_t start = call->words[part->pointer];
    const bool is_root =
        row->root != 0 && ask(comm_rank, call->words[row->communicator]) == ck_int(call, row->root);
    if (part->role == NONE || start <= 1 || (part->at_root_only && !is_root)) {
        return;
    }
    const ck_span span = span_of(call, row, part);
    const bool writes = part->role == RECEIVED || (part->role == FROM_ROOT && !is_root);
    ck_host_access(call, span, writes, writes ? "writes" : "reads");
    if (writes) {
        ck_history_escape(start);
    } else {
        ck_history_read(call, &span, true);
    }
}

// Every call goes through here, so that the watchdog can name it.
static void run_mpi(ck_call *call) {
    const mpi_row *row = call->routine->row;
    for (int i = 0; row != NULL && i < 2; i++) {
        check_message(call, row, &row->messages[i]);
    }
    for (int i = 0; row == NULL && i < CK_WORDS / 4; i++) {
        ck_history_escape(call->words[i]);
    }
    ck_forward(call);
}

bool ck_mpi_describe(ck_routine *routine, const char *name) {
    // These two return a double.
    if (fnmatch("MPI_!(Wtime|Wtick)", name, FNM_EXTMATCH) != 0) {
        return false;
    }
    type_size = (__typeof__(type_size))ck_find_symbol("PMPI_Type_size");
    type_extent = (__typeof__(type_extent))ck_find_symbol("PMPI_Type_get_extent");
    comm_size = (__typeof__(comm_size))ck_find_symbol("PMPI_Comm_size");
    comm_rank = (__typeof__(comm_rank))ck_find_symbol("PMPI_Comm_rank");
    routine->handler = run_mpi;
    for (size_t i = 0; type_size != NULL && i < sizeof table / sizeof *table; i++) {
        if (fnmatch(table[i].name, name, FNM_EXTMATCH) == 0) {
            routine->row = &table[i];
        }
    }
    return true;
}

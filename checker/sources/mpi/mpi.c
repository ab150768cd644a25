// The buffers of MPI calls. Handles are passed on unseen, so any MPI library will do.
#include "checker/process/lock.h"
#include "checker/process/totals.h"
#include "checker/sources/blocks.h"
#include "checker/sources/sources.h"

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

enum {
    MOST_LEADING_WORDS = 8 // among which a routine that has no row may have a buffer
};

static int (*type_size)(int64_t, int *);
static int (*type_extent)(int64_t, int64_t *, int64_t *);
static int (*comm_size)(int64_t, int *);
static int (*comm_rank)(int64_t, int *);

static int ask(int (*question)(int64_t, int *), int64_t handle) {
    int answer = 0;
    CK_ASIDE(question(handle, &answer));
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
    CK_ASIDE(type_extent(call->words[part->type], &lower_bound, &extent));
    count *= part->for_each_rank ? ask(comm_size, call->words[row->communicator]) : 1;
    const bool dense = extent == ask(type_size, call->words[part->type]);
    return ck_span_of(start + lower_bound, dense ? count * extent : 1);
}

static void check_message(ck_call *call, const mpi_row *row, const message *part) {
    // Only memory that a device can reach matters, which MPI_IN_PLACE never is.
    const int64_t start = call->words[part->pointer];
    if (part->role == NONE || ck_block_at(start) == NULL) {
        return;
    }
    const bool is_root =
        row->root != 0 && ask(comm_rank, call->words[row->communicator]) == ck_int(call, row->root);
    if (part->at_root_only && !is_root) {
        return;
    }
    const ck_span span = span_of(call, row, part);
    const bool writes = part->role == RECEIVED || (part->role == FROM_ROOT && !is_root);
    ck_access access = ck_access_by(&call->operation, ck_task_now().timeline,
                                    writes ? CK_WRITE : CK_READ, writes ? 0 : CK_DELIBERATE);
    access.actor = CK_BY_HOST;
    ck_emit_access(access, span);
    if (writes) {
        ck_emit_escape(start, false);
    }
}

// Every call goes through here, so that the watchdog can name it.
static void run_mpi(ck_call *call) {
    const mpi_row *row = call->routine->row;
    if (row != NULL) {
        ck_count(CK_MESSAGES);
        check_message(call, row, &row->messages[0]);
        check_message(call, row, &row->messages[1]);
    }
    for (int i = 0; row == NULL && i < MOST_LEADING_WORDS; i++) {
        if (ck_block_at(call->words[i]) != NULL) {
            ck_emit_escape(call->words[i], true);
        }
    }
    ck_forward(call);
}

#define FIND(variable, name) variable = (__typeof__(variable))ck_find_function(name)

bool ck_mpi_claim(ck_routine *routine) {
    const char *name = routine->activity.name;
    if (!ck_name_matches("MPI_[A-Z]!(time|tick|*_FN*)", name)) {
        return false;
    }
    FIND(type_size, "PMPI_Type_size");
    FIND(type_extent, "PMPI_Type_get_extent");
    FIND(comm_size, "PMPI_Comm_size");
    FIND(comm_rank, "PMPI_Comm_rank");
    routine->handler = run_mpi;
    routine->author = CK_FROM_LIBRARY;
    routine->activity.polls = ck_name_matches("MPI_@(Test*|I?(m)probe|Comm_@(rank|size))", name);
    for (size_t i = 0; type_size != NULL && i < sizeof table / sizeof *table; i++) {
        if (ck_name_matches(table[i].name, name)) {
            routine->row = &table[i];
        }
    }
    return true;
}

bool ck_mpi_may_want(const char *name) {
    return strncmp(name, "MPI_", 4) == 0;
}

bool ck_mpi_is_binding(const ck_module *module) {
    return ck_name_matches("libmpi@(?(ch)@(fort|cxx)*|_@(cxx|mpifh|usempi*))", module->name);
}

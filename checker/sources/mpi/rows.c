#include "checker/sources/mpi/rows.h"

#include "checker/sources/call.h"

// clang-format off
#define NONE {CK_NO_BUFFER}
#define BLOCK(at, ...) {CK_ONE_BLOCK, (at), (at) + 1, (at) + 2, __VA_ARGS__}
#define EQUAL(at, ...) {CK_EQUAL_BLOCKS, (at), (at) + 1, (at) + 2, __VA_ARGS__}
#define VARYING(at, ...) {CK_VARYING_BLOCKS, (at), (at) + 1, (at) + 3, __VA_ARGS__}
#define TYPED(at) {CK_TYPED_BLOCKS, (at), (at) + 1, (at) + 3}
#define REDUCED(shape, at, ...) {(shape), (at), 2, 3, __VA_ARGS__}
#define PACKED(at) {CK_PACKED, (at), (at) + 1}
#define ALL CK_ALL_RANKS

// A root comes just before the communicator.
static const ck_mpi_row table[] = {
    {"@(S|[BSRI]s|I[bsr]s)end", CK_POINT_TO_POINT, 6, BLOCK(0, .peer = 3), NONE},
    {"@(R|Ir)ecv", CK_POINT_TO_POINT, 6, NONE, BLOCK(0, .peer = 3)},
    {"@(M|Im)recv", CK_POINT_TO_POINT, 4, NONE, BLOCK(0, .message = 3)},
    {"@(S|Is)endrecv", CK_POINT_TO_POINT, 11, BLOCK(0, .peer = 3), BLOCK(5, .peer = 8)},
    {"@(S|Is)endrecv_replace", CK_POINT_TO_POINT, 8, BLOCK(0, .peer = 3), BLOCK(0, .peer = 5)},
    {"Psend", CK_PARTITIONED, 7, {CK_PARTITIONS, 0, 2, 3, .peer = 4}, NONE},
    {"Precv", CK_PARTITIONED, 7, NONE, {CK_PARTITIONS, 0, 2, 3, .peer = 4}},

    {"@(B|Ib)arrier", CK_COLLECTIVE, 1, NONE, NONE},
    {"@(B|Ib)cast", CK_COLLECTIVE, 5, BLOCK(0, CK_ROOT), BLOCK(0, CK_MEMBERS_BUT_ROOT)},
    {"@(G|Ig)ather", CK_COLLECTIVE, 8, BLOCK(0, CK_MEMBERS), EQUAL(3, CK_ROOT)},
    {"@(G|Ig)atherv", CK_COLLECTIVE, 9, BLOCK(0, CK_MEMBERS), VARYING(3, CK_ROOT)},
    {"@(S|Is)catter", CK_COLLECTIVE, 8, EQUAL(0, CK_ROOT), BLOCK(3, CK_MEMBERS)},
    {"@(S|Is)catterv", CK_COLLECTIVE, 9, VARYING(0, CK_ROOT), BLOCK(4, CK_MEMBERS)},
    {"@(A|Ia)llgather", CK_COLLECTIVE, 7, BLOCK(0, ALL), EQUAL(3, ALL)},
    {"@(A|Ia)llgatherv", CK_COLLECTIVE, 8, BLOCK(0, ALL), VARYING(3, ALL)},
    {"@(A|Ia)lltoall", CK_COLLECTIVE, 7, EQUAL(0, ALL), EQUAL(3, ALL)},
    {"@(A|Ia)lltoallv", CK_COLLECTIVE, 9, VARYING(0, ALL), VARYING(4, ALL)},
    {"@(A|Ia)lltoallw", CK_COLLECTIVE, 9, TYPED(0), TYPED(4)},
    {"@(R|Ir)educe", CK_COLLECTIVE, 7,
     REDUCED(CK_ONE_BLOCK, 0, CK_MEMBERS), REDUCED(CK_ONE_BLOCK, 1, CK_ROOT)},
    {"@(Allreduce|Iallreduce|Scan|Iscan)", CK_COLLECTIVE, 6,
     REDUCED(CK_ONE_BLOCK, 0, ALL), REDUCED(CK_ONE_BLOCK, 1, ALL)},
    {"@(E|Ie)xscan", CK_COLLECTIVE, 6,
     REDUCED(CK_ONE_BLOCK, 0, ALL), REDUCED(CK_ONE_BLOCK, 1, CK_ALL_BUT_FIRST)},
    {"@(R|Ir)educe_scatter", CK_COLLECTIVE, 6,
     REDUCED(CK_SUM_OF_BLOCKS, 0, ALL), REDUCED(CK_OWN_BLOCK, 1, ALL)},
    {"@(R|Ir)educe_scatter_block", CK_COLLECTIVE, 6,
     REDUCED(CK_GROUPS_BLOCKS, 0, ALL), REDUCED(CK_ONE_BLOCK, 1, ALL)},

    {"@(N|In)eighbor_allgather", CK_NEIGHBOURHOOD, 7, BLOCK(0, ALL), EQUAL(3, ALL)},
    {"@(N|In)eighbor_allgatherv", CK_NEIGHBOURHOOD, 8, BLOCK(0, ALL), VARYING(3, ALL)},
    {"@(N|In)eighbor_alltoall", CK_NEIGHBOURHOOD, 7, EQUAL(0, ALL), EQUAL(3, ALL)},
    {"@(N|In)eighbor_alltoallv", CK_NEIGHBOURHOOD, 9, VARYING(0, ALL), VARYING(4, ALL)},
    {"@(N|In)eighbor_alltoallw", CK_NEIGHBOURHOOD, 9, TYPED(0), TYPED(4)},

    {"@(P|Rp)ut", CK_ONE_SIDED, 8, BLOCK(0, .peer = 3), NONE},
    {"@(G|Rg)et", CK_ONE_SIDED, 8, NONE, BLOCK(0, .peer = 3)},
    {"@(A|Ra)ccumulate", CK_ONE_SIDED, 9, BLOCK(0, .peer = 3), NONE},
    {"@(G|Rg)et_accumulate", CK_ONE_SIDED, 12,
     BLOCK(0, .peer = 6, .operation = 10), BLOCK(3, .peer = 6)},
    {"Fetch_and_op", CK_ONE_SIDED, 7,
     {CK_ONE_ELEMENT, 0, .type = 2, .peer = 3, .operation = 5},
     {CK_ONE_ELEMENT, 1, .type = 2, .peer = 3}},
    {"Compare_and_swap", CK_ONE_SIDED, 7,
     {CK_ONE_ELEMENT, 0, .type = 3, .peer = 4}, {CK_ONE_ELEMENT, 2, .type = 3, .peer = 4}},

    {"File_?(i)write?(_all|_shared|_ordered)?(_begin)", CK_FILE, 4, BLOCK(1, ALL), NONE},
    {"File_?(i)read?(_all|_shared|_ordered)?(_begin)", CK_FILE, 4, NONE, BLOCK(1, ALL)},
    {"File_?(i)write_at?(_all)?(_begin)", CK_FILE, 5, BLOCK(2, ALL), NONE},
    {"File_?(i)read_at?(_all)?(_begin)", CK_FILE, 5, NONE, BLOCK(2, ALL)},

    {"Reduce_local", CK_LOCAL, 5, REDUCED(CK_ONE_BLOCK, 0, ALL), REDUCED(CK_ONE_BLOCK, 1, ALL)},
    {"Pack", CK_LOCAL, 7, BLOCK(0, ALL), PACKED(3)},
    {"Unpack", CK_LOCAL, 7, PACKED(0), BLOCK(3, ALL)},
};
// clang-format on

const ck_mpi_row *ck_mpi_row_for(const char *name) {
    for (size_t i = 0; i < sizeof table / sizeof *table; i++) {
        if (ck_name_matches(table[i].names, name)) {
            return &table[i];
        }
    }
    return NULL;
}

bool ck_mpi_row_reduces(const ck_mpi_row *row) {
    return row->family == CK_COLLECTIVE && ck_name_matches("*@(educe|scan)*", row->names);
}

#include "checker/sources/mpi/buffers.h"

#include "checker/sources/mpi/datatypes.h"
#include "checker/sources/mpi/peers.h"

typedef struct {
    const ck_mpi_row *row;
    const int64_t *words;
    bool has_large_counts;
    ck_peers peers;
    ck_uses uses;
} reading;

// Which of a buffer's blocks are meant.
typedef enum {
    EVERY_BLOCK,
    OWN_BLOCK,
    OTHERS_BLOCKS,
} choice;

static int64_t number_at(int64_t array, int index, bool is_wide) {
    if (array == 0) {
        return 0;
    }
    return is_wide ? ((const int64_t *)ck_address(array))[index]
                   : ((const int *)ck_address(array))[index];
}

static int64_t count_of(const reading *call, const ck_side *side) {
    const int64_t word = call->words[side->count];
    return call->has_large_counts || side->shape == CK_PARTITIONS ? word : (int)word;
}

static int64_t count_for(const reading *call, const ck_side *side, int peer) {
    return number_at(call->words[side->count], peer, call->has_large_counts);
}

static bool is_for_each_peer(const ck_side *side) {
    return side->shape >= CK_EQUAL_BLOCKS;
}

static bool takes_part(const reading *call, ck_ranks ranks) {
    if (ranks == CK_ALL_RANKS || ranks == CK_ALL_BUT_FIRST) {
        return ranks == CK_ALL_RANKS || call->peers.rank != 0;
    }
    const int root = (int)call->words[call->row->arguments - 2];
    const bool is_root = root == (call->peers.is_between_groups ? ck_mpi.root : call->peers.rank);
    if (ranks == CK_ROOT) {
        return is_root;
    }
    return root >= 0 && (ranks == CK_MEMBERS || !is_root);
}

static bool has_a_partner(const reading *call, const ck_side *side) {
    const int64_t *words = call->words;
    if (side->peer != 0 && (int)words[side->peer] == ck_mpi.no_rank) {
        return false;
    }
    if (side->operation != 0 && ck_handle_in(words[side->operation]) == ck_mpi.no_operation) {
        return false;
    }
    const void *message = side->message != 0 ? ck_address(words[side->message]) : NULL;
    return message == NULL || ck_handle_at(message, 0) != ck_mpi.no_message;
}

static bool has_a_target(const ck_peers *peers) {
    bool found = false;
    for (int i = 0; i < peers->targets.count; i++) {
        found |= ck_peer_exists(peers->targets, i);
    }
    return found;
}

static bool is_significant(const reading *call, const ck_side *side) {
    if (call->row->family == CK_NEIGHBOURHOOD && side == &call->row->sent) {
        return has_a_target(&call->peers);
    }
    return side->shape != CK_NO_BUFFER && takes_part(call, side->ranks) &&
           has_a_partner(call, side);
}

static int64_t elements_in(const reading *call, const ck_side *side) {
    int64_t sum = 0;
    switch (side->shape) {
    case CK_ONE_ELEMENT:
        return 1;
    case CK_OWN_BLOCK:
        return count_for(call, side, call->peers.rank);
    case CK_SUM_OF_BLOCKS:
        for (int i = 0; i < call->peers.size; i++) {
            sum += count_for(call, side, i);
        }
        return sum;
    case CK_GROUPS_BLOCKS:
        return count_of(call, side) * call->peers.size;
    case CK_PARTITIONS:
        return count_of(call, side) * (int)call->words[side->count - 1];
    default:
        return count_of(call, side);
    }
}

// They start `skipped` elements after `start`.
static void add_elements(ck_layout *layout, ck_handle type, int64_t start, int64_t skipped,
                         int64_t count) {
    if (count > 0) {
        const ck_datatype *element = ck_datatype_of(type);
        const ck_copies copies = {start + skipped * element->extent, count, element->extent};
        ck_layout_add_copies(layout, &element->layout, copies);
    }
}

static void add_block(ck_layout *layout, const reading *call, const ck_side *side, int peer) {
    const int64_t start = call->words[side->pointer];
    const int64_t type = call->words[side->type];
    if (side->shape == CK_EQUAL_BLOCKS) {
        const int64_t count = count_of(call, side);
        add_elements(layout, ck_handle_in(type), start, peer * count, count);
        return;
    }
    const int64_t count = count_for(call, side, peer);
    const bool is_wide = call->has_large_counts ||
                         (side->shape == CK_TYPED_BLOCKS && call->row->family == CK_NEIGHBOURHOOD);
    const int64_t place = count > 0 ? number_at(call->words[side->count + 1], peer, is_wide) : 0;
    if (side->shape == CK_VARYING_BLOCKS) {
        add_elements(layout, ck_handle_in(type), start, place, count);
    } else if (count > 0 && type != 0) {
        add_elements(layout, ck_handle_at(ck_address(type), peer), start + place, 0, count);
    }
}

static void add_blocks(ck_layout *layout, const reading *call, const ck_side *side, choice wanted) {
    const ck_peer_list list = side == &call->row->sent ? call->peers.targets : call->peers.sources;
    for (int i = 0; i < list.count; i++) {
        const choice kind = i == call->peers.rank ? OWN_BLOCK : OTHERS_BLOCKS;
        if ((wanted == EVERY_BLOCK || wanted == kind) && ck_peer_exists(list, i)) {
            add_block(layout, call, side, i);
        }
    }
}

static void add_side(reading *call, const ck_side *side, choice wanted, ck_mode mode,
                     ck_need need) {
    if (!is_significant(call, side)) {
        return;
    }
    const int64_t start = call->words[side->pointer];
    ck_layout layout = {0};
    if (side->shape == CK_PACKED) {
        ck_layout_add(&layout, (ck_piece){ck_span_of(start, count_of(call, side))});
    } else if (is_for_each_peer(side)) {
        add_blocks(&layout, call, side, wanted);
    } else {
        const ck_handle type = ck_handle_in(call->words[side->type]);
        add_elements(&layout, type, start, 0, elements_in(call, side));
    }
    // The program may fill or read some partitions while MPI has the others.
    const bool is_shared = side->shape == CK_PACKED || side->shape == CK_PARTITIONS;
    ck_uses_add(&call->uses, &layout, is_shared ? CK_MAY_USE : mode, need);
}

// The input is in the buffer for the result. MPI may write all of that, if only with equal values.
static void add_sent_in_place(reading *call) {
    const ck_side *received = &call->row->received;
    ck_side sent = call->row->sent;
    if (is_for_each_peer(received) && !is_for_each_peer(&sent)) {
        const ck_mode mode = received->ranks == CK_ROOT ? CK_MAY_USE : CK_READ;
        add_side(call, received, OWN_BLOCK, mode, CK_NEEDS_WRITING);
        add_side(call, received, OTHERS_BLOCKS, CK_WRITE, CK_NEEDS_WRITING);
        return;
    }
    sent.pointer = received->pointer;
    add_side(call, is_for_each_peer(&sent) ? received : &sent, EVERY_BLOCK, CK_READ,
             CK_NEEDS_WRITING);
    add_side(call, received, EVERY_BLOCK, CK_WRITE, CK_NEEDS_WRITING);
}

static bool is_in_place(const reading *call, const ck_side *side) {
    return call->words[side->pointer] == ck_mpi.in_place && is_significant(call, side);
}

static void add_sides(reading *call) {
    const ck_side *sent = &call->row->sent;
    const ck_side *received = &call->row->received;
    const bool is_collective = call->row->family == CK_COLLECTIVE;
    if (is_collective && is_in_place(call, sent)) {
        add_sent_in_place(call);
    } else if (is_collective && is_in_place(call, received)) {
        add_side(call, sent, OTHERS_BLOCKS, CK_READ, CK_NEEDS_READING);
        add_side(call, sent, OWN_BLOCK, CK_MAY_USE, CK_NEEDS_READING);
    } else {
        add_side(call, sent, EVERY_BLOCK, CK_READ, CK_NEEDS_READING);
        add_side(call, received, EVERY_BLOCK, CK_WRITE, CK_NEEDS_WRITING);
    }
}

ck_uses ck_buffers_of(const ck_mpi_row *row, const int64_t *words, bool has_large_counts) {
    reading call = {row, words, has_large_counts};
    if (row->family == CK_COLLECTIVE || row->family == CK_NEIGHBOURHOOD) {
        const ck_handle communicator = ck_handle_in(words[row->arguments - 1]);
        if (row->sent.shape == CK_NO_BUFFER || !ck_is_communicator(communicator)) {
            return call.uses;
        }
        call.peers = row->family == CK_COLLECTIVE ? ck_peers_in(communicator)
                                                  : ck_neighbours_in(communicator);
    }
    add_sides(&call);
    ck_peers_free(&call.peers);
    return call.uses;
}

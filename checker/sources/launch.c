#include "checker/sources/launch.h"

#include "checker/sources/pointers.h"
#include "offload/random.h"

void ck_launch_add_argument(ck_launch *launch, int64_t word) {
    if (launch->arguments.count == 0) {
        ck_pointers_follow(0, &launch->indirect);
    }
    CK_APPEND(launch->arguments, word);
    const ck_block *block = ck_block_at(word);
    if (block != NULL && !block->is_private) {
        ck_launch_add_reach(launch, (ck_range){word, block->range.end});
    }
}

void ck_launch_add_reach(ck_launch *launch, ck_range range) {
    CK_APPEND(launch->reach, range);
    const ck_block *block = ck_block_at(range.start);
    launch->buffers = sd_random_bits(launch->buffers, block != NULL ? block->range.end : range.end);
    if (block != NULL && block->holds_pointers) {
        ck_pointers_follow(block->range.start, &launch->indirect);
    }
}

static void emit(const ck_event *event, ck_place *place) {
    if (place != NULL) {
        ck_place_add(place, event);
    } else {
        ck_emit(event);
    }
}

static void emit_each(ck_event event, ck_reach reach, ck_place *place) {
    for (int i = 0; i < reach.count; i++) {
        const ck_piece piece = {ck_span_of_range(reach.items[i])};
        event.access.bytes = (ck_bytes){&piece, 1};
        if (piece.span.width > 0) {
            emit(&event, place);
        }
    }
}

// What an unseen kernel only may reach through pointers is too vague to be held against other work.
void ck_launch_emit(const ck_launch *launch, ck_sight sight, ck_place *place) {
    ck_access access = launch->access;
    access.mode = CK_MAY_USE;
    if (sight == CK_WAS_UNSEEN) {
        emit_each((ck_event){CK_ACCESS, .access = access}, launch->reach, place);
        emit_each((ck_event){CK_MAY_CHANGE, .access = access}, launch->indirect, place);
        return;
    }
    access.flags |= CK_REACH | (sight == CK_WAS_OBSERVED ? CK_OBSERVED : 0);
    emit(&(ck_event){CK_LAUNCH, .access = access}, place);
    emit_each((ck_event){CK_ACCESS, .access = access}, launch->reach, place);
    emit_each((ck_event){CK_ACCESS, .access = access}, launch->indirect, place);
}

void ck_launch_free(ck_launch *launch) {
    free(launch->arguments.items);
    free(launch->reach.items);
    free(launch->indirect.items);
    *launch = (ck_launch){0};
}

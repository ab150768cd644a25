#include "checker/sources/launch.h"

#include "checker/sources/blocks.h"

void ck_launch_add_argument(ck_launch *launch, int64_t word) {
    CK_APPEND(launch->arguments, word);
    const ck_block *block = ck_block_at(word);
    if (block != NULL && !block->is_private) {
        ck_launch_add_reach(launch, (ck_range){word, block->range.end});
    }
}

void ck_launch_add_reach(ck_launch *launch, ck_range range) {
    CK_APPEND(launch->reach, range);
}

void ck_launch_emit(const ck_launch *launch, ck_sight sight, ck_place *place) {
    for (int i = 0; sight != CK_WAS_OBSERVED && i < launch->reach.count; i++) {
        const ck_piece piece = {ck_span_of_range(launch->reach.items[i])};
        ck_event event = {CK_ACCESS, .access = launch->access};
        event.access.mode = CK_MAY_USE;
        event.access.bytes = (ck_bytes){&piece, 1};
        place != NULL ? ck_place_add(place, &event) : ck_emit(&event);
    }
}

void ck_launch_free(ck_launch *launch) {
    free(launch->arguments.items);
    free(launch->reach.items);
    *launch = (ck_launch){0};
}

#include "checker/engine/clock.h"

#include <string.h>

static int place_of(const ck_clock *clock, int chain) {
    int low = 0;
    int high = clock->count;
    while (low < high) {
        const int middle = (low + high) / 2;
        if (clock->items[middle].chain < chain) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

uint64_t ck_clock_read(const ck_clock *clock, int chain) {
    const int place = place_of(clock, chain);
    return place < clock->count && clock->items[place].chain == chain ? clock->items[place].number
                                                                      : 0;
}

void ck_clock_advance(ck_clock *clock, ck_tick tick) {
    const int place = place_of(clock, tick.chain);
    if (place == clock->count || clock->items[place].chain != tick.chain) {
        CK_APPEND(*clock, tick);
        ck_tick *gap = &clock->items[place];
        memmove(gap + 1, gap, (clock->count - 1 - place) * sizeof *gap);
        *gap = tick;
    } else if (tick.number > clock->items[place].number) {
        clock->items[place] = tick;
    }
}

// The chains that `clock` lacks are merged in from the back, so that no tick moves twice.
bool ck_clock_join(ck_clock *clock, const ck_clock *other) {
    int missing = 0;
    bool has_changed = false;
    for (int i = 0, place = 0; i < other->count; i++, place++) {
        const ck_tick tick = other->items[i];
        if (place >= clock->count || clock->items[place].chain != tick.chain) {
            place = place_of(clock, tick.chain);
        }
        if (place == clock->count || clock->items[place].chain != tick.chain) {
            missing++;
        } else if (tick.number > clock->items[place].number) {
            clock->items[place] = tick;
            has_changed = true;
        }
    }
    const bool has_grown = missing > 0;
    for (int i = 0; i < missing; i++) {
        CK_APPEND(*clock, (ck_tick){0});
    }
    ck_clock unmoved = {clock->items, clock->count - missing};
    for (int i = other->count - 1; missing > 0; i--) {
        const ck_tick tick = other->items[i];
        const int place = place_of(&unmoved, tick.chain);
        if (place == unmoved.count || unmoved.items[place].chain != tick.chain) {
            ck_tick *later = &clock->items[place];
            memmove(later + missing, later, (unmoved.count - place) * sizeof *later);
            later[--missing] = tick;
            unmoved.count = place;
        }
    }
    return has_changed || has_grown;
}

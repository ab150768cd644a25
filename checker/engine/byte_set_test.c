// Sets of bytes under seeded random changes, against an array of flags.
#include "checker/engine/byte_set.h"
#include "offload/testing.h"

#include <string.h>

enum {
    ROUNDS = 40,
    CHANGES = 60,
    START = 1000,
    MOST_BYTES = 200000, // a few chunks
};

static uint64_t key;
static uint64_t draws;
static bool has[START + 2 * MOST_BYTES];

static int draw(int least, int most) {
    return random_between(key, draws++, least, most);
}

// Long and short ones alike, which may reach outside the set's range.
static ck_range random_range(int bytes) {
    const int start = draw(START - 10, START + bytes);
    return (ck_range){start, start + draw(0, draw(0, 1) ? bytes : 200)};
}

static void change(ck_byte_set *set, int bytes) {
    const bool is_in = draw(0, 1);
    ck_span span = ck_span_of_range(random_range(bytes));
    if (span.width <= 200 && draw(0, 1)) {
        span = ck_span_repeat(span, draw(1, 100), draw(1, 1000));
    }
    ck_set_put_span(set, &span, is_in);
    for (int64_t run = 0; run < ck_span_runs(&span); run++) {
        const int64_t start = ck_span_run_start(&span, run);
        const ck_range part = ck_range_within((ck_range){start, start + span.width}, set->range);
        memset(has + part.start, is_in, ck_range_size(part));
    }
}

static int64_t find(ck_range range, bool is_in) {
    while (range.start < range.end && has[range.start] != is_in) {
        range.start++;
    }
    return range.start;
}

static void compare(const ck_byte_set *set, ck_range range) {
    EXPECT(ck_set_find(set, range, true) == find(range, true));
    EXPECT(ck_set_find(set, range, false) == find(range, false));
    const ck_piece piece = {ck_span_of_range(range)};
    const ck_range met = ck_set_meet(set, (ck_bytes){&piece, 1}, 1);
    const int64_t first = find(range, true);
    EXPECT(first == range.end
               ? ck_range_size(met) == 0
               : met.start == first && met.end == find((ck_range){first, range.end}, false));
}

int main(void) {
    for (key = 0; key < ROUNDS; key++) {
        const int bytes = draw(1, key % 4 == 0 ? 300 : MOST_BYTES);
        ck_byte_set set = {{START, START + bytes}};
        memset(has, 0, sizeof has);
        for (int i = 0; i < CHANGES; i++) {
            change(&set, bytes);
            compare(&set, random_range(bytes));
        }
        int64_t size = 0;
        for (size_t i = 0; i < sizeof has; i++) {
            size += has[i];
        }
        EXPECT(set.size == size);
        ck_set_clear(&set);
        EXPECT(set.size == 0);
    }
    return 0;
}

#include "checker/engine/byte_set.h"

#include "checker/engine/memory.h"

#include <string.h>

enum {
    CHUNK_BYTES = 1 << 16,
    MOST_RUNS_SEARCHED = 1 << 18,
};

// A chunk with no byte in the set is NULL, and one with all is `full`.
struct ck_chunk {
    int64_t size;
    uint64_t words[];
};

static struct ck_chunk full;

static int64_t chunk_count(const ck_byte_set *set) {
    return (ck_range_size(set->range) + CHUNK_BYTES - 1) / CHUNK_BYTES;
}

static int64_t size_of(const struct ck_chunk *chunk, int64_t length) {
    if (chunk == NULL) {
        return 0;
    }
    return chunk == &full ? length : chunk->size;
}

static uint64_t mask_of(int64_t word, ck_range part) {
    const int64_t low = ck_greatest(part.start - 64 * word, 0);
    const int64_t high = ck_least(part.end - 64 * word, 64);
    return ~0ULL >> (64 - (high - low)) << low;
}

static void put_bits(struct ck_chunk **place, int64_t length, ck_range part, bool is_in) {
    struct ck_chunk *chunk = *place;
    if (chunk == NULL || chunk == &full) {
        const size_t bytes = (length + 63) / 64 * sizeof(uint64_t);
        chunk = ck_allocated(calloc(1, sizeof *chunk + bytes));
        chunk->size = size_of(*place, length);
        if (*place == &full) {
            memset(chunk->words, 0xff, bytes);
        }
        *place = chunk;
    }
    for (int64_t word = part.start / 64; 64 * word < part.end; word++) {
        const uint64_t others = is_in ? ~chunk->words[word] : chunk->words[word];
        const uint64_t changing = others & mask_of(word, part);
        chunk->words[word] ^= changing;
        chunk->size += is_in ? __builtin_popcountll(changing) : -__builtin_popcountll(changing);
    }
}

static void put_in_chunk(ck_byte_set *set, int64_t number, ck_range part, bool is_in) {
    struct ck_chunk **place = &set->chunks[number];
    struct ck_chunk *uniform = is_in ? &full : NULL;
    if (*place == uniform) {
        return;
    }
    const int64_t length = ck_least(CHUNK_BYTES, ck_range_size(set->range) - number * CHUNK_BYTES);
    const bool is_whole = ck_range_size(part) == length;
    set->size -= size_of(*place, length);
    if (!is_whole) {
        put_bits(place, length, part, is_in);
    }
    if (is_whole || size_of(*place, length) == size_of(uniform, length)) {
        free(*place != &full ? *place : NULL);
        *place = uniform;
    }
    set->size += size_of(*place, length);
}

static ck_range part_of(const ck_byte_set *set, int64_t number, ck_range range) {
    const int64_t start = set->range.start + number * CHUNK_BYTES;
    return (ck_range){ck_greatest(range.start - start, 0),
                      ck_least(range.end - start, CHUNK_BYTES)};
}

void ck_set_put(ck_byte_set *set, ck_range range, bool is_in) {
    range = ck_range_within(range, set->range);
    if (ck_range_size(range) == 0 || set->size == (is_in ? ck_range_size(set->range) : 0)) {
        return;
    }
    if (set->chunks == NULL) {
        set->chunks = (struct ck_chunk **)ck_allocated(calloc(chunk_count(set), sizeof(void *)));
    }
    const int64_t last = (range.end - 1 - set->range.start) / CHUNK_BYTES;
    for (int64_t number = (range.start - set->range.start) / CHUNK_BYTES; number <= last;
         number++) {
        put_in_chunk(set, number, part_of(set, number, range), is_in);
    }
}

void ck_set_put_span(ck_byte_set *set, const ck_span *span, bool is_in) {
    const ck_range hull = ck_range_within(ck_range_of_span(span), set->range);
    const int64_t runs = ck_set_find(set, hull, !is_in) < hull.end ? ck_span_runs(span) : 0;
    for (int64_t run = 0; run < runs; run++) {
        const int64_t start = ck_span_run_start(span, run);
        ck_set_put(set, (ck_range){start, start + span->width}, is_in);
    }
}

void ck_set_clear(ck_byte_set *set) {
    ck_set_put(set, set->range, false);
    free((void *)set->chunks);
    set->chunks = NULL;
}

static int64_t find_in_chunk(const struct ck_chunk *chunk, ck_range part, bool is_in) {
    if (chunk == NULL || chunk == &full) {
        return (chunk == &full) == is_in ? part.start : part.end;
    }
    for (int64_t word = part.start / 64; 64 * word < part.end; word++) {
        const uint64_t bits = (is_in ? chunk->words[word] : ~chunk->words[word]);
        if (bits & mask_of(word, part)) {
            return 64 * word + __builtin_ctzll(bits & mask_of(word, part));
        }
    }
    return part.end;
}

int64_t ck_set_find(const ck_byte_set *set, ck_range range, bool is_in) {
    const ck_range inside = ck_range_within(range, set->range);
    if (ck_range_size(inside) == 0 || set->size == 0 || (!is_in && range.start < inside.start)) {
        return is_in ? range.end : ck_least(range.start, range.end);
    }
    const int64_t last = (inside.end - 1 - set->range.start) / CHUNK_BYTES;
    for (int64_t number = (inside.start - set->range.start) / CHUNK_BYTES; number <= last;
         number++) {
        const ck_range part = part_of(set, number, inside);
        const int64_t found = find_in_chunk(set->chunks[number], part, is_in);
        if (found < part.end) {
            return set->range.start + number * CHUNK_BYTES + found;
        }
    }
    return is_in ? range.end : inside.end;
}

static ck_range first_run(const ck_byte_set *set, ck_range range, int64_t least) {
    while (range.start < range.end) {
        const int64_t start = ck_set_find(set, range, true);
        range.start = ck_set_find(set, (ck_range){start, range.end}, false);
        if (range.start - start >= least) {
            return (ck_range){start, range.start};
        }
    }
    return (ck_range){0};
}

ck_range ck_set_meet(const ck_byte_set *set, ck_bytes bytes, int64_t least) {
    int64_t searched = 0;
    for (int i = 0; set->size > 0 && i < bytes.count; i++) {
        const ck_span *span = &bytes.items[i].span;
        const ck_range hull = ck_range_of_span(span);
        const bool may_meet = !bytes.items[i].partial && ck_set_find(set, hull, true) < hull.end;
        const int64_t runs = may_meet ? ck_span_runs(span) : 0;
        for (int64_t run = 0; run < runs && searched++ < MOST_RUNS_SEARCHED; run++) {
            const int64_t start = ck_span_run_start(span, run);
            const ck_range found = first_run(set, (ck_range){start, start + span->width},
                                             ck_least(least, span->width));
            if (found.start < found.end) {
                return found;
            }
        }
    }
    return (ck_range){0};
}

#include "checker/sources/footprint/habits.h"

#include "checker/engine/index.h"
#include "checker/process/queue.h"
#include "checker/sources/blocks.h"
#include "checker/sources/operation.h"

enum {
    LEAST_BYTES_SPARED = 1 << 22, // a smaller kernel is always observed
    MOST_BLOCKS = 32,
};

typedef struct {
    uint64_t site;
    uint64_t launches;
    bool is_large;
    bool is_erratic; // it has touched too many blocks to list
    int block_count;
    ck_range blocks[MOST_BLOCKS]; // that no argument pointed into
} habit;

static ck_index habits;

static void add_block(habit *own, ck_range block) {
    for (int i = 0; i < own->block_count; i++) {
        if (own->blocks[i].start == block.start && own->blocks[i].end == block.end) {
            return;
        }
    }
    own->is_erratic |= own->block_count == MOST_BLOCKS;
    if (!own->is_erratic) {
        own->blocks[own->block_count++] = block;
    }
}

static bool is_passed(ck_range block, ck_reach reach) {
    bool passed = false;
    for (int i = 0; i < reach.count; i++) {
        passed |= reach.items[i].end == block.end;
    }
    return passed;
}

void ck_habit_learn(int site, ck_bytes bytes, ck_reach reach) {
    habit *own = ck_index_find(&habits, site);
    int64_t touched = 0;
    int64_t known_until = 0;
    for (int i = 0; own != NULL && i < bytes.count; i++) {
        const ck_span *span = &bytes.items[i].span;
        touched += span->width * ck_span_runs(span);
        known_until = ck_greatest(known_until, span->start);
        for (const ck_block *block = NULL;
             known_until < ck_span_end(span) && (block = ck_block_at(known_until)) != NULL;) {
            if (!is_passed(block->range, reach)) {
                add_block(own, block->range);
            }
            known_until = block->range.end;
        }
    }
    if (touched >= LEAST_BYTES_SPARED) {
        own->is_large = true;
    }
}

// A kernel may leave the section that its clause names.
static bool are_quiet(const ck_range *ranges, int count) {
    bool quiet = true;
    for (int i = 0; quiet && i < count; i++) {
        const ck_block *block = ck_block_at(ranges[i].start);
        quiet = ck_queue_is_quiet_in(block != NULL ? block->range : ranges[i]);
    }
    return quiet;
}

// Launches 1, 2, 16, 128 and so on are observed in any case.
static bool is_due(uint64_t launch) {
    return (launch & (launch - 1)) == 0 && (launch == 1 || launch % 7 == 2);
}

bool ck_habit_spares(int site, const ck_range *named, int named_count) {
    habit *own = ck_index_get(&habits, site, sizeof *own);
    if (is_due(++own->launches) || !own->is_large || own->is_erratic ||
        !are_quiet(named, named_count) || !are_quiet(own->blocks, own->block_count)) {
        return false;
    }
    for (int i = 0; i < own->block_count; i++) {
        ck_emit_escape(own->blocks[i].start, false);
    }
    return true;
}

// The shadow against a model that keeps a state for each byte, on seeded random histories.
#include "checker/analyses/shadow.h"
#include "offload/random.h"
#include "offload/testing.h"

#include <string.h>

enum {
    SIZE = 1500, // of each copy; enough runs for many leaves
    HOST = 4096,
    DEVICE = HOST + SIZE, // they are neighbours, so runs join across the border
    OFFSET = DEVICE - HOST,
    SEEDS = 40,
    STEPS = 1500,
};

static const ck_state valid = {0};
static const ck_state unknown = {.validity = CK_IS_UNKNOWN};

static ck_state model[DEVICE + SIZE];
static uint64_t seed;
static uint64_t draws;
static int64_t most_runs;
static int64_t faults_seen;

static int64_t draw(int64_t count) {
    return (int64_t)(sd_random_bits(seed, draws++) % count);
}

static ck_range draw_range(int64_t base, int64_t size) {
    const int64_t length = 1 + draw(draw(40) == 0 ? size : 6);
    const int64_t start = base + draw(size - length + 1);
    return (ck_range){start, start + length};
}

static bool is_fault(ck_state state) {
    return state.validity == CK_IS_UNSET ||
           (state.validity == CK_IS_STALE && (state.flags & CK_DIFFERS));
}

static int among_valid(ck_range range) {
    int flags = 0;
    for (int64_t at = range.start; at < range.end; at++) {
        flags |= is_fault(model[at]) ? 0 : CK_AMONG_VALID;
    }
    return flags;
}

static void write_byte(ck_state *own, ck_state *other, int site, ck_writing how) {
    const bool was_never_set = other->validity == CK_IS_UNSET && !(other->flags & CK_TRANSFERRED);
    const bool is_witness = other->validity == CK_IS_VALID || other->validity == CK_IS_STALE;
    if (how == CK_SURELY_WRITES) {
        *own = valid;
        *other = was_never_set ? *other : (ck_state){site, CK_IS_STALE};
    } else if (own->validity != CK_IS_VALID) {
        *own = unknown;
    } else if (how == CK_MAY_WRITE_ANYTHING && is_witness) {
        *other = (ck_state){site != 0 ? site : other->site, CK_IS_STALE, CK_PERHAPS};
    }
}

static void write_somewhere(void) {
    const bool on_host = draw(2);
    const ck_range range = draw_range(on_host ? HOST : DEVICE, SIZE);
    const int64_t offset = draw(8) == 0 ? 0 : on_host ? OFFSET : -OFFSET;
    const int site = (int)draw(4);
    const ck_writing how = (ck_writing)draw(3);
    const bool is_idle = ck_shadow_is_written_by(range, offset, site);
    ck_shadow_write(range, offset, site, how);
    for (int64_t at = range.start; at < range.end; at++) {
        ck_state none = valid;
        ck_state *other = offset != 0 ? &model[at + offset] : &none;
        EXPECT(!is_idle || (model[at].validity == CK_IS_VALID &&
                            (offset == 0 || other->validity == CK_IS_STALE)));
        write_byte(&model[at], other, site, how);
    }
}

static void transfer_byte(ck_state *source, ck_state *target, ck_transfer how, int company) {
    const bool is_lost_result =
        is_fault(*source) && how != CK_UPLOADS_AFRESH &&
        (how != CK_DOWNLOADS || (source->flags & (CK_TRANSFERRED | CK_MOVED)));
    *target = *source;
    target->flags |= how == CK_DOWNLOADS ? company : CK_TRANSFERRED;
    target->flags |= source->validity == CK_IS_UNSET ? CK_TRANSFERRED : 0;
    if (source->validity != CK_IS_UNSET) {
        const bool was_lost_before = source->flags & CK_TRANSFERRED;
        target->flags |= how == CK_UPLOADS_ON_REQUEST && !was_lost_before ? CK_DROPPED : 0;
        *source = *target = is_lost_result ? *target : valid;
    }
}

static void transfer_somewhere(void) {
    const ck_transfer how = (ck_transfer)draw(4);
    const ck_range range = draw_range(how == CK_DOWNLOADS ? DEVICE : HOST, SIZE);
    const int64_t offset = how == CK_DOWNLOADS ? -OFFSET : OFFSET;
    const int company = among_valid(range);
    ck_shadow_transfer(range, offset, how);
    for (int64_t at = range.start; at < range.end; at++) {
        transfer_byte(&model[at], &model[at + offset], how, company);
    }
}

static void move_somewhere(void) {
    const ck_range range = draw_range(DEVICE, SIZE / 2);
    const int company = among_valid(range);
    ck_shadow_move(range, range.start + SIZE / 2);
    for (int64_t at = range.start; at < range.end; at++) {
        if (is_fault(model[at])) {
            model[at + SIZE / 2] = model[at];
            model[at + SIZE / 2].flags |= CK_MOVED | company;
        }
    }
}

static void confirm_somewhere(void) {
    const ck_range range = draw_range(HOST, 2L * SIZE);
    const bool was_seen = draw(2);
    ck_shadow_confirm(range, was_seen);
    for (int64_t at = range.start; at < range.end; at++) {
        if (model[at].validity == CK_IS_STALE && (was_seen || !(model[at].flags & CK_PERHAPS))) {
            model[at].flags |= CK_DIFFERS;
        }
    }
}

static void map_somewhere(void) {
    const ck_range range = draw_range(HOST, SIZE);
    const ck_state fresh = draw(2) ? (ck_state){1 + (int)draw(3), CK_IS_UNSET} : valid;
    ck_shadow_set(ck_range_shifted(range, OFFSET), fresh);
    ck_shadow_map(range, OFFSET);
    for (int64_t at = range.start; at < range.end; at++) {
        model[at] = is_fault(model[at]) ? model[at] : valid;
        model[at].flags |= model[at].validity == CK_IS_STALE ? CK_TRANSFERRED : 0;
        model[at + OFFSET] = fresh.validity == CK_IS_UNSET ? fresh : unknown;
    }
}

static bool are_equal(ck_state a, ck_state b) {
    return memcmp(&a, &b, sizeof a) == 0;
}

static void expect_same_runs(void) {
    int wrong = 0;
    for (int64_t at = HOST; at < DEVICE + SIZE;) {
        const ck_shadow_run run = ck_shadow_at(at);
        wrong += at > HOST && (run.range.start != at || are_equal(model[at - 1], run.state));
        for (; at < ck_least(run.range.end, DEVICE + SIZE); at++) {
            wrong += !are_equal(model[at], run.state);
        }
    }
    EXPECT(wrong == 0);
    most_runs = ck_greatest(most_runs, ck_shadow_runs());
}

static void expect_same_first_fault(void) {
    const ck_range range = draw_range(HOST, 2L * SIZE);
    int64_t first = range.start;
    while (first < range.end && !is_fault(model[first])) {
        first++;
    }
    const ck_range found = ck_shadow_first(range, ck_is_fault_to_read).range;
    EXPECT(first < range.end ? found.start == first && found.end <= range.end : found.end == 0);
    faults_seen += first < range.end;
}

int main(void) {
    void (*const actions[])(void) = {write_somewhere,    write_somewhere, write_somewhere,
                                     transfer_somewhere, move_somewhere,  confirm_somewhere,
                                     map_somewhere};
    for (seed = 1; seed <= SEEDS; seed++) {
        for (int step = 0; step < STEPS; step++) {
            actions[draw(sizeof actions / sizeof *actions)]();
            expect_same_runs();
            expect_same_first_fault();
        }
        ck_shadow_set((ck_range){HOST, DEVICE + SIZE}, valid);
        memset(model, 0, sizeof model);
        EXPECT(ck_shadow_runs() == 0);
    }
    EXPECT(most_runs > 300 && faults_seen > SEEDS * STEPS / 20);
    return 0;
}

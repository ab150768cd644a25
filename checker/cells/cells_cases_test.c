// What the random kernels of cells_model_test.c don't show: grades, barriers, and limits.
#include "checker/cells/accesses.h"
#include "checker/cells/on_host.h"
#include "offload/testing.h"

enum {
    DATA = 4096,
    FLAG = 8192,
    OTHER_FLAG = 8196,
    UPDATE = CK_LOADS | CK_STORES | CK_STRONG_ON_GPU,
    BARRIER = 100, // as a pc
};

static ck_word launch;

static ck_warp *run_as(unsigned block, unsigned thread) {
    host.block = block;
    host.thread = thread;
    return ck_warps_of(launch, block);
}

static void touch_words(ck_word pc, ck_word address, unsigned words, unsigned mode,
                        unsigned value) {
    const unsigned values[] = {value, value, value, value};
    const unsigned instruction = ck_number_of(launch, pc, mode);
    ck_check_access(launch, address,
                    ck_what(instruction, address, words * CK_WORD_BYTES, mode, values));
}

static void touch(unsigned block, unsigned thread, ck_word pc, ck_word address, unsigned mode,
                  unsigned value) {
    run_as(block, thread);
    touch_words(pc, address, 1, mode, value);
}

// What has been told since the last call, with a bit for each kind.
static unsigned told(void) {
    unsigned kinds = 0;
    for (int i = 0; i < host.fault_count; i++) {
        kinds |= 1U << host.faults[i].what;
    }
    host_start_kernel(HOST_BUCKETS);
    return kinds;
}

static unsigned after_flags(ck_word released, ck_word acquired, unsigned mode, unsigned block) {
    touch(0, 0, 1, DATA, CK_STORES, 1);
    touch(0, 0, 2, released, mode, 0);
    touch(block, 32, 3, acquired, mode, 0);
    touch(block, 32, 4, DATA, CK_LOADS, 0);
    return told();
}

static void test_flags(void) {
    const unsigned in_block = CK_LOADS | CK_STORES | CK_STRONG_IN_BLOCK;
    EXPECT(after_flags(FLAG, FLAG, UPDATE, 0) == 0);
    EXPECT(after_flags(FLAG, FLAG, UPDATE, 1) == 1 << CK_ORDER_NEEDS_FENCE);
    EXPECT(after_flags(FLAG, OTHER_FLAG, UPDATE, 1) == 1 << CK_RACE);
    EXPECT(after_flags(FLAG, FLAG, in_block, 0) == 0);
    EXPECT(after_flags(FLAG, FLAG, in_block, 1) == 1 << CK_RACE);

    touch(0, 0, 1, DATA, CK_STORES, 1);
    touch(0, 0, 2, FLAG, UPDATE, 0);
    touch(1, 0, 3, FLAG, UPDATE, 0);
    touch(1, 0, 4, OTHER_FLAG, UPDATE, 0);
    touch(2, 0, 5, OTHER_FLAG, UPDATE, 0);
    touch(2, 0, 6, DATA, CK_LOADS, 0);
    EXPECT(told() == 1 << CK_ORDER_NEEDS_FENCE);

    // An atomic orders nothing that comes after it.
    for (unsigned block = 0; block < 2; block++) {
        touch(block, 0, 1, FLAG, UPDATE, 0);
        touch(block, 0, 2, DATA, CK_STORES, block);
    }
    EXPECT(told() == 1 << CK_RACE);
}

static void test_values(void) {
    for (unsigned thread = 0; thread < 3; thread++) {
        touch(0, thread, 1, DATA, CK_STORES, 7);
        touch(0, thread, 2, DATA, CK_LOADS, 0);
    }
    EXPECT(told() == 1 << CK_RACE_OF_SAME_VALUE);

    // Lanes that add 1 in step all store the same.
    for (unsigned step = 0; step < 4; step++) {
        touch(0, step % 2, 1 + step / 2, DATA, step < 2 ? CK_LOADS : CK_STORES, 1);
    }
    EXPECT(told() & 1 << CK_RACE);
}

static unsigned after_vector(unsigned vector_mode, ck_word word, unsigned mode, bool is_first) {
    for (int turn = 0; turn < 2; turn++) {
        if (is_first == (turn == 0)) {
            run_as(0, 0);
            touch_words(1, DATA, 4, vector_mode, 7);
        } else {
            touch(1, 0, 2, DATA + word * CK_WORD_BYTES, mode, 7);
        }
    }
    EXPECT(host.fault_count == 0 || host.faults[0].address == DATA + word * CK_WORD_BYTES);
    return told();
}

static void test_widths(void) {
    for (int is_first = 0; is_first < 2; is_first++) {
        for (ck_word word = 0; word < 4; word++) {
            EXPECT(after_vector(CK_LOADS, word, CK_STORES, is_first) == 1 << CK_RACE);
            EXPECT(after_vector(CK_STORES, word, CK_LOADS, is_first) == 1 << CK_RACE);
            EXPECT(after_vector(CK_STORES, word, CK_STORES, is_first) ==
                   1 << CK_RACE_OF_TWO_WIDTHS);
        }
        EXPECT(after_vector(CK_STORES, 4, CK_STORES, is_first) == 0);
    }
    for (unsigned value = 7; value <= 8; value++) {
        run_as(0, 0);
        touch_words(1, DATA, 4, CK_STORES, 7);
        run_as(1, 0);
        touch_words(1, DATA, 4, CK_STORES, value);
        EXPECT(told() == 1U << (value == 7 ? CK_RACE_OF_SAME_VALUE : CK_RACE));
    }
}

// Lane 1 syncs with lane 0 and then with lane 2, which goes on first.
static void test_order_through_a_late_lane(void) {
    touch(0, 0, 1, DATA, CK_STORES, 1);
    ck_pass_warp_sync(run_as(0, 0), 3);
    ck_pass_warp_sync(run_as(0, 1), 3);
    ck_pass_warp_sync(run_as(0, 2), 6);
    touch(0, 2, 2, DATA, CK_LOADS, 0);
    EXPECT(told() == 0);
}

static void test_lanes_of_gcc(void) {
    launch = 1;
    touch(0, 0, 1, DATA, CK_STORES, 1);
    touch(0, 1, 1, DATA, CK_STORES, 2);
    EXPECT(host.fault_count == 0);
    touch(0, 32, 1, DATA, CK_STORES, 3);
    EXPECT(told() == 1 << CK_RACE);
    launch = 0;
}

static unsigned after_neighbour_stores_at(ck_word pc) {
    touch(0, 1, pc, DATA, CK_STORES, 1);
    ck_arrive_at_barrier(launch, run_as(0, 0), BARRIER, CK_FOR_ALL_HERE);
    ck_pass_barrier(launch, run_as(0, 0), BARRIER, CK_FOR_ALL_HERE);
    return told();
}

static unsigned after_meeting_at(ck_word pc, ck_barrier_kind kind) {
    ck_arrive_at_barrier(launch, run_as(0, 0), BARRIER, kind);
    ck_arrive_at_barrier(launch, run_as(0, 32), pc, kind);
    return told();
}

static void test_barriers(void) {
    EXPECT(after_neighbour_stores_at(BARRIER - 1) == 0);
    EXPECT(after_neighbour_stores_at(BARRIER + 1) == 1 << CK_BARRIER_IS_SKIPPED);
    EXPECT(after_meeting_at(BARRIER, CK_FOR_ALL_HERE) == 0);
    EXPECT(after_meeting_at(BARRIER + 1, CK_FOR_ALL_HERE) == 1 << CK_BARRIERS_DIFFER);
    EXPECT(after_meeting_at(BARRIER + 1, CK_FOR_ALL) == 0);
}

static void test_counts_that_do_not_fit(void) {
    for (unsigned turn = 0; turn < 2 * CK_LAST_BARRIER; turn++) {
        touch(0, turn % 2 * 32, 1, DATA, CK_STORES, turn);
        touch(0, turn % 2, 2, DATA + 4, CK_STORES, turn);
        for (unsigned thread = 0; thread < 4; thread++) {
            ck_warp *warps = run_as(0, thread / 2 * 32 + thread % 2);
            ck_pass_barrier(launch, warps, BARRIER, CK_FOR_ALL);
            ck_pass_warp_sync(warps, ~0U);
        }
    }
    EXPECT(host.has_gap && told() == 0);
}

// What a spent instruction sets is not unset, and other instructions are still checked.
static void test_instruction_that_is_spent(void) {
    for (unsigned turn = 0; turn <= CK_ACCESSES_OF_AN_INSTRUCTION; turn++) {
        const ck_word offset = turn < CK_ACCESSES_OF_AN_INSTRUCTION ? 0 : 4;
        touch(0, 0, 1, CK_IN_SHARED | offset, CK_STORES, 0);
    }
    touch(0, 0, 2, CK_IN_SHARED | 4, CK_LOADS, 0);
    EXPECT(host.has_gap && host.fault_count == 0);
    touch(0, 32, 3, CK_IN_SHARED, CK_LOADS, 0);
    EXPECT(told() == 1 << CK_RACE);
}

static void test_memory(void) {
    touch(0, 0, 1, DATA, CK_STORES, 1);
    ck_forget_memory(launch, DATA - 16, 32);
    touch(1, 0, 2, DATA, CK_STORES, 2);
    EXPECT(told() == 0);

    ck_expect_in_shared(launch, 16, 16);
    touch(1, 0, 1, CK_IN_SHARED | 28, CK_LOADS, 0);
    EXPECT(told() == 0);

    touch(1, 0, 1, CK_IN_SHARED | 8ULL * HOST_SHARED_BYTES, CK_STORES, 0);
    EXPECT(told() == 1 << CK_SHARED_IS_FAR);
}

int main(void) {
    host_start_kernel(HOST_BUCKETS);
    test_flags();
    test_values();
    test_widths();
    test_order_through_a_late_lane();
    test_lanes_of_gcc();
    test_barriers();
    test_counts_that_do_not_fit();
    test_instruction_that_is_spent();
    test_memory();
    return 0;
}

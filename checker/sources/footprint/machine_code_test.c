// The instructions are the lower halves of those that nvdisasm lists for compute capability 9.0.
#include "checker/sources/footprint/machine_code.h"
#include "offload/testing.h"

#define LOAD 0x0000000402027981
#define WAIT 0x000000000000782e
#define EXIT 0x000000000000794d
#define EXIT_IF 0x000000000000094d
#define SKIP_TWO_IF 0x0000000000080947
#define BACK_TWO_IF 0xfffffffc00f40947
#define CALL 0x0000000000007943
#define TENSOR_STORE 0x00000008040073b5
#define BULK_COPY 0x0000000e040073ba
#define FENCE 0x0000000000007992
#define LOAD_SHARED 0x0000000003057984
#define STORE_SHARED 0x0000000306007388
#define SWAP_SHARED 0x000000040906738d
#define LOAD_AT_R4 0x0000000804067981
#define SWAP_AT_R4 0x00000006040773a9
#define SWAP_PAST_R4 0x00002808040673a9
#define SET_R4 0x0000000403047836
#define BARRIER 0x0000000000007b1d
#define COMPARE 0x000000ff0500720c
#define NEXT_ADDRESS 0x0000000403037836

#define TRAITS(...) traits_of((const uint64_t[]){__VA_ARGS__, 0})

static ck_code_traits traits_of(const uint64_t *halves) {
    uint64_t code[16][2] = {0};
    int count = 0;
    for (; halves[count] != 0; count++) {
        code[count][0] = halves[count];
    }
    return ck_machine_code_traits((ck_machine_code){(const char *)code, count, 9});
}

#define WHOLE(code, major) ((ck_machine_code){(const char *)(code), sizeof(code) / 16, major})

static void test_fences(void) {
    const uint64_t of_block[] = {FENCE, 0x000fec0000000000};
    const uint64_t of_gpu[] = {FENCE, 0x000fec0000002000};
    const uint64_t release_in_block[] = {FENCE, 0x000fec0000008000};
    EXPECT(!ck_machine_code_traits(WHOLE(of_block, 9)).has_fence);
    EXPECT(ck_machine_code_traits(WHOLE(of_block, 9)).may_signal_in_shared);
    EXPECT(ck_machine_code_traits(WHOLE(of_gpu, 9)).has_fence);
    EXPECT(!ck_machine_code_traits(WHOLE(of_gpu, 9)).may_signal_in_shared);
    EXPECT(!ck_machine_code_traits(WHOLE(release_in_block, 9)).has_fence);
}

static void test_polls(void) {
    EXPECT(TRAITS(LOAD_SHARED, COMPARE, BACK_TWO_IF, EXIT).may_signal_in_shared);
    EXPECT(!TRAITS(LOAD_SHARED, NEXT_ADDRESS, BACK_TWO_IF, EXIT).may_signal_in_shared);
    EXPECT(!TRAITS(LOAD_SHARED, SWAP_SHARED, BACK_TWO_IF, EXIT).may_signal_in_shared);
    EXPECT(!TRAITS(LOAD_SHARED, COMPARE, EXIT).may_signal_in_shared);
    const uint64_t for_ampere[] = {LOAD_SHARED, 0, COMPARE, 0, 0xffffffd000008947, 0};
    EXPECT(ck_machine_code_traits(WHOLE(for_ampere, 8)).may_signal_in_shared);
}

static bool starts_a_far_swap(uint64_t between, uint64_t swap) {
    enum {
        LENGTH = 4 * CK_LONGEST_POLL
    };
    uint64_t code[LENGTH][2] = {{LOAD_AT_R4}};
    for (int i = 1; i < LENGTH; i++) {
        code[i][0] = COMPARE;
    }
    code[LENGTH / 2][0] = between;
    code[LENGTH - 1][0] = swap;
    return ck_load_starts_a_swap(WHOLE(code, 9), 0);
}

static void test_swaps(void) {
    const uint64_t update[] = {LOAD_SHARED, 0, COMPARE, 0, SWAP_SHARED, 0};
    const uint64_t stores_first[] = {LOAD_SHARED, 0, STORE_SHARED, 0, SWAP_SHARED, 0};
    EXPECT(ck_load_starts_a_swap(WHOLE(update, 9), 0));
    EXPECT(!ck_load_starts_a_swap(WHOLE(stores_first, 9), 0));
    EXPECT(starts_a_far_swap(NEXT_ADDRESS, SWAP_AT_R4));
    EXPECT(starts_a_far_swap(STORE_SHARED, SWAP_AT_R4));
    EXPECT(!starts_a_far_swap(NEXT_ADDRESS, SWAP_PAST_R4));
    EXPECT(!starts_a_far_swap(SET_R4, SWAP_AT_R4));
    EXPECT(!starts_a_far_swap(BARRIER, SWAP_AT_R4));
}

int main(void) {
    EXPECT(!TRAITS(LOAD, EXIT).waits_for_grid);
    EXPECT(TRAITS(WAIT, LOAD, EXIT).waits_for_grid);
    EXPECT(TRAITS(WAIT, LOAD, EXIT).prologue == 0);
    EXPECT(TRAITS(LOAD, EXIT_IF, WAIT, LOAD, WAIT, EXIT).prologue == 2);
    EXPECT(TRAITS(SKIP_TWO_IF, LOAD, LOAD, WAIT, EXIT).prologue == 3);
    EXPECT(TRAITS(LOAD, LOAD, BACK_TWO_IF, WAIT, EXIT).prologue == 3);

    // Another warp may have waited, or this one in an earlier round.
    EXPECT(TRAITS(SKIP_TWO_IF, LOAD, WAIT, EXIT).prologue == 0);
    EXPECT(TRAITS(SKIP_TWO_IF, LOAD, EXIT, WAIT, EXIT).prologue == 0);
    EXPECT(TRAITS(LOAD, WAIT, BACK_TWO_IF, EXIT).prologue == 0);
    EXPECT(TRAITS(CALL, LOAD, WAIT, EXIT).prologue == 0);

    EXPECT(TRAITS(CALL, EXIT).calls_out);
    EXPECT(TRAITS(TENSOR_STORE, EXIT).stores_tensors);
    EXPECT(TRAITS(BULK_COPY, EXIT).copies_in_bulk && !TRAITS(BULK_COPY, EXIT).stores_tensors);

    const uint64_t constant_load[] = {LOAD, 0x000ea2000c1e9900};
    const uint64_t volatile_load[] = {LOAD, 0x000ea2000c1f5900};
    EXPECT(!ck_machine_code_traits(WHOLE(constant_load, 9)).has_strong_accesses);
    EXPECT(ck_machine_code_traits(WHOLE(volatile_load, 9)).has_strong_accesses);
    test_fences();
    test_polls();
    test_swaps();
    return 0;
}

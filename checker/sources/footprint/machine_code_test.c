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

#define TRAITS(...) traits_of((const uint64_t[]){__VA_ARGS__, 0})

static ck_code_traits traits_of(const uint64_t *halves) {
    uint64_t code[16][2] = {0};
    int count = 0;
    for (; halves[count] != 0; count++) {
        code[count][0] = halves[count];
    }
    return ck_machine_code_traits(code, count * sizeof *code);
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
    EXPECT(!ck_machine_code_traits(constant_load, sizeof constant_load).has_strong_accesses);
    EXPECT(ck_machine_code_traits(volatile_load, sizeof volatile_load).has_strong_accesses);
    return 0;
}

#include "checker/sources/footprint/machine_code.h"

#include "checker/sources/footprint/table.h"

#include <string.h>

// The lowest twelve bits of an instruction, by nvdisasm's listings.
enum {
    ACQBULK = 0x82e,
    UTMASTG = 0x3b5,
    UTMAREDG = 0x3b6,
    UBLKCP = 0x3ba,
    UBLKRED = 0x3bb,
    BRA = 0x947,
    BRX = 0x949,
    BRXU = 0x958,
    CALL_ABS = 0x943,
    CALL_ABS_BY_REGISTER = 0x343,
    CALL_REL = 0x944,
    CALL_REL_BY_REGISTER = 0x344,
    EXIT = 0x94d,

    ALWAYS = 7, // as a predicate, in the next four bits
};

static uint64_t instruction_at(const void *code, int place) {
    uint64_t lower_half = 0;
    memcpy(&lower_half, (const char *)code + (size_t)place * CK_INSTRUCTION_BYTES,
           sizeof lower_half);
    return lower_half;
}

static int opcode_of(uint64_t instruction) {
    return (int)(instruction & 0xfff);
}

static int64_t target_of(uint64_t branch, int place) {
    const int64_t words = ((int64_t)branch >> 34) * 256 + (int64_t)(branch >> 16 & 0xff);
    return place + 1 + words * 4 / CK_INSTRUCTION_BYTES;
}

// Whether all threads start before `wait`, and none can get past it or come back in another way.
static bool divides_code(const void *code, int count, int wait) {
    for (int place = 0; place < count; place++) {
        const uint64_t instruction = instruction_at(code, place);
        const int opcode = opcode_of(instruction);
        const bool leaves =
            opcode == CALL_REL || (opcode == EXIT && (instruction >> 12 & 15) == ALWAYS);
        const bool crosses =
            opcode == BRA && (place < wait) != (target_of(instruction, place) <= wait);
        if ((leaves && place < wait) || crosses || opcode == BRX || opcode == BRXU) {
            return false;
        }
    }
    return true;
}

bool ck_machine_code_is_known(int major) {
    return major >= 9 && major <= 12;
}

ck_code_traits ck_machine_code_traits(const void *code, size_t bytes) {
    const int count = (int)(bytes / CK_INSTRUCTION_BYTES);
    ck_code_traits traits = {0};
    int first_wait = 0;
    for (int place = count - 1; place >= 0; place--) {
        const int opcode = opcode_of(instruction_at(code, place));
        first_wait = opcode == ACQBULK ? place : first_wait;
        traits.waits_for_grid |= opcode == ACQBULK;
        traits.stores_tensors |= opcode == UTMASTG || opcode == UTMAREDG;
        traits.copies_in_bulk |= opcode == UBLKCP || opcode == UBLKRED;
        traits.calls_out |=
            opcode == CALL_ABS || opcode == CALL_ABS_BY_REGISTER || opcode == CALL_REL_BY_REGISTER;
    }
    if (traits.waits_for_grid && !traits.calls_out && count <= CK_PLACES / 2 &&
        divides_code(code, count, first_wait)) {
        traits.prologue = first_wait;
    }
    return traits;
}

#include "checker/sources/footprint/machine_code.h"

#include "checker/sources/footprint/table.h"

#include <string.h>

// The lowest twelve bits of an instruction, by nvdisasm's listings.
enum {
    ACQBULK = 0x82e,
    LD = 0x980,
    LDG = 0x981,
    ST = 0x985,
    STG = 0x986,
    UTMALDG = 0x5b4,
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

    ALWAYS = 7,        // as a predicate, in the next four bits
    STRONG_ON_GPU = 7, // as an access's kind, in bits 77 to 80. Those for the system follow.
};

static uint64_t half_at(const void *code, int place, int half) {
    uint64_t halves[2];
    memcpy(halves, (const char *)code + (size_t)place * CK_INSTRUCTION_BYTES, sizeof halves);
    return halves[half];
}

static int opcode_of(uint64_t instruction) {
    return (int)(instruction & 0xfff);
}

static bool is_strong_access(const void *code, int place) {
    const int opcode = opcode_of(half_at(code, place, 0));
    return (opcode == LD || opcode == LDG || opcode == ST || opcode == STG) &&
           (half_at(code, place, 1) >> 13 & 15) >= STRONG_ON_GPU;
}

static int64_t target_of(uint64_t branch, int place) {
    const int64_t words = ((int64_t)branch >> 34) * 256 + (int64_t)(branch >> 16 & 0xff);
    return place + 1 + words * 4 / CK_INSTRUCTION_BYTES;
}

// Whether all threads start before `wait`, and none can get past it or come back in another way.
static bool divides_code(const void *code, int count, int wait) {
    for (int place = 0; place < count; place++) {
        const uint64_t instruction = half_at(code, place, 0);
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
        const int opcode = opcode_of(half_at(code, place, 0));
        first_wait = opcode == ACQBULK ? place : first_wait;
        traits.waits_for_grid |= opcode == ACQBULK;
        traits.has_strong_accesses |= is_strong_access(code, place);
        traits.loads_tensors |= opcode == UTMALDG;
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

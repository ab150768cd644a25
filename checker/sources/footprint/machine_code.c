#include "checker/sources/footprint/machine_code.h"

#include "checker/ledger/ledger.h"

#include <string.h>

// The lowest twelve bits of an instruction, by nvdisasm's listings.
enum {
    ACQBULK = 0x82e,
    LD = 0x980,
    LDG = 0x981,
    ST = 0x985,
    STG = 0x986,
    LDS = 0x984,
    STS = 0x388,
    STS_BY_UNIFORM = 0x988,
    ST_BEFORE_AMPERE = 0x385,
    ATOM_CAS = 0x38b,
    ATOMG_CAS = 0x3a9,
    ATOMS_CAS = 0x38d,
    ATOMS_CAS_TO_PREDICATE = 0x58d,
    BAR = 0xb1d,
    MEMBAR = 0x992,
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
    OF_BLOCK = 0,      // as a fence's scope, in bits 76 to 78
    IS_RELEASE = 0x80, // bit 79, for the fence of a release or an acquire
    HAS_UNIFORM = 27,  // the bit of a load's upper half that adds a uniform register to its address
    NO_REGISTER = 255,
};

static uint64_t half_at(ck_machine_code code, int place, int half) {
    uint64_t halves[2];
    memcpy(halves, code.instructions + (size_t)place * CK_INSTRUCTION_BYTES, sizeof halves);
    return halves[half];
}

static int opcode_of(uint64_t instruction) {
    return (int)(instruction & 0xfff);
}

static bool is_strong_access(ck_machine_code code, int place) {
    const int opcode = opcode_of(half_at(code, place, 0));
    return (opcode == LD || opcode == LDG || opcode == ST || opcode == STG) &&
           (half_at(code, place, 1) >> 13 & 15) >= STRONG_ON_GPU;
}

static int64_t target_of(ck_machine_code code, int place) {
    const uint64_t branch = half_at(code, place, 0);
    int64_t words = (int64_t)branch >> 34;
    if (code.major >= 9) {
        words = words * 256 + (int64_t)(branch >> 16 & 0xff);
    }
    return place + 1 + words * 4 / CK_INSTRUCTION_BYTES;
}

// Whether all threads start before `wait`, and none can get past it or come back in another way.
static bool divides_code(ck_machine_code code, int wait) {
    for (int place = 0; place < code.count; place++) {
        const uint64_t instruction = half_at(code, place, 0);
        const int opcode = opcode_of(instruction);
        const bool leaves =
            opcode == CALL_REL || (opcode == EXIT && (instruction >> 12 & 15) == ALWAYS);
        const bool crosses = opcode == BRA && (place < wait) != (target_of(code, place) <= wait);
        if ((leaves && place < wait) || crosses || opcode == BRX || opcode == BRXU) {
            return false;
        }
    }
    return true;
}

static bool is_swap(int opcode) {
    return opcode == ATOM_CAS || opcode == ATOMG_CAS || opcode == ATOMS_CAS ||
           opcode == ATOMS_CAS_TO_PREDICATE;
}

static bool may_change_shared(int opcode) {
    return opcode == STS || opcode == STS_BY_UNIFORM || opcode == ST ||
           opcode == ST_BEFORE_AMPERE || opcode == BAR || is_swap(opcode);
}

static bool next_change_is_a_swap(ck_machine_code code, int load) {
    for (int place = load + 1; place < code.count && place <= load + CK_LONGEST_POLL; place++) {
        const int opcode = opcode_of(half_at(code, place, 0));
        if (may_change_shared(opcode) || opcode == STG) {
            return is_swap(opcode);
        }
    }
    return false;
}

static bool may_set_register(ck_machine_code code, int first, int end, int number) {
    bool found = false;
    for (int place = first; place < end && number != NO_REGISTER; place++) {
        const uint64_t instruction = half_at(code, place, 0);
        found |= opcode_of(instruction) != BRA && (int)(instruction >> 16 & 0xff) == number;
    }
    return found;
}

// Its register, and its constant above that.
static uint64_t address_of(uint64_t instruction) {
    return instruction >> 40 << 8 | (instruction >> 24 & 0xff);
}

// A scheduler may put any amount of other work between the two.
static bool later_swap_has_its_address(ck_machine_code code, int load) {
    const uint64_t address = address_of(half_at(code, load, 0));
    for (int place = load + 1; place < code.count; place++) {
        const uint64_t instruction = half_at(code, place, 0);
        if (opcode_of(instruction) == BAR ||
            may_set_register(code, place - 1, place, (int)(address & 0xff))) {
            return false;
        }
        if (is_swap(opcode_of(instruction)) && address_of(instruction) == address) {
            return true;
        }
    }
    return false;
}

bool ck_load_starts_a_swap(ck_machine_code code, int64_t offset) {
    const int load = (int)(offset / CK_INSTRUCTION_BYTES);
    return next_change_is_a_swap(code, load) || later_swap_has_its_address(code, load);
}

// A compiler leaves a load of one address in a loop that stores nothing only if it is volatile.
static bool ends_a_poll(ck_machine_code code, int branch) {
    const int64_t target = target_of(code, branch);
    if (target < 0 || target >= branch || branch - target > CK_LONGEST_POLL) {
        return false;
    }
    bool polls = false;
    for (int place = (int)target; place < branch; place++) {
        const uint64_t load = half_at(code, place, 0);
        if (may_change_shared(opcode_of(load))) {
            return false;
        }
        const bool has_uniform = half_at(code, place, 1) >> HAS_UNIFORM & 1;
        const int uniform = has_uniform ? (int)(load >> 32 & 0xff) : NO_REGISTER;
        polls |= opcode_of(load) == LDS && !may_set_register(code, (int)target, branch, uniform) &&
                 !may_set_register(code, (int)target, branch, (int)(load >> 24 & 0xff));
    }
    return polls;
}

static void add_order(ck_code_traits *traits, ck_machine_code code, int place) {
    const int opcode = opcode_of(half_at(code, place, 0));
    const int fence = (int)(half_at(code, place, 1) >> 8 & 0xf0);
    traits->has_fence |= opcode == MEMBAR && (fence & ~IS_RELEASE) != OF_BLOCK;
    traits->may_signal_in_shared |=
        (opcode == MEMBAR && fence == OF_BLOCK) || (opcode == BRA && ends_a_poll(code, place));
}

void ck_code_traits_add(ck_code_traits *traits, ck_code_traits callee) {
    traits->waits_for_grid |= callee.waits_for_grid;
    traits->has_strong_accesses |= callee.has_strong_accesses;
    traits->loads_tensors |= callee.loads_tensors;
    traits->stores_tensors |= callee.stores_tensors;
    traits->copies_in_bulk |= callee.copies_in_bulk;
    traits->has_fence |= callee.has_fence;
    traits->may_signal_in_shared |= callee.may_signal_in_shared;
}

bool ck_machine_code_is_known(int major) {
    return major >= 9 && major <= 12;
}

ck_code_traits ck_machine_code_traits(ck_machine_code code) {
    ck_code_traits traits = {0};
    int first_wait = 0;
    for (int place = code.count - 1; place >= 0; place--) {
        const int opcode = opcode_of(half_at(code, place, 0));
        first_wait = opcode == ACQBULK ? place : first_wait;
        traits.waits_for_grid |= opcode == ACQBULK;
        traits.has_strong_accesses |= is_strong_access(code, place);
        traits.loads_tensors |= opcode == UTMALDG;
        traits.stores_tensors |= opcode == UTMASTG || opcode == UTMAREDG;
        traits.copies_in_bulk |= opcode == UBLKCP || opcode == UBLKRED;
        add_order(&traits, code, place);
        traits.calls_out |=
            opcode == CALL_ABS || opcode == CALL_ABS_BY_REGISTER || opcode == CALL_REL_BY_REGISTER;
    }
    if (traits.waits_for_grid && !traits.calls_out && code.count <= CK_PLACES / 2 &&
        divides_code(code, first_wait)) {
        traits.prologue = first_wait;
    }
    return traits;
}

// The encodings are those of Intel's Software Developer's Manual, volume 2, appendix A.
#include "checker/sources/pages/instruction.h"

#include <string.h>

// The prefix that chooses among SSE's forms, in the order in which VEX numbers them.
typedef enum {
    PACKED_SINGLE,
    PACKED_DOUBLE, // 66
    SCALAR_SINGLE, // F3
    SCALAR_DOUBLE, // F2
} form;

typedef struct {
    form form;
    bool is_wide; // REX.W
    int map;      // 0 for one-byte opcodes, 1 for 0F, 2 for 0F 38
} encoding;

static bool is_among(uint8_t opcode, const char *opcodes) {
    return opcode != 0 && strchr(opcodes, opcode) != NULL;
}

static ck_instruction scalar(int width) {
    return (ck_instruction){.width = width};
}

static const ck_instruction vector = {16, .is_vector = true};

static int integer_width(encoding how) {
    if (how.is_wide) {
        return 8;
    }
    return how.form == PACKED_DOUBLE ? 2 : 4;
}

static ck_instruction of_one_byte(encoding how, const uint8_t *code) {
    const uint8_t opcode = code[0];
    const int width = opcode & 1 ? integer_width(how) : 1;
    const bool is_arithmetic = opcode < 0x40 && (opcode & 7) < 4;
    if (is_arithmetic || is_among(opcode, "\x80\x81\x83\xc0\xc1\xd0\xd1\xd2\xd3\xf6\xf7\xfe\xff")) {
        return (ck_instruction){width, .modifies = true};
    }
    if (is_among(opcode, "\x86\x87")) {
        return (ck_instruction){width, .is_locked = true};
    }
    if (opcode == 0x8b && how.is_wide) {
        return (ck_instruction){width, .moves_word = true};
    }
    if (opcode == 0x63) {
        return scalar(how.form == PACKED_DOUBLE ? 2 : 4);
    }
    return scalar(is_among(opcode, "\x69\x6b\x85\x89\x8b\xa5\xab\xc7") ? width : 1);
}

static ck_instruction of_floating_point(encoding how) {
    if (how.form == SCALAR_SINGLE || how.form == SCALAR_DOUBLE) {
        return scalar(how.form == SCALAR_SINGLE ? 4 : 8);
    }
    return vector;
}

static ck_instruction of_two_bytes(encoding how, uint8_t opcode) {
    if (is_among(opcode, "\x10\x11\x28\x29\x2b\x2c\x2d\x51\x58\x59\x5c\x5d\x5e\x5f\xc2")) {
        const bool converts_a_pair = (opcode & 0xfe) == 0x2c && how.form == PACKED_SINGLE;
        return converts_a_pair ? scalar(8) : of_floating_point(how);
    }
    if (opcode == 0x5a) {
        return scalar(how.form == SCALAR_SINGLE ? 4 : 8);
    }
    if (is_among(opcode, "\x2e\x2f")) {
        return scalar(how.form == PACKED_DOUBLE ? 8 : 4);
    }
    if (is_among(opcode, "\x12\x13\x16\x17\xd6\xe6") ||
        (opcode == 0x7e && how.form == SCALAR_SINGLE)) {
        return scalar(8);
    }
    if (is_among(opcode, "\x2a\x6e\x7e")) {
        return scalar(how.is_wide ? 8 : 4);
    }
    if (is_among(opcode, "\x5b\x66\x6f\x70\x76\x7f\xd4\xe7\xfa\xfb\xfe")) {
        return how.form == PACKED_SINGLE ? scalar(8) : vector;
    }
    if (is_among(opcode, "\xaf\xb1\xc1") || (opcode & 0xf0) == 0x40) {
        return scalar(integer_width(how));
    }
    return scalar(is_among(opcode, "\xb7\xbf") ? 2 : 1);
}

// Broadcasts, and the fused multiply-adds.
static ck_instruction of_three_bytes(encoding how, uint8_t opcode) {
    if (is_among(opcode, "\x18\x19\x58\x59")) {
        return scalar(opcode & 1 ? 8 : 4);
    }
    if (opcode >= 0x98 && opcode <= 0xbf && (opcode & 8)) {
        return opcode & 1 ? scalar(how.is_wide ? 8 : 4) : vector;
    }
    return scalar(1);
}

static ck_instruction of_opcode(encoding how, const uint8_t *code) {
    if (how.map == 0) {
        return of_one_byte(how, code);
    }
    if (how.map == 1) {
        return of_two_bytes(how, code[0]);
    }
    return how.map == 2 ? of_three_bytes(how, code[0]) : scalar(1);
}

// With a mask or a broadcast, AVX-512 may use as little as one element.
static ck_instruction of_avx(const uint8_t *code) {
    if (code[0] == 0xc5) {
        return of_opcode((encoding){code[1] & 3, false, 1}, code + 2);
    }
    const bool is_evex = code[0] == 0x62;
    const encoding how = {code[2] & 3, code[2] >> 7, code[1] & (is_evex ? 7 : 31)};
    if (how.map == 0 || (is_evex && (code[3] & 0x17) != 0)) {
        return scalar(1);
    }
    return of_opcode(how, code + (is_evex ? 4 : 3));
}

ck_instruction ck_instruction_at(const uint8_t *code) {
    encoding how = {PACKED_SINGLE};
    bool is_locked = false;
    for (; is_among(*code, "\x26\x2e\x36\x3e\x64\x65\x66\x67\xf0\xf2\xf3"); code++) {
        is_locked |= *code == 0xf0;
        if (*code == 0xf2 || *code == 0xf3) {
            how.form = *code == 0xf3 ? SCALAR_SINGLE : SCALAR_DOUBLE;
        } else if (*code == 0x66 && how.form == PACKED_SINGLE) {
            how.form = PACKED_DOUBLE;
        }
    }
    if (is_among(*code, "\x62\xc4\xc5")) {
        return of_avx(code);
    }
    if ((*code & 0xf0) == 0x40) {
        how.is_wide = *code++ & 8;
    }
    if (*code == 0x0f) {
        how.map = code[1] == 0x38 ? 2 : 1;
        code += how.map;
    }
    ck_instruction found = of_opcode(how, code);
    found.is_locked |= is_locked;
    found.modifies |= is_locked;
    return found;
}

// What an x86-64 instruction does at the address where it faulted.
#ifndef CK_SOURCES_PAGES_INSTRUCTION_H
#define CK_SOURCES_PAGES_INSTRUCTION_H

#include <stdbool.h>
#include <stdint.h>

typedef struct {
    int width; // it uses at least this many bytes from the start of its operand
    bool is_vector;
    bool moves_word; // it only loads eight bytes into an integer register
    bool modifies;   // it reads what it then writes
    bool is_locked;
} ck_instruction;

// One that is not known is taken to use one byte.
ck_instruction ck_instruction_at(const uint8_t *code);

#endif

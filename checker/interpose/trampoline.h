// Takes a call and passes it on, without knowing its signature. Every register that can hold an
// argument or a result is kept, and so are the arguments on the stack.
#ifndef CK_INTERPOSE_TRAMPOLINE_H
#define CK_INTERPOSE_TRAMPOLINE_H

#define CK_STUBS 8192
#define CK_STUB_BYTES 16

// Offsets in ck_registers, for the assembler.
#define CK_AT_WORDS 0
#define CK_AT_EXTRA 64
#define CK_AT_STACK 72
#define CK_AT_VECTORS 80
#define CK_AT_RESULT_WORDS 208
#define CK_AT_RESULT_VECTORS 224
#define CK_REGISTERS_BYTES 288

#ifndef __ASSEMBLER__
#include <stddef.h>
#include <stdint.h>

#ifdef __aarch64__
#define CK_REGISTER_WORDS 8
#else
#define CK_REGISTER_WORDS 6
#endif

typedef struct {
    int64_t words[8];
    int64_t extra; // x86-64's count of variadic vectors, or AArch64's address for a large result
    const int64_t *stack;
    char vectors[8][16];
    int64_t result_words[2];
    char result_vectors[4][16];
} ck_registers;

_Static_assert(offsetof(ck_registers, result_vectors) == CK_AT_RESULT_VECTORS &&
                   sizeof(ck_registers) == CK_REGISTERS_BYTES,
               "the assembler's offsets");

// Stub n is a function at ck_stubs + n * CK_STUB_BYTES. It calls ck_stub_entered, which the user of
// this header defines, and returns the results that it finds in `registers` afterwards.
extern char ck_stubs[];
void ck_stub_entered(int number, ck_registers *registers);

// Calls `function` with these arguments, and keeps its results. `stack_words` must be even.
void ck_invoke(void *function, ck_registers *registers, int64_t stack_words);
#endif

#endif

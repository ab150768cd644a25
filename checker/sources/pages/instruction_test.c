// The decoder, on what the assembler makes of each instruction. None of them is run.
#include "checker/sources/pages/instruction.h"
#include "offload/testing.h"

#define DECODED(text)                                                                              \
    ({                                                                                             \
        const uint8_t *code = NULL;                                                                \
        __asm__("lea 1f(%%rip), %0; .pushsection .rodata; 1: " text "; .popsection" : "=r"(code)); \
        ck_instruction_at(code);                                                                   \
    })

#define WIDTH(text) DECODED(text).width

static void test_integers(void) {
    EXPECT(WIDTH("movb (%%rax), %%al") == 1);
    EXPECT(WIDTH("movzbl (%%r9), %%eax") == 1);
    EXPECT(WIDTH("movswq (%%rax), %%rax") == 2);
    EXPECT(WIDTH("movw %%ax, (%%rax)") == 2);
    EXPECT(WIDTH("movslq (%%rax), %%rax") == 4);
    EXPECT(WIDTH("cmpl $1, (%%rax)") == 4);
    EXPECT(WIDTH("imul (%%rax), %%rax") == 8);
    EXPECT(WIDTH("movq $0, (%%r12)") == 8);
    EXPECT(WIDTH("rep movsb") == 1);
}

static void test_floating_point(void) {
    EXPECT(WIDTH("movss (%%rax), %%xmm0") == 4);
    EXPECT(WIDTH("cvtss2sd (%%rax), %%xmm0") == 4);
    EXPECT(WIDTH("cvtsi2sdl (%%rax), %%xmm0") == 4);
    EXPECT(WIDTH("ucomiss (%%rax), %%xmm0") == 4);
    EXPECT(WIDTH("ucomisd (%%rax), %%xmm0") == 8);
    EXPECT(WIDTH("addsd (%%r8), %%xmm9") == 8);
    EXPECT(WIDTH("movq (%%rax), %%xmm0") == 8);
    EXPECT(WIDTH("movhpd (%%rax), %%xmm0") == 8);
    EXPECT(WIDTH("vmulsd (%%r8), %%xmm0, %%xmm0") == 8);
    EXPECT(WIDTH("vfmadd231ss (%%rax), %%xmm0, %%xmm0") == 4);
    EXPECT(WIDTH("vbroadcastss (%%rax), %%ymm0") == 4);
}

static void test_vectors(void) {
    EXPECT(DECODED("movupd (%%rax), %%xmm0").is_vector);
    EXPECT(DECODED("paddd (%%rax), %%xmm0").is_vector);
    EXPECT(DECODED("vmovdqu (%%rax), %%ymm0").is_vector);
    EXPECT(DECODED("vfmadd213pd (%%rax), %%ymm0, %%ymm0").is_vector);
    EXPECT(DECODED("vmovdqu64 (%%rax), %%zmm16").is_vector);
    EXPECT(WIDTH("vmovups (%%rax), %%zmm0 %{%%k1%}") == 1);
    EXPECT(WIDTH("vaddps (%%rax)%{1to16%}, %%zmm0, %%zmm0") == 1);
    EXPECT(WIDTH("vmaskmovpd (%%rax), %%ymm1, %%ymm0") == 1);
}

static void test_updates(void) {
    EXPECT(DECODED("addl %%eax, (%%rax)").modifies && DECODED("incq (%%rax)").modifies);
    EXPECT(!DECODED("movl %%eax, (%%rax)").modifies && !DECODED("addl $1, (%%rax)").is_locked);
    const ck_instruction exchange = DECODED("xchg %%eax, (%%rax)");
    EXPECT(exchange.is_locked && !exchange.modifies);
    const ck_instruction swap = DECODED("lock cmpxchg %%rcx, (%%rdx)");
    EXPECT(swap.is_locked && swap.modifies && swap.width == 8);
}

int main(void) {
    test_integers();
    test_floating_point();
    test_vectors();
    test_updates();
    return 0;
}

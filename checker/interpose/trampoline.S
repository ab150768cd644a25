#include "checker/interpose/trampoline.h"

    .text
    .globl ck_stubs, ck_invoke
    .hidden ck_stubs, ck_invoke, ck_stub_entered
    .type ck_stubs, %function
    .type ck_invoke, %function
    .p2align 4

#if defined(__x86_64__)

// Each moves the argument registers to or from the ck_registers at \base.
.macro each_word action, base
    \action rdi, CK_AT_WORDS + 0, \base
    \action rsi, CK_AT_WORDS + 8, \base
    \action rdx, CK_AT_WORDS + 16, \base
    \action rcx, CK_AT_WORDS + 24, \base
    \action r8, CK_AT_WORDS + 32, \base
    \action r9, CK_AT_WORDS + 40, \base
    \action rax, CK_AT_EXTRA, \base
.endm
.macro save register, offset, base
    mov %\register, \offset(%\base)
.endm
.macro load register, offset, base
    mov \offset(%\base), %\register
.endm

ck_stubs:
    .cfi_startproc
    .set number, 0
    .rept CK_STUBS
    endbr64
    mov $number, %r11d
    jmp .Lenter
    .p2align 4
    .set number, number + 1
    .endr
.Lenter:
    push %rbp
    .cfi_def_cfa_offset 16
    .cfi_offset %rbp, -16
    mov %rsp, %rbp
    .cfi_def_cfa_register %rbp
    sub $CK_REGISTERS_BYTES, %rsp
    each_word save, rsp
    .irp n, 0, 1, 2, 3, 4, 5, 6, 7
    movups %xmm\n, CK_AT_VECTORS + 16 * \n(%rsp)
    .endr
    lea 16(%rbp), %rax
    mov %rax, CK_AT_STACK(%rsp)

    mov %r11d, %edi
    mov %rsp, %rsi
    call ck_stub_entered

    mov CK_AT_RESULT_WORDS(%rsp), %rax
    mov CK_AT_RESULT_WORDS + 8(%rsp), %rdx
    movups CK_AT_RESULT_VECTORS(%rsp), %xmm0
    movups CK_AT_RESULT_VECTORS + 16(%rsp), %xmm1
    leave
    .cfi_def_cfa %rsp, 8
    ret
    .cfi_endproc

ck_invoke:
    .cfi_startproc
    push %rbp
    .cfi_def_cfa_offset 16
    .cfi_offset %rbp, -16
    mov %rsp, %rbp
    .cfi_def_cfa_register %rbp
    push %rsi // twice, which keeps the stack aligned
    push %rsi
    mov %rdi, %r11
    mov %rsi, %r10

    mov CK_AT_STACK(%r10), %rax
1:  push -8(%rax, %rdx, 8)
    dec %rdx
    jnz 1b
    each_word load, r10
    .irp n, 0, 1, 2, 3, 4, 5, 6, 7
    movups CK_AT_VECTORS + 16 * \n(%r10), %xmm\n
    .endr
    call *%r11

    mov -8(%rbp), %r10
    mov %rax, CK_AT_RESULT_WORDS(%r10)
    mov %rdx, CK_AT_RESULT_WORDS + 8(%r10)
    movups %xmm0, CK_AT_RESULT_VECTORS(%r10)
    movups %xmm1, CK_AT_RESULT_VECTORS + 16(%r10)
    leave
    .cfi_def_cfa %rsp, 8
    ret
    .cfi_endproc

#elif defined(__aarch64__)

// `pair` is stp or ldp, which moves the registers to or from the ck_registers at \base.
.macro arguments pair, base
    \pair x0, x1, [\base, CK_AT_WORDS]
    \pair x2, x3, [\base, CK_AT_WORDS + 16]
    \pair x4, x5, [\base, CK_AT_WORDS + 32]
    \pair x6, x7, [\base, CK_AT_WORDS + 48]
    \pair x8, x9, [\base, CK_AT_EXTRA] // x9 is the address of the stack's arguments
    \pair q0, q1, [\base, CK_AT_VECTORS]
    \pair q2, q3, [\base, CK_AT_VECTORS + 32]
    \pair q4, q5, [\base, CK_AT_VECTORS + 64]
    \pair q6, q7, [\base, CK_AT_VECTORS + 96]
.endm
.macro results pair, base
    \pair x0, x1, [\base, CK_AT_RESULT_WORDS]
    \pair q0, q1, [\base, CK_AT_RESULT_VECTORS]
    \pair q2, q3, [\base, CK_AT_RESULT_VECTORS + 32]
.endm
.macro open_frame
    stp x29, x30, [sp, -32]!
    mov x29, sp
    .cfi_def_cfa x29, 32
    .cfi_offset x29, -32
    .cfi_offset x30, -24
.endm
.macro close_frame
    mov sp, x29
    ldp x29, x30, [sp], 32
    .cfi_def_cfa sp, 0
    ret
.endm

ck_stubs:
    .cfi_startproc
    .set number, 0
    .rept CK_STUBS
    mov w17, number
    b .Lenter
    .p2align 4
    .set number, number + 1
    .endr
.Lenter:
    mov x9, sp
    open_frame
    sub sp, sp, CK_REGISTERS_BYTES
    arguments stp, sp
    mov w0, w17
    mov x1, sp
    bl ck_stub_entered
    results ldp, sp
    close_frame
    .cfi_endproc

ck_invoke:
    .cfi_startproc
    open_frame
    str x1, [x29, 16]
    mov x16, x0
    mov x17, x1

    ldr x9, [x17, CK_AT_STACK]
    add x9, x9, x2, lsl 3
1:  ldp x0, x1, [x9, -16]!
    stp x0, x1, [sp, -16]!
    subs x2, x2, 2
    b.ne 1b
    arguments ldp, x17
    blr x16

    ldr x17, [x29, 16]
    results stp, x17
    close_frame
    .cfi_endproc

#else
#error "The checker can pass calls on only for x86-64 and AArch64."
#endif

    .section .note.GNU-stack, "", %progbits

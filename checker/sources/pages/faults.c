#include "checker/sources/pages/faults.h"

#ifdef __x86_64__
#include "checker/interpose/modules.h"
#include "checker/process/lock.h"
#include "checker/sources/host/stops.h"
#include "checker/sources/host/storage.h"
#include "checker/sources/pages/instruction.h"
#include "checker/sources/pages/pages.h"
#include "checker/sources/pages/signals.h"

#include <stdlib.h>
#include <ucontext.h>

enum {
    ERROR_WRITE = 2,
    ERROR_FETCH = 16,
    TRAP_FLAG = 0x100,
    RED_ZONE = 128,
    LARGEST_FRAME = 1 << 24,
    MOST_PAGES_OF_A_STEP = 40, // a gather of 16 elements may straddle them all
};

typedef struct {
    int64_t address;
    ucontext_t *context;
    bool is_ours;
} fault;

static _Thread_local struct {
    int count;
    int64_t pages[MOST_PAGES_OF_A_STEP];
    bool writes[MOST_PAGES_OF_A_STEP];
    bool has_stepped;
} step;

// Its frame leads an unwinder back to the caller's stack.
void ck_call_on_stack(fault *argument, void (*function)(fault *), int64_t top);
__asm__(".pushsection .text\n"
        ".hidden ck_call_on_stack\n"
        ".globl ck_call_on_stack\n"
        "ck_call_on_stack:\n"
        "    .cfi_startproc\n"
        "    push %rbp\n"
        "    .cfi_def_cfa_offset 16\n"
        "    .cfi_offset %rbp, -16\n"
        "    mov %rsp, %rbp\n"
        "    .cfi_def_cfa_register %rbp\n"
        "    mov %rdx, %rsp\n"
        "    call *%rsi\n"
        "    leave\n"
        "    .cfi_def_cfa %rsp, 8\n"
        "    ret\n"
        "    .cfi_endproc\n"
        ".popsection");

// A vector that starts at a page's first byte may have begun in the page before.
static ck_touch touch_of(int64_t address, const greg_t *registers) {
    const bool writes = registers[REG_ERR] & ERROR_WRITE;
    const ck_instruction instruction = ck_instruction_at(ck_address(registers[REG_RIP]));
    const int64_t width = instruction.is_vector && address % CK_PAGE == 0 ? 4 : instruction.width;
    return (ck_touch){{address, ck_least(address + width, ck_pages_from(address, 1).end)},
                      .reads = !writes || instruction.modifies,
                      .writes = writes,
                      .is_atomic = instruction.is_locked,
                      .is_vector = instruction.is_vector,
                      .may_only_copy = instruction.is_vector || instruction.moves_word};
}

static void let_through_alone(const ck_touch *touch, greg_t *registers) {
    ck_pages_exempt(ck_pages_from(touch->bytes.start, 1), touch->writes);
    if (step.count < MOST_PAGES_OF_A_STEP) {
        step.pages[step.count] = touch->bytes.start;
        step.writes[step.count++] = touch->writes;
    }
    step.has_stepped = true;
    registers[REG_EFL] |= TRAP_FLAG;
}

// Another thread may have opened the page meanwhile. If no protection has changed since the same
// fault, it is the program's own.
static bool may_be_late(int64_t address) {
    static _Thread_local int64_t last_address;
    static _Thread_local uint64_t last_changes;
    const bool is_repeat = address == last_address && ck_pages_changes() == last_changes;
    last_address = address;
    last_changes = ck_pages_changes();
    return !is_repeat;
}

static void handle(fault *own) {
    greg_t *registers = own->context->uc_mcontext.gregs;
    const bool was_mine = ck_lock_is_mine();
    if (!was_mine) {
        ck_lock();
    }
    const ck_touch touch = touch_of(own->address, registers);
    const bool is_stopped = ck_page_stops(own->address, touch.writes);
    if (is_stopped) {
        ck_stop_see(touch, ck_address(registers[REG_RIP]), was_mine);
    }
    if (ck_page_stops(own->address, touch.writes)) {
        let_through_alone(&touch, registers);
    }
    own->is_ours = is_stopped || may_be_late(own->address);
    if (!was_mine) {
        ck_unlock();
    }
}

// The handler's return switches the stack for signals on again.
static void handle_on_own_stack(fault *own) {
    sigaltstack(&(stack_t){.ss_flags = SS_DISABLE}, NULL);
    handle(own);
}

static bool end_step(greg_t *registers) {
    const bool was_mine = ck_lock_is_mine();
    if (!was_mine) {
        ck_lock();
    }
    while (step.count > 0) {
        step.count--;
        ck_pages_end_exemption(ck_pages_from(step.pages[step.count], 1), step.writes[step.count]);
    }
    if (!was_mine) {
        ck_unlock();
    }
    registers[REG_EFL] &= ~(greg_t)TRAP_FLAG;
    return true;
}

// A stack's overflow is no stray address.
static void see_other_fault(const siginfo_t *info, const greg_t *registers) {
    const bool is_stray =
        info->si_code > 0 && llabs((int64_t)info->si_addr - registers[REG_RSP]) > LARGEST_FRAME;
    if (is_stray && ck_storage_is_in_use() && !ck_lock_is_mine()) {
        ck_lock();
        ck_stop_see_crash(ck_address(registers[REG_RIP]));
        ck_unlock();
    }
}

// A stack for signals is too small for the checker, which goes on below the thread's own frames.
static bool on_signal(int number, siginfo_t *info, ucontext_t *context) {
    greg_t *registers = context->uc_mcontext.gregs;
    if (number == SIGTRAP) {
        return step.has_stepped && (registers[REG_EFL] & TRAP_FLAG) && end_step(registers);
    }
    fault own = {(int64_t)info->si_addr, context};
    if (info->si_code != SEGV_ACCERR || (registers[REG_ERR] & ERROR_FETCH) ||
        !ck_page_was_protected(own.address)) {
        see_other_fault(info, registers);
        return false;
    }
    const int64_t start = (int64_t)context->uc_stack.ss_sp;
    const ck_range signal_stack = {start, start + (int64_t)context->uc_stack.ss_size};
    if (ck_range_has(signal_stack, (int64_t)&own) &&
        !ck_range_has(signal_stack, registers[REG_RSP])) {
        ck_call_on_stack(&own, handle_on_own_stack, (registers[REG_RSP] - RED_ZONE) & -16);
    } else {
        handle(&own);
    }
    return own.is_ours;
}

// The runtimes' own handlers, which come after this one, take the devices' memory away.
static void stop_at_exit(void) {
    if (!ck_lock_is_mine()) {
        ck_lock();
        ck_pages_stop();
        ck_unlock();
    }
}

static bool before_first_protection(void) {
    return ck_signals_take(on_signal) && atexit(stop_at_exit) == 0;
}

bool ck_faults_prepare(void) {
    const bool is_possible = ck_signals_reserve();
    if (is_possible) {
        ck_pages_start(before_first_protection);
    }
    return is_possible;
}
#else
bool ck_faults_prepare(void) {
    return false;
}
#endif

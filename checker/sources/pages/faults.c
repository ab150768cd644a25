#include "checker/sources/pages/faults.h"

#ifdef __x86_64__
#include "checker/interpose/modules.h"
#include "checker/process/handlers.h"
#include "checker/process/lock.h"
#include "checker/process/proxies.h"
#include "checker/sources/pages/holds.h"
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
};

typedef struct {
    int64_t address;
    ucontext_t *context;
    bool is_ours;
} fault;

static ck_fault_listener listener;
static atomic_bool handler_was_stopped;

// Their addresses own the holds for a single step, and for the checker's own touches.
static _Thread_local bool has_stepped;
static _Thread_local bool has_touched;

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
                      .whole_width = instruction.width,
                      .may_only_copy = instruction.is_vector || instruction.moves_word};
}

static void let_through_alone(const ck_touch *touch, greg_t *registers) {
    ck_hold_open(touch->bytes, touch->writes, &has_stepped);
    has_stepped = true;
    registers[REG_EFL] |= TRAP_FLAG;
}

// A run through an array gets ever more pages at a time.
static void hold_ahead(const ck_touch *touch, const void *owner) {
    static _Thread_local ck_range last[2];
    ck_range *window = &last[touch->writes];
    const bool goes_on = ck_pages_from(touch->bytes.start, 1).start == window->end;
    *window = ck_pages_from(touch->bytes.start, goes_on ? 2 * ck_range_size(*window) / CK_PAGE : 1);
    ck_hold_open(*window, touch->writes, owner);
}

static void end_own_touches(void) {
    if (has_touched) {
        has_touched = false;
        ck_holds_end(&has_touched, NULL);
    }
}

static void tell_untold(void) {
    if (handler_was_stopped && atomic_exchange(&handler_was_stopped, false)) {
        ck_give_up(CK_ROW_IN_HANDLER);
    }
    ck_pages_tell_untold(listener.see_unjudged_write);
}

static void see_stop(const ck_touch *touch, greg_t *registers) {
    if (ck_lock_is_mine() || ck_is_ignoring() || ck_is_proxy()) {
        has_touched = true;
        hold_ahead(touch, &has_touched);
        return;
    }
    if (ck_handler_now() != NULL) {
        handler_was_stopped = true; // its stack may be too small for the log
        hold_ahead(touch, ck_handler_now());
        return;
    }
    const ck_outcome outcome = listener.see_touch(touch, ck_address(registers[REG_RIP]));
    if (outcome == CK_UNJUDGED) {
        ck_pages_give_up(CK_ROW_HANDOVER_SECONDS);
    } else if (outcome == CK_STILL_STOPPED) {
        let_through_alone(touch, registers);
    }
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

// The table says that a page is open before it is. So only an answer that comes after the change
// under way shows that the fault may be the program's own.
static bool is_stopped(const ck_touch *touch) {
    if (ck_page_stops(touch->bytes.start, touch->writes)) {
        return true;
    }
    ck_pages_refresh(touch->bytes);
    return ck_page_stops(touch->bytes.start, touch->writes);
}

static void handle(fault *own) {
    greg_t *registers = own->context->uc_mcontext.gregs;
    const ck_touch touch = touch_of(own->address, registers);
    if (is_stopped(&touch)) {
        see_stop(&touch, registers);
        own->is_ours = true;
    } else {
        own->is_ours = may_be_late(own->address);
    }
}

// The handler's return switches the stack for signals on again.
static void handle_on_own_stack(fault *own) {
    sigaltstack(&(stack_t){.ss_flags = SS_DISABLE}, NULL);
    handle(own);
}

static bool end_step(greg_t *registers) {
    ck_holds_end(&has_stepped, NULL);
    registers[REG_EFL] &= ~(greg_t)TRAP_FLAG;
    return true;
}

// A stack's overflow is no stray address.
static void see_other_fault(const siginfo_t *info, const greg_t *registers) {
    const bool is_stray =
        info->si_code > 0 && llabs((int64_t)info->si_addr - registers[REG_RSP]) > CK_LARGEST_FRAME;
    if (is_stray && !ck_lock_is_mine() && !ck_is_proxy()) {
        listener.see_crash(ck_address(registers[REG_RIP]));
    }
}

// A stack for signals is too small for the checker, which goes on below the thread's own frames.
static bool on_signal(int number, siginfo_t *info, ucontext_t *context) {
    greg_t *registers = context->uc_mcontext.gregs;
    if (number == SIGTRAP) {
        return has_stepped && (registers[REG_EFL] & TRAP_FLAG) && end_step(registers);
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
    const bool locks = ck_may_lock();
    if (locks) {
        ck_lock();
    }
    ck_pages_stop();
    if (locks) {
        ck_unlock();
    }
}

static bool before_first_protection(void) {
    return ck_proxies_start() && ck_signals_take(on_signal) && atexit(stop_at_exit) == 0;
}

bool ck_faults_prepare(ck_fault_listener wanted) {
    const bool is_possible = ck_signals_reserve();
    if (is_possible) {
        listener = wanted;
        ck_lock_listen(tell_untold, end_own_touches);
        ck_pages_start(before_first_protection);
    }
    return is_possible;
}
#else
bool ck_faults_prepare(ck_fault_listener wanted) {
    (void)wanted;
    return false;
}
#endif

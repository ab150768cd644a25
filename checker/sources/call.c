#include "checker/sources/call.h"

#include "checker/engine/index.h"
#include "checker/engine/memory.h"
#include "checker/ledger/ledger.h"
#include "checker/process/lock.h"

#include <errno.h>
#include <fnmatch.h>

typedef struct {
    uint64_t key;
    char *stub;
} known_stub;

static ck_routine routines[CK_STUBS];
static int routine_count;

bool ck_name_matches(const char *pattern, const char *name) {
    return fnmatch(pattern, name, FNM_EXTMATCH) == 0;
}

bool ck_hook_up(ck_routine *routine, const ck_hook *table) {
    while (table->names != NULL && !ck_name_matches(table->names, routine->activity.name)) {
        table++;
    }
    routine->handler = table->handler;
    return table->handler != NULL;
}

void *ck_stub_for(const ck_routine *routine) {
    static ck_index stubs;
    const uint64_t key = ck_key_of_text((uintptr_t)routine->real, routine->activity.name);
    known_stub *known = ck_index_get(&stubs, key, sizeof *known);
    if (known->stub == NULL && routine_count == CK_STUBS) {
        ck_give_up(CK_ROW_ROUTINES);
    } else if (known->stub == NULL) {
        known->stub = ck_stubs + (ptrdiff_t)routine_count * CK_STUB_BYTES;
        const ck_module *module = ck_module_at(routine->real);
        routines[routine_count] = *routine;
        routines[routine_count].is_mpis = module != NULL && module->owner == CK_OF_MPI;
        routines[routine_count++].activity.name = ck_allocated(strdup(routine->activity.name));
    }
    return known->stub;
}

// LLVM's calls that start a team are variadic, and their second argument counts the rest.
static int64_t stack_words_of(const ck_routine *routine, const ck_registers *registers) {
    const bool forks = strncmp(routine->activity.name, "__kmpc_fork_", 12) == 0;
    const int64_t words = ck_greatest(CK_WORDS, forks ? (int)registers->words[1] + 3 : 0);
    return (words - CK_REGISTER_WORDS + 1) / 2 * 2;
}

void ck_routine_invoke(const ck_routine *routine, ck_registers *registers) {
    ck_invoke(routine->real, registers, stack_words_of(routine, registers));
}

const ck_routine *ck_routine_of_stub(int number) {
    return &routines[number];
}

// The start of LLVM's ident_t.
typedef struct {
    int32_t reserved[4];
    const char *text; // with -g: ";FILE;FUNCTION;LINE;COLUMN;;"
} source_location;

void ck_call_run(const ck_routine *routine, ck_registers *registers) {
    if (routine->shortcut != NULL && routine->shortcut(routine, registers)) {
        return;
    }
    ck_call call = {
        routine, {routine->activity, .author = routine->author}, .registers = registers};
    call.error = errno;
    memcpy(call.words, registers->words, CK_REGISTER_WORDS * sizeof(int64_t));
    memcpy(call.words + CK_REGISTER_WORDS, registers->stack,
           (CK_WORDS - CK_REGISTER_WORDS) * sizeof(int64_t));
    // Clang's line tables often give a construct the line of the statement before it.
    const source_location *location = routine->is_construct ? ck_pointer(&call, 0) : NULL;
    call.operation.construct = location != NULL ? location->text : NULL;

    ck_lock();
    ck_task_catch_up();
    routine->handler(&call);
    ck_unlock();
    errno = call.error;
}

// If an exception or a cancellation leaves the real call, the handler's rest is skipped.
static void leave_if_unwound(ck_operation **operation) {
    if (*operation != NULL) {
        ck_lock();
        ck_operation_leave(*operation);
        ck_unlock();
    }
}

bool ck_forward(ck_call *call) {
    memcpy(call->registers->words, call->words, CK_REGISTER_WORDS * sizeof(int64_t));
    ck_operation_enter(&call->operation);
    ck_unlock();
    {
        __attribute__((cleanup(leave_if_unwound))) ck_operation *open = &call->operation;
        errno = call->error;
        ck_routine_invoke(call->routine, call->registers);
        call->error = errno;
        open = NULL;
    }
    ck_lock();
    ck_operation_leave(&call->operation);
    ck_task_catch_up();
    call->result = call->registers->result_words[0];
    return (int)call->result == 0;
}

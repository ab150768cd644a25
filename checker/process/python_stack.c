#include "checker/process/python_stack.h"

#include "checker/interpose/modules.h"
#include "checker/ledger/ledger.h"

#include <sys/mman.h>
#include <unistd.h>

static int (*is_initialised)(void);
static void *(*state_of_thread)(void);

// It is made for signal handlers, so it needs no interpreter lock, which a thread in CUDA has often
// given up.
static void (*dump_traceback)(int, void *);

static void find_interpreter(void) {
    is_initialised = (__typeof__(is_initialised))ck_find_function("Py_IsInitialized");
    state_of_thread =
        (__typeof__(state_of_thread))ck_find_function("PyGILState_GetThisThreadState");
    dump_traceback = (__typeof__(dump_traceback))ck_find_function("_Py_DumpTraceback");
}

const char *ck_python_stack(void) {
    static char text[CK_LONGEST_TRACEBACK];
    static bool has_looked;
    if (!has_looked) {
        has_looked = true;
        find_interpreter();
    }
    void *state = dump_traceback != NULL && is_initialised() ? state_of_thread() : NULL;
    // It isn't kept open, as the program may close it and be given its number again.
    const int file = state != NULL ? memfd_create("shakedown", MFD_CLOEXEC) : -1;
    if (file < 0) {
        return NULL;
    }
    dump_traceback(file, state);
    const ssize_t length = pread(file, text, sizeof text - 1, 0);
    close(file);
    text[ck_greatest(length, 0)] = '\0';
    return text;
}

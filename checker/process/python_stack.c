#include "checker/process/python_stack.h"

#include "checker/interpose/modules.h"

#include <sys/mman.h>
#include <unistd.h>

static int (*is_initialised)(void);
static void *(*state_of_thread)(void);

// It is made for signal handlers, so it needs no interpreter lock, which a thread in CUDA has often
// given up.
static void (*dump_traceback)(int, void *);

static int find_interpreter(void) {
    is_initialised = (__typeof__(is_initialised))ck_find_function("Py_IsInitialized");
    state_of_thread =
        (__typeof__(state_of_thread))ck_find_function("PyGILState_GetThisThreadState");
    dump_traceback = (__typeof__(dump_traceback))ck_find_function("_Py_DumpTraceback");
    return dump_traceback != NULL ? memfd_create("shakedown", MFD_CLOEXEC) : -1;
}

const char *ck_python_stack(void) {
    static char text[4096];
    static bool has_looked;
    static int file;
    if (!has_looked) {
        has_looked = true;
        file = find_interpreter();
    }
    void *state = file >= 0 && is_initialised() ? state_of_thread() : NULL;
    if (state == NULL) {
        return NULL;
    }
    lseek(file, 0, SEEK_SET);
    dump_traceback(file, state);
    const ssize_t length =
        pread(file, text, ck_least(lseek(file, 0, SEEK_CUR), sizeof text - 1), 0);
    text[ck_greatest(length, 0)] = '\0';
    return text;
}

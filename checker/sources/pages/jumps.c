#include "checker/sources/pages/jumps.h"

#include "checker/interpose/modules.h"
#include "checker/process/handlers.h"
#include "checker/sources/pages/holds.h"

#include <dlfcn.h>
#include <stdatomic.h>
#include <stddef.h>

// <setjmp.h> may rename these, so it is left out.
typedef void jump(void *place, int value);

static const char *const names[] = {"longjmp", "_longjmp", "siglongjmp", "__longjmp_chk"};
static _Atomic(jump *) real[sizeof names / sizeof *names];

void ck_jumps_start(void) {
    for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
        real[i] = (jump *)dlsym(RTLD_NEXT, names[i]);
    }
}

// It is taken to leave all handlers, and the calls that they have interrupted.
static void jump_by(int index, void *place, int value) {
    if (real[index] == NULL) {
        ck_jumps_start();
    }
    if (ck_handler_now() != NULL) {
        ck_holds_end(NULL, ck_holds_tell_later);
        ck_handler_set(NULL);
    }
    real[index](place, value);
}

#define DEFINE(index, name)                                                                        \
    CK_EXPORTED jump own_jump_##index __asm__(name);                                               \
    void own_jump_##index(void *place, int value) {                                                \
        jump_by(index, place, value);                                                              \
    }

DEFINE(0, "longjmp")
DEFINE(1, "_longjmp")
DEFINE(2, "siglongjmp")
DEFINE(3, "__longjmp_chk")

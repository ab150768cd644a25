#include "checker/process/last_stack.h"
#include "checker/process/handlers.h"

#include "checker/interpose/modules.h"
#include "checker/ledger/ledger.h"
#include "checker/process/log.h"
#include "checker/process/settings.h"

#include <dlfcn.h>
#include <execinfo.h>
#include <inttypes.h>
#include <limits.h>
#include <string.h>
#include <unistd.h>

typedef struct {
    const struct link_map *module; // or NULL
    const char *symbol;            // likewise
    ck_owner owner;
} place;

bool ck_last_stack_is_for(int number) {
    const bool is_fatal = number == SIGSEGV || number == SIGBUS || number == SIGFPE ||
                          number == SIGILL || number == SIGABRT;
    return ck_options.folder != NULL &&
           (is_fatal || (number == CK_STACK_REQUEST && ck_options.stacks_only));
}

// The checker's list of modules may be out of date, and can't be renewed here.
static place place_of(void *code) {
    Dl_info info;
    struct link_map *module = NULL;
    if (dladdr1(code, &info, (void **)&module, RTLD_DL_LINKMAP) == 0) {
        return (place){.owner = CK_OF_SYSTEM};
    }
    return (place){module, info.dli_sname, ck_owner_of_file(module->l_name)};
}

static bool is_openmps(const char *symbol) {
    return symbol != NULL && (strstr(symbol, "__kmpc_") == symbol || strstr(symbol, "GOMP_"));
}

// What the program's innermost frame has called, or NULL.
static const char *routine_in(void *const *frames, int count) {
    const char *routine = NULL;
    for (int i = 0; i < count; i++) {
        const place own = place_of(frames[i]);
        if (own.owner == CK_OF_PROGRAM) {
            break;
        }
        if (own.owner != CK_OF_SYSTEM || is_openmps(own.symbol)) {
            routine = own.symbol != NULL ? own.symbol : basename(own.module->l_name);
        }
    }
    return routine;
}

static void *interrupted_code(const ucontext_t *context) {
#ifdef __x86_64__
    return ck_address(context->uc_mcontext.gregs[REG_RIP]);
#else
    return ck_address((int64_t)context->uc_mcontext.pc);
#endif
}

static void log_frame(int site, void *code, bool is_return_address) {
    const place own = place_of(code);
    if (own.owner != CK_OF_PROGRAM) {
        return;
    }
    char program[PATH_MAX] = "";
    const bool is_main =
        own.module->l_name[0] == '\0' && readlink("/proc/self/exe", program, PATH_MAX - 1) > 0;
    const int64_t offset = (int64_t)code - (int64_t)own.module->l_addr - is_return_address;
    ck_log("frame\t%d\t%" PRId64 "\t%s", site, offset, is_main ? program : own.module->l_name);
}

void ck_last_stack_log(int number, const ucontext_t *context) {
    void *frames[CK_MOST_FRAMES];
    const int count = backtrace(frames, CK_MOST_FRAMES);
    const char *routine = routine_in(frames, count);
    const int site = -ck_thread_id(); // other sites count up from 1
    ck_log("site\t%d\t%s\t", site, routine != NULL ? routine : "host code");
    // Another library's handler may have raised the signal again, so there may be two such frames.
    const void *handlers_return = NULL;
    for (int i = 1; i < count; i++) {
        handlers_return = frames[i] == interrupted_code(context) ? frames[i - 1] : handlers_return;
        log_frame(site, frames[i], frames[i - 1] != handlers_return);
    }
    if (number == CK_STACK_REQUEST) {
        ck_log("stuck\t%d\t%d\t%d", site, routine != NULL, ck_thread_id() == getpid());
    } else {
        ck_log("crashed\t%d\t%d", site, number);
    }
}

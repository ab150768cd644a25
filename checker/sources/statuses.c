#include "checker/sources/statuses.h"

#include <fnmatch.h>

// Statuses of CUDA and its libraries.
enum {
    OUT_OF_MEMORY = 2,
    SHUTTING_DOWN = 4,
    NCCL_IN_PROGRESS = 7,
    BLAS_NOT_SUPPORTED = 15,
    NOT_READY = 600,
    ILLEGAL_ADDRESS = 700,
    PEER_ALREADY_ENABLED = 704,
};

// Programs call these to learn what works.
static const char questions[] = "*@(Get[A-Z]*|Query|Attribute*|Occupancy*|CanAccess*|ExecUpdate*)";
static const char products[] = "cublas@(*[Gg]emm*|LtMatmul)";
static const char copies[] = "cublasGet@(Vector|Matrix)*";

// CUDA's static runtime asks these of the driver, and can't be told from the program.
static const char runtimes_own[] = "cu@(Get*|Library*|KernelGet*|@(Module|Ctx|Device|Func)Get*)";

static _Thread_local struct {
    const char *routine; // NULL once it is settled
    int site;
    int status;
    int64_t output;
    uint64_t constructs;
} failed;

static uint64_t constructs;
static bool has_crashed; // and so every call fails

static bool matches(const char *pattern, const char *name) {
    return fnmatch(pattern, name, FNM_EXTMATCH) == 0;
}

// From cuda.h: an illegal address, a timeout, an assertion, and 714 to 719.
bool ck_is_crash(int status) {
    return status == ILLEGAL_ADDRESS || status == 702 || status == 710 ||
           (status >= 714 && status <= 719);
}

static void see_failure(ck_operation *operation, int status, int64_t output) {
    const char *name = operation->activity.name;
    const bool is_cuda = matches("cu?(da)[A-Z]*", name);
    const bool expected = is_cuda ? status == PEER_ALREADY_ENABLED || status == SHUTTING_DOWN
                                  : status == NCCL_IN_PROGRESS && matches("nccl*", name);
    if (expected || matches(runtimes_own, name) ||
        (is_cuda && ck_author_of(operation) != CK_FROM_PROGRAM)) {
        return;
    }
    if (has_crashed) {
        return;
    }
    has_crashed = is_cuda && ck_is_crash(status);
    const bool asks = matches(questions, name) && !matches(copies, name);
    const int site = ck_site_of(operation);
    ck_emit_fact((ck_fact){CK_CALL_FAILED, site, .doubtful = asks, .number = status});
    failed = (__typeof__(failed)){name, site, status, output, constructs};
}

static void settle(bool handled) {
    if (handled) {
        ck_emit_fact((ck_fact){CK_FAILURE_HANDLED, .site = failed.site});
    }
    failed.routine = NULL;
}

// Another routine computes the product that cuBLAS would not.
static bool is_fallback(const ck_operation *operation, int64_t output) {
    return failed.routine != NULL && failed.status == BLAS_NOT_SUPPORTED &&
           output == failed.output && constructs == failed.constructs &&
           matches(products, failed.routine) && matches(products, operation->activity.name);
}

// A program that repeats a failed call from another line, with no region between, has handled it.
// So has one that asks for memory again, from any line.
void ck_status_see(ck_operation *operation, int status, int64_t output) {
    if (status == NOT_READY) {
        return; // the common case, of a program that polls
    }
    if (operation->activity.name == failed.routine) {
        const bool lacked_memory =
            failed.status == OUT_OF_MEMORY && matches("cu*@(alloc|Alloc)*", failed.routine);
        const bool is_retry = output == failed.output && constructs == failed.constructs;
        settle(is_retry &&
               (lacked_memory || (status == 0 && ck_site_of(operation) != failed.site)));
    }
    if (status != 0) {
        see_failure(operation, status, output);
    } else if (is_fallback(operation, output)) {
        settle(true);
    }
}

void ck_status_see_refusal(ck_operation *operation, int status) {
    ck_emit_fact(
        (ck_fact){CK_CALL_FAILED, ck_site_of(operation), .doubtful = true, .number = status});
}

void ck_status_see_crash_named(void) {
    has_crashed = true;
}

void ck_status_see_asked(int status) {
    if (failed.routine != NULL && status == failed.status && matches("cuda*", failed.routine)) {
        settle(true);
    }
}

void ck_status_see_construct(void) {
    constructs++;
}

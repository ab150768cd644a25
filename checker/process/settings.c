#include "checker/process/settings.h"

#include "checker/engine/memory.h"

#include <limits.h>
#include <string.h>

ck_settings ck_options;

// A copy, as the program may change its environment.
static const char *text_of(const char *name) {
    const char *value = getenv(name);
    return value != NULL ? ck_allocated(strdup(value)) : "";
}

static bool is_set(const char *name) {
    const char *value = getenv(name);
    return value != NULL && value[0] != '\0';
}

void ck_settings_read(void) {
    const char *hang = getenv("SHAKEDOWN_CHECK_HANG");
    ck_options = (ck_settings){
        .folder = is_set("SHAKEDOWN_CHECK_FOLDER") ? text_of("SHAKEDOWN_CHECK_FOLDER") : NULL,
        .sanitizer = text_of("SHAKEDOWN_CHECK_SANITIZER"),
        .probes = text_of("SHAKEDOWN_CHECK_PROBES"),
        .stacks_only = is_set("SHAKEDOWN_CHECK_STACKS_ONLY"),
        .order_only = is_set("SHAKEDOWN_CHECK_ORDER_ONLY") || is_set("SHAKEDOWN_CHECK_FIRST_NAN"),
        .first_nan = is_set("SHAKEDOWN_CHECK_FIRST_NAN"),
        .transfers = is_set("SHAKEDOWN_CHECK_TRANSFERS"),
        .thorough = is_set("SHAKEDOWN_CHECK_THOROUGH"),
        .observe_libraries = is_set("SHAKEDOWN_CHECK_OBSERVE_LIBRARIES"),
        .trace = is_set("SHAKEDOWN_CHECK_TRACE"),
        .values_of_call = strtol(getenv("SHAKEDOWN_CHECK_VALUES_OF_CALL") ?: "0", NULL, 10),
        .events = is_set("SHAKEDOWN_CHECK_EVENTS"),
        .hang_seconds = hang != NULL ? strtod(hang, NULL) : INT_MAX,
    };
}

int ck_rank(void) {
    const char *const names[] = {"PMI_RANK", "PMIX_RANK", "OMPI_COMM_WORLD_RANK", "SLURM_PROCID"};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
        const char *value = getenv(names[i]);
        if (value != NULL) {
            return (int)strtol(value, NULL, 10);
        }
    }
    return 0;
}

#include "checker/process/sites.h"

#include "checker/engine/index.h"
#include "checker/engine/memory.h"
#include "checker/ledger/ledger.h"
#include "checker/process/labels.h"
#include "checker/process/log.h"
#include "checker/process/python_stack.h"
#include "offload/random.h"

#include <execinfo.h>
#include <inttypes.h>
#include <limits.h>
#include <string.h>

// Its module may be unloaded before it is needed.
typedef struct {
    const char *path;
    int64_t offset;
} frame;

typedef struct {
    uint64_t key;
    uint64_t line;
    int number;
    const char *routine;
    const char *construct;
    const char *kernel;
    const char *script;
    const char *labels;
    int labelled_twins;      // that differ from it only in their labels
    const char *instruction; // as the log has it
    CK_LIST(frame) frames;
    int creator;
    bool logged;
} site_record;

static _Thread_local int creator_now;
static ck_index by_key;
static CK_LIST(site_record *) by_number;

void ck_stack_sift(ck_stack *stack) {
    const int all = stack->count;
    stack->count = 0;
    stack->called = CK_OF_PROGRAM;
    for (int i = 0; i < all; i++) {
        const ck_module *module = ck_module_at(stack->frames[i]);
        if (module != NULL && module->owner == CK_OF_PROGRAM) {
            stack->frames[stack->count++] = stack->frames[i];
        } else if (module != NULL && module->owner >= CK_OF_OFFLOAD && stack->count == 0) {
            stack->called = module->owner;
            stack->called_name = module->name;
        }
    }
}

void ck_stack_capture(ck_stack *stack) {
    stack->count = backtrace(stack->frames, CK_MOST_FRAMES);
    ck_stack_sift(stack);
    stack->script = ck_python_stack();
    stack->labels = ck_labels_now();
}

static const char *copy_of(const char *text) {
    return text != NULL ? ck_allocated(strdup(text)) : NULL;
}

static void enter(site_record *site) {
    CK_APPEND(by_number, site); // NOLINT(bugprone-sizeof-expression)
    site->number = by_number.count;
}

static site_record *site_of_stack(const char *routine, const char *construct,
                                  const ck_stack *stack) {
    uint64_t key = sd_random_bits((uintptr_t)routine, (uintptr_t)construct);
    for (int i = 0; i < stack->count; i++) {
        key = sd_random_bits(key, (uintptr_t)stack->frames[i]);
    }
    key = ck_key_of_text(key, stack->script != NULL ? stack->script : "");
    site_record *site = ck_index_get(&by_key, key, sizeof *site);
    if (site->number != 0) {
        return site;
    }
    enter(site);
    const void *innermost = stack->count > 0 ? stack->frames[0] : routine;
    site->line = (uintptr_t)(construct != NULL ? construct : innermost);
    site->routine = routine;
    site->creator = creator_now;
    site->construct = copy_of(construct);
    site->script = copy_of(stack->script);
    for (int i = 0; i < stack->count; i++) {
        // A return address belongs to the next line as often as to that of the call.
        const int64_t address = (int64_t)stack->frames[i] - 1;
        const ck_module *module = ck_module_at(stack->frames[i]);
        if (module != NULL) {
            CK_APPEND(site->frames, ((frame){module->path, address - module->base}));
        }
    }
    return site;
}

// It is like `original`, until the caller says how it differs.
static site_record *twin_of(const site_record *original, uint64_t key) {
    site_record *twin = ck_index_get(&by_key, key, sizeof *twin);
    *twin = *original;
    twin->key = key;
    twin->logged = false;
    enter(twin);
    return twin;
}

int ck_site_from(const char *routine, const char *construct, const ck_stack *stack) {
    site_record *plain = site_of_stack(routine, construct, stack);
    if (stack->labels == NULL || stack->labels[0] == '\0') {
        return plain->number;
    }
    const uint64_t key = ck_key_of_text(plain->key + 1, stack->labels);
    site_record *labelled = ck_index_find(&by_key, key);
    if (labelled == NULL && plain->labelled_twins < CK_MOST_LABELS_OF_A_SITE) {
        plain->labelled_twins++;
        labelled = twin_of(plain, key);
        labelled->labels = copy_of(stack->labels);
    }
    return (labelled ?: plain)->number;
}

void ck_sites_set_creator(int site) {
    creator_now = site;
}

int ck_site_of_kernel(int site, const char *kernel) {
    const site_record *caller = by_number.items[site - 1];
    const uint64_t key = ck_key_of_text(caller->key, kernel);
    site_record *launch = ck_index_find(&by_key, key);
    if (launch == NULL) {
        launch = twin_of(caller, key);
        launch->kernel = copy_of(kernel);
        launch->line = ck_key_of_text(caller->line, kernel);
    }
    return launch->number;
}

int ck_site_in_kernel(int site, const char *module, const char *function, int64_t offset) {
    const site_record *launch = by_number.items[site - 1];
    char *instruction = NULL;
    const int length = asprintf(&instruction, "%s\t%" PRId64 "\t%s", module, offset, function);
    const uint64_t key =
        ck_key_of_text(launch->key, ck_allocated(length >= 0 ? instruction : NULL));
    site_record *inside = ck_index_find(&by_key, key);
    if (inside == NULL) {
        inside = twin_of(launch, key);
        inside->instruction = copy_of(instruction);
    }
    free(instruction);
    return inside->number;
}

const char *ck_site_routine(int site) {
    return by_number.items[site - 1]->routine;
}

const char *ck_site_kernel(int site) {
    return by_number.items[site - 1]->kernel;
}

uint64_t ck_site_line(int site) {
    return by_number.items[site - 1]->line;
}

static void log_frame(int site, frame place) {
    char path[PATH_MAX];
    const bool found = realpath(place.path[0] == '\0' ? "/proc/self/exe" : place.path, path);
    ck_log("frame\t%d\t%" PRId64 "\t%s", site, place.offset, found ? path : place.path);
}

static void log_lines(const char *record, int site, const char *text) {
    for (const char *end = NULL; text && (end = strchr(text, '\n')) != NULL; text = end + 1) {
        ck_log("%s\t%d\t%.*s", record, site, (int)(end - text), text);
    }
}

int ck_site_logged(int site) {
    site_record *record = site > 0 ? by_number.items[site - 1] : NULL;
    if (record == NULL || record->logged) {
        return site;
    }
    record->logged = true;
    ck_log("site\t%d\t%s\t%s", site, record->routine, record->kernel ? record->kernel : "");
    if (record->construct != NULL) {
        ck_log("construct\t%d\t%s", site, record->construct);
    }
    if (record->instruction != NULL) {
        ck_log("instruction\t%d\t%s", site, record->instruction);
    }
    if (record->creator != 0) {
        ck_log("creator\t%d\t%d", site, ck_site_logged(record->creator));
    }
    log_lines("script", site, record->script);
    log_lines("label", site, record->labels);
    for (int i = 0; i < record->frames.count; i++) {
        log_frame(site, record->frames.items[i]);
    }
    return site;
}

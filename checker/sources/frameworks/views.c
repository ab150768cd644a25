#include "checker/sources/frameworks/views.h"

#include "checker/engine/index.h"
#include "checker/engine/memory.h"
#include "checker/sources/frameworks/entry.h"
#include "checker/sources/host/mirrors.h"
#include "checker/sources/operation.h"

#include <string.h>

#define MIRROR "_mirror"

// The Views that have one label and size. A mirror is paired only with one that is alone in that.
typedef struct {
    uint64_t key;
    int count;
    uint64_t starts; // their sum, which for one is its own
} namesakes;

typedef struct {
    ck_range host;
    int64_t device_start;
    int site;
    bool is_being_set;
} mirror;

static ck_index views;
static _Thread_local mirror latest; // until this thread allocates or frees anything else

static void count(const char *label, int64_t start, int64_t bytes, int change) {
    const uint64_t key = ck_key_of_text(bytes, label);
    namesakes *own = ck_index_get(&views, key, sizeof *own);
    own->count += change;
    own->starts += change * start;
    if (own->count <= 0) {
        ck_index_remove(&views, key);
    }
}

static const ck_block *view_of(const char *label, int64_t bytes) {
    const size_t length = strlen(label) - strlen(MIRROR);
    if (strlen(label) < strlen(MIRROR) || strcmp(label + length, MIRROR) != 0) {
        return NULL;
    }
    char *own = ck_allocated(strndup(label, length));
    const namesakes *found = ck_index_find(&views, ck_key_of_text(bytes, own));
    free(own);
    return found != NULL && found->count == 1 ? ck_block_at((int64_t)found->starts) : NULL;
}

void ck_views_add(const char *label, int64_t start, int64_t bytes) {
    if (!ck_framework_enters()) {
        return;
    }
    latest = (mirror){0};
    const ck_block *view = view_of(label, bytes);
    count(label, start, bytes, 1);
    if (view != NULL && bytes > 0 && bytes <= ck_range_size(view->range)) {
        const int64_t end = start + ck_range_size(view->range);
        ck_operation operation = {{"the making of its mirror"}, CK_FROM_PROGRAM};
        latest = (mirror){{end - bytes, end}, view->range.end - bytes, ck_site_of(&operation)};
        ck_mirror_declare(latest.host, latest.device_start, latest.site);
    }
    ck_unlock();
}

void ck_views_remove(const char *label, int64_t start, int64_t bytes) {
    if (ck_framework_enters()) {
        latest = (mirror){0};
        count(label, start, bytes, -1);
        ck_unlock();
    }
}

void ck_views_begin_initialising(const char *kernel) {
    if (latest.site != 0 && strstr(kernel, MIRROR "]") != NULL && ck_framework_enters()) {
        latest.is_being_set = true;
        ck_mirror_end(latest.host.start);
        ck_unlock();
    }
}

void ck_views_end_initialising(void) {
    if (latest.is_being_set && ck_framework_enters()) {
        ck_mirror_declare(latest.host, latest.device_start, latest.site);
        latest = (mirror){0};
        ck_unlock();
    }
}

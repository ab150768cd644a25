#include "checker/sources/cuda/progress.h"

#include "checker/ledger/ledger.h"
#include "checker/sources/cuda/calls.h"
#include "checker/sources/cuda/own_work.h"
#include "checker/sources/statuses.h"

// One that is not known to be idle. Its word has the same place among its context's.
typedef struct {
    ck_stream *stream;
    int last_site;
    int unmarked_site; // of a launch that may be running whatever the word says, or 0
} busy_stream;

static busy_stream busy[CK_MOST_BUSY_STREAMS];
static int used;

void ck_progress_open(ck_context *context) {
    const int mode = ck_own_work_begin(context);
    context->progress = ck_own_pinned_memory(CK_MOST_BUSY_STREAMS * sizeof(int));
    ck_own_work_end(mode);
}

// A stream that is never waited for by itself makes room at last.
static int place_for(const ck_stream *stream) {
    static unsigned evictions;
    int free_place = used;
    for (int i = 0; i < used; i++) {
        if (busy[i].stream == stream) {
            return i;
        }
        free_place = busy[i].stream == NULL ? i : free_place;
    }
    if (free_place == CK_MOST_BUSY_STREAMS) {
        return (int)(evictions++ % CK_MOST_BUSY_STREAMS);
    }
    used += free_place == used;
    return free_place;
}

void ck_progress_mark(ck_stream *stream, int site, bool may_overlap) {
    const ck_pinned words = stream->context->progress;
    if (words.on_host == NULL) {
        return;
    }
    const int place = place_for(stream);
    busy_stream *own = &busy[place];
    if (own->stream != stream) {
        *own = (busy_stream){stream, site};
        ((volatile int *)words.on_host)[place] = site;
    } else if (may_overlap) {
        own->unmarked_site = site;
    } else if (own->last_site != site) {
        own->last_site = site;
        const int64_t word = words.on_device + place * (int64_t)sizeof(int);
        const int status = CK_CUDA(cuStreamWriteValue32_v2, stream->handle, word, site, 0);
        own->unmarked_site = status == 0 || ck_is_crash(status) ? own->unmarked_site : site;
    }
}

void ck_progress_see_wait(const ck_wait *wait) {
    for (int i = 0; i < used; i++) {
        const ck_stream *stream = busy[i].stream;
        if (stream != NULL && (stream == wait->stream || stream->context == wait->context)) {
            busy[i].stream = NULL;
        }
    }
}

static void add_site(ck_sites *sites, int site) {
    bool is_new = site != 0;
    for (int i = 0; i < sites->count; i++) {
        is_new &= sites->items[i] != site;
    }
    if (is_new) {
        CK_APPEND(*sites, site);
    }
}

ck_sites ck_progress_running(void) {
    ck_sites sites = {0};
    for (int i = 0; i < used; i++) {
        const volatile int *words =
            busy[i].stream != NULL ? busy[i].stream->context->progress.on_host : NULL;
        if (words != NULL) {
            add_site(&sites, words[i]);
            add_site(&sites, busy[i].unmarked_site);
        }
    }
    return sites;
}

#include "checker/sources/contents/trace.h"

#include "checker/process/log.h"
#include "checker/process/sites.h"
#include "checker/sources/blocks.h"
#include "offload/random.h"
#include "offload/timer.h"

#include <inttypes.h>
#include <unistd.h>

ck_traced ck_trace_begin(ck_digest input) {
    return (ck_traced){.start = sd_seconds(), .input = input};
}

void ck_trace_add(ck_digest *total, ck_digest part) {
    if (part.known) {
        total->known = true;
        total->checksum = sd_random_bits(total->checksum, part.checksum);
        total->nans += part.nans;
    }
}

void ck_trace_add_span(ck_digest *total, const ck_span *span, int real_bytes) {
    const ck_block *block = ck_block_at(span->start);
    if (block != NULL && !block->holds_pointers && block->kind != CK_PINNED) {
        ck_trace_add(total, ck_digest_of(span, real_bytes));
    }
}

static int track_of_this_thread(void) {
    static int lowest = CK_OPENMP_TRACK;
    static _Thread_local int own;
    if (own == 0) {
        own = gettid() == getpid() ? CK_OPENMP_TRACK : --lowest;
    }
    return own;
}

void ck_trace_end(const ck_traced *traced, int site, int track) {
    track = track == CK_OPENMP_TRACK ? track_of_this_thread() : track;
    ck_site_logged(site);
    ck_log("operation\t%d\t%d\t%.6f\t%.6f\t%d\t%016" PRIx64 "\t%" PRId64 "\t%" PRId64, site, track,
           traced->start, sd_seconds() - traced->start, traced->output.known,
           traced->output.checksum, traced->input.nans, traced->output.nans);
}

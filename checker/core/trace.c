#include "checker/core/trace.h"

#include "checker/core/log.h"
#include "checker/core/sites.h"
#include "offload/random.h"
#include "offload/timer.h"

#include <inttypes.h>

ck_operation ck_trace_begin(void) {
    return (ck_operation){.start = sd_seconds()};
}

void ck_trace_add(ck_digest *total, ck_digest part) {
    if (part.known) {
        total->known = true;
        total->checksum = sd_random_bits(total->checksum, part.checksum);
        total->nans += part.nans;
    }
}

void ck_trace_end(const ck_operation *operation, int site, int stream) {
    ck_site_logged(site);
    ck_log("operation\t%d\t%d\t%.6f\t%.6f\t%d\t%016" PRIx64 "\t%" PRId64 "\t%" PRId64, site, stream,
           operation->start, sd_seconds() - operation->start, operation->output.known,
           operation->output.checksum, operation->input.nans, operation->output.nans);
}

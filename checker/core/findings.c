#include "checker/core/findings.h"

#include "checker/core/buffers.h"
#include "checker/core/log.h"
#include "checker/core/sites.h"
#include "checker/order/index.h"
#include "checker/order/memory.h"
#include "offload/random.h"

#include <inttypes.h>

typedef struct {
    uint64_t key;
    uint64_t count;
} tally;

static ck_index by_key;
static CK_LIST(tally *) all;

static uint64_t key_of(ck_finding finding) {
    uint64_t key = sd_random_bits(finding.site, finding.earlier_site);
    for (const char *letter = finding.kind; *letter != '\0'; letter++) {
        key = sd_random_bits(key, *letter);
    }
    return sd_random_bits(key, finding.certain);
}

static void describe(ck_finding finding, uint64_t key) {
    const ck_buffer *buffer = ck_buffer_at(finding.address);
    const ck_buffer none = {0};
    buffer = buffer != NULL ? buffer : &none;
    ck_site_logged(finding.site);
    ck_site_logged(finding.earlier_site);
    ck_site_logged(buffer->site);
    ck_log("finding\t%" PRIu64 "\t%s\t%d\t%d\t%s\t%d\t%s\t%" PRId64 "\t%d\t%" PRId64 "\t%s", key,
           finding.kind, finding.certain, finding.site, finding.does ? finding.does : "",
           finding.earlier_site, finding.did ? finding.did : "", finding.status, buffer->site,
           buffer->range.end - buffer->range.start, buffer->name);
}

static void log_count(const tally *entry) {
    ck_log("count\t%" PRIu64 "\t%" PRIu64, entry->key, entry->count);
}

void ck_report(ck_finding finding) {
    tally *entry = ck_index_get(&by_key, key_of(finding), sizeof *entry);
    if (entry->count++ == 0) {
        CK_APPEND(all, entry); // NOLINT(bugprone-sizeof-expression)
        describe(finding, entry->key);
    }
    if (ck_log_is_due(entry->count)) {
        log_count(entry);
    }
}

bool ck_is_proven(ck_finding finding) {
    finding.certain = true;
    return ck_index_find(&by_key, key_of(finding)) != NULL;
}

void ck_findings_finish(void) {
    for (int i = 0; i < all.count; i++) {
        log_count(all.items[i]);
    }
}

#include "checker/analyses/findings.h"

#include "checker/analyses/buffers.h"
#include "checker/analyses/mappings.h"
#include "checker/engine/index.h"
#include "offload/random.h"

#include <string.h>

typedef struct {
    uint64_t key;
    uint64_t count;
} tally;

static ck_findings_reader reader;
static ck_index tallies;
static ck_index raced_sites;

void ck_findings_go_to(ck_findings_reader chosen) {
    reader = chosen;
}

static uint64_t key_of(const ck_finding *finding) {
    const uint64_t sites =
        sd_random_bits(sd_random_bits(0, finding->later.site), finding->earlier.site);
    return sd_random_bits(ck_key_of_text(sites, finding->kind),
                          finding->certain + 2 * finding->unless);
}

// Two operations may meet in several operands, and by reading as well as by writing.
static bool is_counted(uint64_t key, const ck_finding *finding) {
    static uint64_t operation;
    static ck_index pairs;
    if (finding->later.operation != operation || operation == 0) {
        operation = finding->later.operation;
        ck_index_clear(&pairs);
    }
    const uint64_t pair = sd_random_bits(key, finding->earlier.operation);
    const bool counted = ck_index_find(&pairs, pair) != NULL;
    ck_index_get(&pairs, pair, sizeof pair);
    return counted;
}

const ck_allocation *ck_buffer_of_finding(ck_finding *finding) {
    const ck_buffer *buffer = ck_buffer_at(finding->bytes.start);
    if (buffer != NULL) {
        return &buffer->allocation;
    }
    const int64_t plane = ck_greatest(finding->bytes.start, 0) & (CK_MIRROR | CK_PRESENCE);
    const ck_range host = ck_range_shifted(finding->bytes, -plane);
    const ck_mapped_array *array = ck_mapped_on_host((ck_range){host.start, host.start + 1});
    if (array == NULL || ck_pairing_of(array) != 0) {
        return NULL;
    }
    finding->bytes = ck_range_shifted(ck_range_within(host, array->host), ck_mapped_offset(array));
    return &array->allocation;
}

void ck_report_in(ck_finding finding, const ck_allocation *buffer) {
    const uint64_t key = key_of(&finding);
    if (is_counted(key, &finding)) {
        return;
    }
    tally *entry = ck_index_get(&tallies, key, sizeof *entry);
    if (entry->count++ == 0) {
        reader.describe(key, &finding, buffer);
    }
    reader.count(key, entry->count, false);
}

void ck_report(ck_finding finding) {
    if (finding.certain && strcmp(finding.kind, "nowait-unfinished") == 0) {
        ck_index_get(&raced_sites, finding.later.site, sizeof(uint64_t));
        ck_index_get(&raced_sites, finding.earlier.site, sizeof(uint64_t));
    }
    const ck_allocation *buffer = ck_buffer_of_finding(&finding);
    ck_report_in(finding, buffer);
}

bool ck_has_raced_with_construct(int site) {
    return ck_index_find(&raced_sites, site) != NULL;
}

static void tell_count(void *record, void *unused) {
    (void)unused;
    const tally *entry = record;
    reader.count(entry->key, entry->count, true);
}

void ck_findings_finish(void) {
    ck_index_each(&tallies, tell_count, NULL);
}

const char *ck_verb_of(ck_mode mode) {
    if (mode == CK_MAY_USE) {
        return "uses";
    }
    return mode == CK_READ ? "reads" : "writes";
}

ck_party ck_party_of(const ck_access *access) {
    ck_party party = {access->site, ck_verb_of(access->mode), access->operand, access->operation};
    if (access->flags & (CK_FREES | CK_ALLOCATES)) {
        party.verb = access->flags & CK_FREES ? "frees" : "allocates";
    }
    return party;
}

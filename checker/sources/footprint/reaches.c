#include "checker/sources/footprint/reaches.h"

#include "checker/cells/layout.h"
#include "checker/engine/index.h"
#include "checker/ledger/ledger.h"
#include "checker/sources/footprint/functions.h"
#include "offload/random.h"

#include <string.h>

typedef struct {
    uint64_t key;
    int site;
    ck_reach_of_instruction reach;
} record;

static ck_index records;
static int count;

void ck_reaches_add(const ck_access *launch, ck_reach_of_instruction reach) {
    const uint64_t key = sd_random_bits(sd_random_bits(launch->key, launch->site), reach.pc);
    record *own = ck_index_find(&records, key);
    if (own == NULL) {
        if (count++ == CK_MOST_INSTRUCTIONS) {
            ck_index_clear(&records);
            count = 1;
        }
        own = ck_index_get(&records, key, sizeof *own);
        *own = (record){key, launch->site, reach};
    }
    own->reach.range.start = ck_least(own->reach.range.start, reach.range.start);
    own->reach.range.end = ck_greatest(own->reach.range.end, reach.range.end);
}

typedef enum {
    ELSEWHERE,
    IN_BUFFER, // a launch that was not looked into may have gone on from there
    MEETS_BYTES,
    HAS_FIRST_BYTE,
} closeness;

typedef struct {
    int site;
    unsigned mode;
    ck_range bytes;
    ck_range buffer;
    closeness closest;
    ck_reach_of_instruction best;
    bool has_rival;
} search;

static closeness closeness_of(ck_range range, const search *sought) {
    if (ck_range_has(range, sought->bytes.start)) {
        return HAS_FIRST_BYTE;
    }
    if (ck_range_size(ck_range_within(range, sought->bytes)) > 0) {
        return MEETS_BYTES;
    }
    return ck_range_size(ck_range_within(range, sought->buffer)) > 0 ? IN_BUFFER : ELSEWHERE;
}

// A function that is called for several buffers reaches over those between them too.
static bool is_better(ck_reach_of_instruction reach, const search *sought) {
    const bool stays = ck_range_has(sought->buffer, reach.range.start);
    const bool best_stays = ck_range_has(sought->buffer, sought->best.range.start);
    return stays != best_stays ? stays : reach.pc < sought->best.pc;
}

static void consider(void *entry, void *argument) {
    const record *own = entry;
    search *sought = argument;
    if (own->site != sought->site || (own->reach.mode & sought->mode) == 0) {
        return;
    }
    const closeness close = closeness_of(own->reach.range, sought);
    if (close > sought->closest) {
        sought->closest = close;
        sought->best = own->reach;
        sought->has_rival = false;
    } else if (close == sought->closest) {
        sought->has_rival |= own->reach.pc != sought->best.pc;
        sought->best = is_better(own->reach, sought) ? own->reach : sought->best;
    }
}

static unsigned mode_for(const char *verb) {
    if (strcmp(verb, "reads") == 0) {
        return CK_LOADS;
    }
    return strcmp(verb, "uses") == 0 ? CK_LOADS | CK_STORES : CK_STORES;
}

int ck_reaches_site_of(ck_party party, ck_range bytes, ck_range buffer) {
    search sought = {party.site, party.verb != NULL ? mode_for(party.verb) : 0, bytes, buffer};
    ck_index_each(&records, consider, &sought);
    const bool is_known =
        sought.closest > IN_BUFFER || (sought.closest == IN_BUFFER && !sought.has_rival);
    return is_known ? ck_site_at_instruction(party.site, sought.best.pc) : party.site;
}

#include "checker/process/totals.h"

#include "checker/engine/index.h"
#include "checker/ledger/ledger.h"
#include "checker/process/log.h"

#include <inttypes.h>

typedef struct {
    uint64_t key;
    const char *record;
    const char *name;
    uint64_t count;
} tally;

static const char *const names[CK_TOTALS] = {
    [CK_LAUNCHES_SEEN] = "launches",

    [CK_LIBRARY_CALLS] = "library_calls",
    [CK_COPIES] = "copies",
    [CK_REGIONS] = "regions",
    [CK_MAPS] = "maps",
    [CK_MESSAGES] = "messages",
    [CK_CONTEXTS] = "contexts",
};

static ck_index tallies;

static void log_tally(void *record, void *unused) {
    (void)unused;
    const tally *entry = record;
    ck_log("%s\t%s\t%" PRIu64, entry->record, entry->name, entry->count);
}

static void add_one(uint64_t key, const char *record, const char *name) {
    tally *entry = ck_index_get(&tallies, key, sizeof *entry);
    *entry = (tally){key, record, name, entry->count + 1};
    if (ck_log_is_due(entry->count)) {
        log_tally(entry, NULL);
    }
}

void ck_count(ck_total total) {
    add_one(total, "total", names[total]);
}

void ck_count_unmodelled(const char *name) {
    add_one(ck_key_of_text(0, name), "unmodelled", name);
}

static void log_row(ck_row row, uint64_t count) {
    const ck_row_text *text = ck_ledger_text(row);
    ck_log("ledger\t%s\t%d\t%" PRIu64 "\t%s", text->name, text->fails_run, count, text->words);
}

static void log_row_if_due(ck_row row, uint64_t count) {
    if (ck_log_is_due(count)) {
        log_row(row, count);
    }
}

void ck_totals_start(void) {
    ck_ledger_report_to(log_row_if_due);
}

void ck_totals_finish(void) {
    ck_index_each(&tallies, log_tally, NULL);
    for (ck_row row = 0; row < CK_ROWS; row++) {
        if (!ck_log_is_due(ck_ledger_count(row))) {
            log_row(row, ck_ledger_count(row));
        }
    }
}

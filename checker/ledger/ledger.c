#include "checker/ledger/ledger.h"

#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static const ck_row_text texts[CK_ROWS] = {
#define TUNABLE(...)
#define NOTE(name, value, reason, words) {#name, false, words},
#define LIMIT(name, value, reason, words) {#name, true, words},
#include "checker/ledger/table.h"
};

static _Atomic uint64_t counts[CK_ROWS];
static void (*report)(ck_row row, uint64_t count);

void ck_give_up(ck_row row) {
    const uint64_t count = ++counts[row];
    if (report != NULL) {
        report(row, count);
    }
}

uint64_t ck_ledger_count(ck_row row) {
    return counts[row];
}

const ck_row_text *ck_ledger_text(ck_row row) {
    return &texts[row];
}

void ck_ledger_report_to(void (*listener)(ck_row row, uint64_t count)) {
    report = listener;
}

void ck_ledger_start_anew(void) {
    for (int row = 0; row < CK_ROWS; row++) {
        counts[row] = 0;
    }
}

void ck_assertion_failed(const char *condition, const char *function) {
    if (counts[CK_ROW_INVARIANT] == 0) {
        dprintf(STDERR_FILENO, "shakedown check: in %s, this is false: %s\n", function, condition);
    }
    if (report == NULL) {
        abort();
    }
    ck_give_up(CK_ROW_INVARIANT);
}

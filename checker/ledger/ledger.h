// The one way to give up on a part of a run. The report and the exit status come from it.
#ifndef CK_LEDGER_LEDGER_H
#define CK_LEDGER_LEDGER_H

#include <stdbool.h>
#include <stdint.h>

enum {
#define TUNABLE(name, value, ...) CK_##name = (value),
#define NOTE TUNABLE
#define LIMIT TUNABLE
#include "checker/ledger/table.h"
#undef TUNABLE
};

// A tunable has no row here, as nothing gives up on it.
typedef enum {
#define TUNABLE(...)
#undef NOTE
#undef LIMIT
#define NOTE(name, ...) CK_ROW_##name,
#define LIMIT NOTE
#include "checker/ledger/table.h"
#undef TUNABLE
#undef NOTE
#undef LIMIT
    CK_ROWS
} ck_row;

typedef struct {
    const char *name;
    bool fails_run; // with status 3
    const char *words;
} ck_row_text;

// It takes no lock and allocates nothing, so a signal handler may call it.
void ck_give_up(ck_row row);

uint64_t ck_ledger_count(ck_row row);
const ck_row_text *ck_ledger_text(ck_row row);

// `listener` hears of each call of ck_give_up, and must be as safe.
void ck_ledger_report_to(void (*listener)(ck_row row, uint64_t count));

// In the child of a fork.
void ck_ledger_start_anew(void);

// A broken invariant must not end a user's correct program, so it only spoils the verdict. The
// checker's own tests, which have no listener, are stopped by it.
#define CK_ASSERT(condition) ((condition) ? (void)0 : ck_assertion_failed(#condition, __func__))
void ck_assertion_failed(const char *condition, const char *function);

#endif

// How much was checked, and how much could not be.
#ifndef CK_PROCESS_TOTALS_H
#define CK_PROCESS_TOTALS_H

typedef enum {
    CK_LAUNCHES_SEEN,
    CK_LIBRARY_CALLS,
    CK_COPIES,
    CK_REGIONS,
    CK_MAPS,
    CK_MESSAGES,
    CK_CONTEXTS, // of CUDA
    CK_TOTALS,
} ck_total;

void ck_count(ck_total total);

// A call of a routine that has no row. `name` must last.
void ck_count_unmodelled(const char *name);

// From now on, the log has the ledger too.
void ck_totals_start(void);
void ck_totals_finish(void);

#endif

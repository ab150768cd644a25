// What the checker has found. `shakedown check` puts it into words.
#ifndef CK_CORE_FINDINGS_H
#define CK_CORE_FINDINGS_H

#include "checker/order/span.h"

typedef struct {
    const char *kind; // a string literal, which cli/shakedown/check/wording.py knows
    bool certain;
    int site;         // of the later operation
    const char *does; // what that one does to the memory
    int earlier_site; // or 0
    const char *did;  // what that one did
    int64_t address;  // in the buffer concerned, or 0
    int64_t status;   // of a call that failed
} ck_finding;

// A repeat is only counted.
void ck_report(ck_finding finding);

// Whether the same finding has been reported as certain.
bool ck_is_proven(ck_finding finding);

// Writes the final counts.
void ck_findings_finish(void);

#endif

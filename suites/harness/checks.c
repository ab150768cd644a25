#include "suites/harness/case.h"
#include "suites/harness/outcome.h"
#include "suites/harness/verdicts.h"

#include <stdio.h>

void case_tally_add(case_tally *tally, double actual, double expected) {
    const bool agrees = fabs(actual - expected) <= tally->allowed;
    if (!agrees && tally->differing++ == 0) {
        tally->first = tally->count;
        tally->first_actual = actual;
        tally->first_expected = expected;
    }
    tally->count++;
}

void case_tally_judge(const case_tally *tally) {
    if (tally->count == 0) {
        case_unmet("the comparison to cover at least one element");
    }
    case_doing(tally->what);
    if (tally->differing > 0) {
        printf("%s\n  %ld of %ld differ by more than %g; the first is at index %ld\n", tally->what,
               tally->differing, tally->count, tally->allowed, tally->first);
        printf("  expected %.17g, actual %.17g\n", tally->first_expected, tally->first_actual);
        case_fail(VERDICT_WRONG_RESULT);
    }
}

void case_unmet(const char *what) {
    printf("Expected %s\n", what);
    case_fail(VERDICT_WRONG_RESULT);
}

void case_check_status(int status, const char *what) {
    if (status != 0) {
        printf("%s\n  returned status %d\n", what, status);
        case_fail(VERDICT_WRONG_RESULT);
    }
}

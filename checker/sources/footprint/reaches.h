// Remembers the ends of what each instruction has touched, in the launches that were looked into.
// That gives a finding about a kernel its line inside it.
#ifndef CK_SOURCES_FOOTPRINT_REACHES_H
#define CK_SOURCES_FOOTPRINT_REACHES_H

#include "checker/analyses/findings.h"
#include "checker/engine/memory.h"

typedef struct {
    int64_t pc;
    unsigned mode; // as in checker/cells/layout.h
    ck_range range;
} ck_reach_of_instruction;

void ck_reaches_add(const ck_access *launch, ck_reach_of_instruction reach);

// The party's site with the instruction added that touched `bytes`, if there is one. `buffer` has
// them, or is next to them.
int ck_reaches_site_of(ck_party party, ck_range bytes, ck_range buffer);

#endif

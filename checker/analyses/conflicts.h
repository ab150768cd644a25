// Passes an access to the engine, and its conflicts on to be judged as races.
//
// A launch's reach is no claim that it touched anything. If it was observed, its footprint speaks
// for it, and otherwise those of its line's other launches do.
#ifndef CK_ANALYSES_CONFLICTS_H
#define CK_ANALYSES_CONFLICTS_H

#include "checker/engine/access.h"

void ck_conflicts_judge(const ck_access *access);

// Whether unordered work has ever come to memory that a launch from this line could reach.
bool ck_is_contended(int site);

#endif

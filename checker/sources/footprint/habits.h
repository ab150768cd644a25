// Spares most launches of a large blocking region the cost of being observed.
//
// Such a region can race only with work that is pending when it starts. So a launch goes unobserved
// if there is none in the buffers that it names, nor in any that its kernel has been seen to reach
// by other ways.
#ifndef CK_SOURCES_FOOTPRINT_HABITS_H
#define CK_SOURCES_FOOTPRINT_HABITS_H

#include "checker/sources/driver/arguments.h"

// Takes in a part of a footprint. `site` is that of the kernel's launch, and `reach` is what
// its arguments point into.
void ck_habit_learn(int site, ck_bytes bytes, ck_reach reach);

// Decides on a launch. If it is spared, the analyses are told what it may have written.
bool ck_habit_spares(int site, const ck_range *named, int named_count);

#endif

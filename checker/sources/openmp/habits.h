// Spares most launches of a region the cost of being observed, once it has shown what it does.
//
// A launch goes unobserved only if nothing that it could race with is pending in the buffers that
// it names, nor in any that its kernel has been seen to reach by other ways. A large blocking
// region is then over before anything else starts. Any other must have touched the same bytes each
// time, and is taken to touch them again, which can give no more than a possible finding.
#ifndef CK_SOURCES_OPENMP_HABITS_H
#define CK_SOURCES_OPENMP_HABITS_H

#include "checker/engine/access.h"

typedef struct {
    const ck_range *items;
    int count;
} ck_named;

// Decides on a launch. If it is spared, the analyses are told what it may have done.
bool ck_habit_spares(ck_access kernel, ck_named named);

// Takes in a part of a footprint, and then its end. `passed` is what its arguments point into.
void ck_habit_learn(const ck_access *part, ck_named passed);
void ck_habit_complete(const ck_access *kernel);

// Whether a launch on the host device is worth observing, where that has become costly.
bool ck_habit_is_due(ck_access kernel, ck_named named);

#endif

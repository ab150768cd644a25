// Describes a launch for the policy, and then tells the analyses what it could reach.
#ifndef CK_SOURCES_LAUNCH_H
#define CK_SOURCES_LAUNCH_H

#include "checker/policy/policy.h"
#include "checker/process/queue.h"

// Any word of its parameters. One that points into a block adds to its reach.
void ck_launch_add_argument(ck_launch *launch, int64_t word);

// Memory that it is known to get, with all that the pointers in that memory lead to.
void ck_launch_add_reach(ck_launch *launch, ck_range range);

typedef enum {
    CK_WAS_OBSERVED,    // and its footprint has just been added, as CK_FOOTPRINT events
    CK_WAS_SAMPLED_OUT, // by the policy
    CK_WAS_UNSEEN,      // for any other reason, for which the caller gives up in the ledger
} ck_sight;

// Once for each launch. Without a place, the events go out now.
void ck_launch_emit(const ck_launch *launch, ck_sight sight, ck_place *place);

void ck_launch_free(ck_launch *launch);

#endif

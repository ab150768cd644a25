// Says where to look closely. It is the only way from the analyses back to the sources.
//
// Order is known exactly and costs little, and bytes cost much. So work is observed when it is at
// risk, however often that is, or when it is new. With --thorough, all work is new.
#ifndef CK_POLICY_POLICY_H
#define CK_POLICY_POLICY_H

#include "checker/engine/access.h"
#include "checker/engine/memory.h"

typedef CK_LIST(ck_range) ck_reach;

// A kernel, a region or a graph's node that is about to run.
typedef struct {
    ck_access access; // with no bytes. The policy sets its key.
    uint64_t shape;   // any hash of its grid
    CK_LIST(int64_t) arguments;
    ck_reach reach; // the memory that it can get to. The policy adds what its line has touched.
} ck_launch;

// Whether to observe the launch. Its timeline must have acquired all that it follows. This may wait
// for earlier footprints, and then lets go of the lock.
bool ck_policy_observes(ck_launch *launch);

// The two halves of that, for other close looks, such as a check of data or a request's buffer.
// The first counts a visit of the line, which would cost as much as reading `bytes`.
bool ck_policy_is_new(int site, int64_t bytes);
bool ck_policy_is_at_risk(ck_timeline timeline, ck_range range, bool writes);

// `wait` lets the footprints of the kernels that are still running arrive. It must be bounded.
void ck_policy_wait_with(void (*wait)(void));

#endif

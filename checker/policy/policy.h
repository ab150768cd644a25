// Says where to look closely. It is the only way from the analyses back to the sources.
//
// Order is known exactly and costs little, and bytes cost much. So work is observed when it is at
// risk, however often that is, or when it is new. With --thorough, all work is new.
#ifndef CK_POLICY_POLICY_H
#define CK_POLICY_POLICY_H

#include "checker/policy/risk.h"

typedef CK_LIST(ck_range) ck_reach;

// A kernel, a region or a graph's node that is about to run.
typedef struct {
    ck_access access; // with no bytes. The policy sets its key.
    uint64_t shape;   // any hash of its grid
    uint64_t buffers; // a hash of those that it is given
    CK_LIST(int64_t) arguments;
    ck_reach reach; // the memory that it is given
    ck_reach
        indirect; // what pointers in memory lead to. The policy adds what its line has touched.
    bool is_new;  // as the policy finds. Only then can the inside of its kernel show something new.
} ck_launch;

// Whether to observe the launch. Its timeline must have acquired all that it follows. This may wait
// for earlier footprints, and then lets go of the lock.
bool ck_policy_observes(ck_launch *launch);

// The half of that which counts visits, for other close looks such as a check of data. `line` is a
// site or any other key, and a look costs as much as reading `bytes`.
bool ck_policy_is_new(uint64_t line, int64_t bytes);

// How many accesses of a line to stop one by one, where good and bad bytes share a page.
int ck_policy_steps(int site);

// About how many accesses the warps made in the last observed launch with that key, or else -1.
void ck_policy_see_accesses(uint64_t key, int64_t accesses);
int64_t ck_policy_accesses_of(uint64_t key);

// Waits for the footprints behind which events are held. It lets go of the lock.
void ck_policy_catch_up(void);

// `wait` lets the footprints of the kernels that are still running arrive: until that key's
// accesses are known, or all of them for 0. It must be bounded.
void ck_policy_wait_with(void (*wait)(uint64_t key));

#endif

#include "checker/sources/tasks/locks.h"

#include "checker/ledger/ledger.h"
#include "checker/policy/joins.h"
#include "checker/process/lock.h"
#include "checker/process/queue.h"

#include <errno.h>
#include <stdatomic.h>

// What this thread need not do again.
typedef struct {
    int slot;
    uint32_t acquired;     // the slot's version
    uint64_t task_changes; // when it acquired
    uint64_t released;     // what news() gave
} memory;

static bool is_active;
static _Atomic uint32_t versions[CK_LOCK_SLOTS]; // each rises when its mark may have grown
static _Thread_local memory memories[CK_REMEMBERED_LOCKS];
static _Thread_local uint64_t own_changes; // of ck_task_changes(), which are no news
static _Thread_local uint64_t gains;

void ck_locks_start_anew(bool is_checked) {
    is_active = is_checked;
}

bool ck_is_in_program(void) {
    return is_active && ck_may_lock() && !ck_is_ignoring() && ck_operation_now() == NULL;
}

ck_timeline ck_lasting_mark(uint64_t key) {
    return ck_mark_at(CK_LOCK_MARKS, (int64_t)(CK_LOCK_SLOTS + key % CK_LOCK_SLOTS));
}

static uint64_t other_changes(void) {
    return ck_task_changes() - own_changes;
}

// It rises whenever this thread may have more to tell. It stays 0 on one that has no task.
static uint64_t news(void) {
    return other_changes() + gains;
}

static ck_timeline own_timeline(void) {
    own_changes++;
    return ck_task_now().timeline;
}

static memory *memory_of(int slot) {
    memory *own = &memories[slot % CK_REMEMBERED_LOCKS];
    if (own->slot != slot) {
        *own = (memory){slot};
    }
    return own;
}

static int slot_of(int64_t address) {
    return (int)((uint64_t)address / 4 % CK_LOCK_SLOTS);
}

// Before the first watched call, there is nothing to order.
static bool is_needed(void) {
    return ck_watchdog_is_running() && news() != 0 && ck_is_in_program();
}

static bool take_lock(void) {
    const bool has_it = ck_lock_within(CK_LONGEST_LOCK_SECONDS);
    if (!has_it) {
        ck_give_up(CK_ROW_LONGEST_LOCK_SECONDS);
    }
    return has_it;
}

void ck_release_at(int64_t address) {
    if (!is_needed()) {
        return;
    }
    const int slot = slot_of(address);
    memory *own = memory_of(slot);
    const int error = errno;
    if (own->released != news() && take_lock()) {
        own->released = news();
        if (ck_policy_join_may_add(own_timeline(), ck_mark_at(CK_LOCK_MARKS, slot))) {
            own->acquired += own->acquired == versions[slot];
            versions[slot]++;
        }
        ck_unlock();
    }
    errno = error;
}

// While events are held back, every join seems to add something. Threads that hand a lock to and
// fro would then fill the queue, so from some length on they pass on only their own news.
static void note_gain(void) {
    if (ck_queue_length() < CK_LONGEST_QUEUE) {
        gains++;
    } else {
        ck_emit_about(CK_DOUBT, own_timeline());
        ck_give_up(CK_ROW_LONGEST_QUEUE);
    }
}

void ck_acquire_at(int64_t address) {
    const int slot = slot_of(address);
    if (versions[slot] == 0 || !is_needed()) {
        return;
    }
    memory *own = memory_of(slot);
    const bool is_known = own->acquired == versions[slot] && own->task_changes == other_changes();
    const int error = errno;
    if (!is_known && take_lock()) {
        own->acquired = versions[slot];
        own->task_changes = other_changes();
        if (ck_policy_join_may_add(ck_mark_at(CK_LOCK_MARKS, slot), own_timeline())) {
            note_gain();
        }
        ck_unlock();
    }
    errno = error;
}

void ck_release_to_all(void) {
    const int error = errno;
    if (is_needed() && take_lock()) {
        ck_tell_all(own_timeline());
        ck_unlock();
    }
    errno = error;
}

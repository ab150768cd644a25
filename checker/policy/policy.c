#include "checker/policy/policy.h"

#include "checker/analyses/conflicts.h"
#include "checker/analyses/history.h"
#include "checker/analyses/mappings.h"
#include "checker/analyses/samples.h"
#include "checker/analyses/shadow.h"
#include "checker/engine/index.h"
#include "checker/ledger/ledger.h"
#include "checker/process/queue.h"
#include "checker/process/settings.h"
#include "checker/process/sites.h"
#include "offload/random.h"

#include <limits.h>

typedef struct {
    int64_t value;
    bool varies;
} argument;

typedef struct {
    uint64_t key;
    int64_t visits;
    int64_t next_look;
    int64_t work;     // of its looks, in bytes
    int64_t accesses; // of its last observed launch
    bool is_measured;
    uint64_t writers; // of its buffers, as of the last launch
    CK_LIST(argument) arguments;
} line;

static ck_index lines;
static int line_count;
static void (*waiter)(uint64_t key);

void ck_policy_wait_with(void (*wait)(uint64_t key)) {
    waiter = wait;
}

static void wait_for_footprints(uint64_t key) {
    if (ck_queue_is_held_up() && waiter != NULL) {
        waiter(key);
    }
}

void ck_policy_catch_up(void) {
    wait_for_footprints(0);
}

static void free_line(void *record, void *unused) {
    (void)unused;
    free(((line *)record)->arguments.items);
}

static line *line_of(uint64_t key) {
    line *own = ck_index_find(&lines, key);
    if (own != NULL) {
        return own;
    }
    if (line_count++ == CK_MOST_LAUNCH_KEYS) {
        ck_index_each(&lines, free_line, NULL);
        ck_index_clear(&lines);
        line_count = 1;
    }
    return ck_index_get(&lines, key, sizeof *own);
}

void ck_policy_see_accesses(uint64_t key, int64_t accesses) {
    line *own = line_of(key);
    own->accesses = accesses;
    own->is_measured = true;
}

int64_t ck_policy_accesses_of(uint64_t key) {
    const line *own = ck_index_find(&lines, key);
    return own != NULL && own->is_measured ? own->accesses : -1;
}

static bool is_due(line *own, int64_t bytes) {
    own->visits++;
    if (own->work <= CK_FREE_BYTES) {
        own->work += ck_least(ck_greatest(bytes, CK_LEAST_BYTES_OF_A_LOOK), INT_MAX);
    }
    const bool is_early = own->visits <= CK_FIRST_LOOKS || own->work <= CK_FREE_BYTES;
    if (!is_early && own->visits < own->next_look) {
        return ck_options.thorough;
    }
    own->next_look = own->visits * CK_RARITY;
    return true;
}

bool ck_policy_is_new(uint64_t key, int64_t bytes) {
    return is_due(line_of(key), bytes);
}

int ck_policy_steps(int site) {
    if (ck_options.thorough) {
        return INT_MAX;
    }
    const bool is_new = ck_policy_is_new(sd_random_bits(1, site), CK_FREE_BYTES / CK_FIRST_VISITS);
    return is_new ? CK_STEPS_WHEN_NEW : CK_STEPS;
}

// An argument that changes for the first time may change the footprint. One that has changed
// before, as a step's number does, has shown whether it does.
static bool has_new_argument(line *own, const ck_launch *launch) {
    bool found = false;
    for (int i = 0; i < launch->arguments.count; i++) {
        if (i == own->arguments.count) {
            CK_APPEND(own->arguments, (argument){launch->arguments.items[i]});
        }
        argument *known = &own->arguments.items[i];
        const bool changes = known->value != launch->arguments.items[i];
        found |= changes && !known->varies;
        known->varies |= changes;
    }
    return found;
}

// Who called the line's function makes no difference to what it does.
static uint64_t key_of(const ck_launch *launch) {
    const uint64_t line_and_shape =
        sd_random_bits(launch->shape, ck_site_line(launch->access.site));
    return sd_random_bits(line_and_shape, launch->buffers);
}

static int64_t size_of(ck_reach reach) {
    int64_t bytes = 0;
    for (int i = 0; i < reach.count; i++) {
        bytes += ck_range_size(reach.items[i]);
    }
    return bytes;
}

// What differs from a staging buffer may stay so for good, and is no fault.
// A pool hands out an unset block for each result, so there the looks at new launches must do.
static bool has_fault(ck_range range, int flags, const ck_mapped_array *array) {
    if (flags & CK_IN_POOL) {
        return false;
    }
    const bool may_be_staged = ck_pairing_of(array) == CK_PAIRED_BY_COPY;
    return ck_shadow_first(range, may_be_staged ? ck_is_unset : ck_is_fault_to_read).range.end != 0;
}

static bool is_buffer_at_risk(const ck_buffer *buffer, ck_timeline timeline) {
    const ck_allocation *allocation = &buffer->allocation;
    const int64_t to_home =
        allocation->alias_of != 0 ? allocation->alias_of - allocation->range.start : 0;
    const ck_range range = ck_range_shifted(allocation->range, to_home);
    const ck_mapped_array *array = ck_mapped_on_device(range);
    if (array != NULL && array->is_mirrored &&
        ck_policy_has_pending(timeline, ck_range_shifted(array->host, CK_MIRROR), true)) {
        return true;
    }
    return ck_history_is_at_risk(buffer) || ck_policy_has_pending(timeline, range, true) ||
           (has_fault(range, allocation->flags, array) && !buffer->is_exposed &&
            !(allocation->flags & CK_RECYCLED));
}

// Also adds up the lines that have written those buffers.
static bool reaches_risk(ck_reach reach, ck_timeline timeline, uint64_t *writers) {
    bool found = false;
    for (int i = 0; i < reach.count; i++) {
        const ck_buffer *buffer = ck_buffer_at(reach.items[i].start);
        if (buffer != NULL) {
            found = found || is_buffer_at_risk(buffer, timeline);
            *writers |= buffer->writers;
        }
    }
    return found;
}

static void add_touched_buffers(ck_launch *launch) {
    const ck_touched_buffers touched = ck_samples_buffers(launch->access.key);
    for (int i = 0; i < touched.count; i++) {
        const int64_t start = touched.items[i].start;
        CK_APPEND(launch->indirect, ((ck_range){start, start + 1}));
    }
}

// Data from a line that has not written its buffers before may send a kernel another way.
static bool needs_a_look(ck_launch *launch) {
    const ck_timeline timeline = launch->access.timeline;
    uint64_t writers = 0;
    bool is_needed = reaches_risk(launch->reach, timeline, &writers);
    is_needed |= reaches_risk(launch->indirect, timeline, &writers);
    line *own = line_of(launch->access.key);
    launch->is_new = own->writers != 0 && (writers & ~own->writers) != 0;
    own->writers |= writers;
    return is_needed || launch->is_new;
}

// A kernel may go over a few bytes very often. The first looks show that, and what they show must
// not depend on when they arrive.
static int64_t work_of_a_look(const ck_launch *launch) {
    const uint64_t key = launch->access.key;
    const int64_t bytes = size_of(launch->reach);
    if (line_of(key)->visits < CK_FIRST_LOOKS) {
        return bytes;
    }
    if (line_of(key)->visits == CK_FIRST_LOOKS && !ck_options.thorough) {
        wait_for_footprints(key);
    }
    return ck_greatest(bytes, ck_policy_accesses_of(key) * CK_BYTES_OF_AN_ACCESS);
}

bool ck_policy_observes(ck_launch *launch) {
    if (ck_options.order_only) {
        return false;
    }
    launch->access.key = key_of(launch);
    const int64_t work = work_of_a_look(launch);
    line *own = line_of(launch->access.key);
    launch->is_new = is_due(own, work);
    launch->is_new |= has_new_argument(own, launch);
    const bool is_observed =
        launch->is_new || ck_options.transfers || ck_is_contended(launch->access.site);
    if (!is_observed) {
        ck_policy_catch_up();
    }
    add_touched_buffers(launch);
    return is_observed || ck_queue_is_held_up() || needs_a_look(launch);
}

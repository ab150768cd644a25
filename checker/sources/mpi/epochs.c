#include "checker/sources/mpi/epochs.h"

#include "checker/engine/index.h"
#include "checker/engine/ranges.h"

typedef struct {
    ck_range part;
    ck_timeline timeline;
} epoch;

typedef struct {
    uint64_t key;
    ck_ranges epochs;
} holder_record;

static ck_index holders;

ck_timeline ck_epoch_add(int64_t holder, int64_t part) {
    holder_record *record = ck_index_get(&holders, holder, sizeof *record);
    epoch *open = ck_ranges_at(&record->epochs, part);
    if (open == NULL) {
        open = ck_ranges_add(&record->epochs, (ck_range){part, part + 1}, sizeof *open);
        open->timeline = ck_new_numbers(1);
    }
    ck_emit_join(ck_task_now().timeline, open->timeline);
    return open->timeline;
}

void ck_epochs_end(int64_t holder, ck_range parts) {
    holder_record *record = ck_index_find(&holders, holder);
    if (record == NULL) {
        return;
    }
    for (epoch *open = NULL; (open = ck_ranges_first_in(&record->epochs, parts)) != NULL;) {
        ck_emit_join(open->timeline, ck_task_now().timeline);
        ck_emit_about(CK_END, open->timeline);
        ck_ranges_remove(&record->epochs, open);
    }
    if (record->epochs.root == NULL) {
        ck_index_remove(&holders, holder);
    }
}

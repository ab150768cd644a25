// The runtime starts a task only after those that it depends on, and before those that depend on
// it. So when a task starts, an item's marks hold just the tasks that it follows.
#include "checker/sources/tasks/dependences.h"

#include "checker/engine/index.h"
#include "checker/ledger/ledger.h"
#include "checker/policy/joins.h"

enum {
    ITEM_KINDS = CK_DEPEND_ALL,
};

typedef struct {
    uint64_t address;
    ck_timeline marks[ITEM_KINDS]; // 0 until they are needed
    int unfinished[ITEM_KINDS];
} item;

struct ck_siblings {
    ck_index items;
    int item_count;
    int most_items;
    ck_timeline finished;   // all the children
    ck_timeline before_all; // those that name omp_all_memory, or 0
    int unfinished;
    int unfinished_on_all_memory;
    uint64_t last_end;
    bool is_dropped;
};

ck_siblings *ck_siblings_create(void) {
    ck_siblings *siblings = CK_NEW(ck_siblings);
    siblings->finished = ck_new_numbers(1);
    siblings->most_items = CK_LEAST_DEPEND_ITEMS;
    return siblings;
}

static void end_mark(ck_timeline mark) {
    if (mark != 0) {
        ck_emit_about(CK_END, mark);
    }
}

static void join_into(ck_timeline before, ck_timeline *mark) {
    *mark = *mark != 0 ? *mark : ck_new_numbers(1);
    ck_emit_join(before, *mark);
}

static void join_from(ck_timeline mark, ck_timeline after) {
    if (mark != 0) {
        ck_emit_join(mark, after);
    }
}

static void end_marks(void *record, void *unused) {
    (void)unused;
    for (int kind = 0; kind < ITEM_KINDS; kind++) {
        end_mark(((item *)record)->marks[kind]);
    }
}

static void free_if_unused(ck_siblings *siblings) {
    if (siblings->is_dropped && siblings->unfinished == 0) {
        ck_index_each(&siblings->items, end_marks, NULL);
        ck_index_clear(&siblings->items);
        end_mark(siblings->finished);
        end_mark(siblings->before_all);
        free(siblings);
    }
}

void ck_siblings_drop(ck_siblings *siblings) {
    siblings->is_dropped = true;
    free_if_unused(siblings);
}

typedef CK_LIST(uint64_t) address_list;

// The engine empties a mark once it has forgotten the accesses that the mark follows.
static bool is_empty(ck_timeline mark) {
    if (mark == 0) {
        return true;
    }
    const ck_timeline probe = ck_new_numbers(1);
    const bool has_any = ck_policy_join_may_add(mark, probe);
    end_mark(probe);
    return !has_any;
}

static void note_if_spent(void *record, void *spent) {
    const item *own = record;
    for (int kind = 0; kind < ITEM_KINDS; kind++) {
        if (own->unfinished[kind] > 0 || !is_empty(own->marks[kind])) {
            return;
        }
    }
    CK_APPEND(*(address_list *)spent, own->address);
}

// A loop may name ever new items and never wait.
static void remove_spent_items(ck_siblings *siblings) {
    address_list spent = {0};
    ck_index_each(&siblings->items, note_if_spent, &spent);
    for (int i = 0; i < spent.count; i++) {
        end_marks(ck_index_find(&siblings->items, spent.items[i]), NULL);
        ck_index_remove(&siblings->items, spent.items[i]);
    }
    siblings->item_count -= spent.count;
    siblings->most_items = 2 * siblings->item_count + CK_LEAST_DEPEND_ITEMS;
    free(spent.items);
}

static item *item_at(ck_siblings *siblings, int64_t address) {
    item *known = ck_index_find(&siblings->items, address);
    siblings->item_count += known == NULL;
    return known != NULL ? known : ck_index_get(&siblings->items, address, sizeof *known);
}

static void count(ck_siblings *siblings, const ck_dependences *list, int step) {
    siblings->unfinished += step;
    CK_ASSERT(siblings->unfinished >= 0);
    for (const ck_dependence *it = list->items; it < list->items + list->count; it++) {
        if (it->kind == CK_DEPEND_ALL) {
            siblings->unfinished_on_all_memory += step;
        } else {
            item_at(siblings, it->address)->unfinished[it->kind] += step;
        }
    }
}

void ck_siblings_add(ck_siblings *siblings, const ck_dependences *list) {
    count(siblings, list, 1);
    if (siblings->item_count > siblings->most_items) {
        remove_spent_items(siblings);
    }
}

void ck_siblings_remove(ck_siblings *siblings, const ck_dependences *list, bool is_construct) {
    count(siblings, list, -1);
    if (!is_construct) {
        siblings->last_end = ck_new_numbers(1);
    }
    free_if_unused(siblings);
}

static bool follows(ck_depend_kind later, ck_depend_kind earlier) {
    return later == CK_DEPEND_OUT || later != earlier;
}

void ck_siblings_acquire(ck_siblings *siblings, const ck_dependences *list, ck_timeline timeline) {
    if (list->count > 0) {
        join_from(siblings->before_all, timeline);
    }
    for (const ck_dependence *it = list->items; it < list->items + list->count; it++) {
        if (it->kind == CK_DEPEND_ALL) {
            ck_emit_join(siblings->finished, timeline);
            continue;
        }
        const item *known = ck_index_find(&siblings->items, it->address);
        for (int kind = 0; known != NULL && kind < ITEM_KINDS; kind++) {
            if (follows(it->kind, kind)) {
                join_from(known->marks[kind], timeline);
            }
        }
    }
}

void ck_siblings_release(ck_siblings *siblings, const ck_dependences *list, ck_timeline timeline) {
    ck_emit_join(timeline, siblings->finished);
    for (const ck_dependence *it = list->items; it < list->items + list->count; it++) {
        if (it->kind == CK_DEPEND_ALL) {
            join_into(timeline, &siblings->before_all);
        } else {
            join_into(timeline, &item_at(siblings, it->address)->marks[it->kind]);
        }
    }
}

uint64_t ck_siblings_last_end(const ck_siblings *siblings) {
    return siblings->last_end;
}

bool ck_siblings_are_finished(const ck_siblings *siblings) {
    return siblings == NULL || siblings->unfinished == 0;
}

bool ck_siblings_block(const ck_siblings *siblings, const ck_dependences *list) {
    if (ck_siblings_are_finished(siblings)) {
        return false;
    }
    bool blocks = false;
    for (const ck_dependence *it = list->items; it < list->items + list->count; it++) {
        const item *known = ck_index_find(&siblings->items, it->address);
        blocks |= it->kind == CK_DEPEND_ALL || siblings->unfinished_on_all_memory > 0;
        for (int kind = 0; known != NULL && kind < ITEM_KINDS; kind++) {
            blocks |= follows(it->kind, kind) && known->unfinished[kind] > 0;
        }
    }
    return blocks;
}

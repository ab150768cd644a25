#include "checker/sources/mpi/loans.h"

#include "checker/engine/index.h"
#include "offload/random.h"

// Each change of a loan costs a system call, and a program may poll.
enum {
    MOST_GUARDS = 64,
    MOST_CHANGES_FOR_SITE = 8192,
    LONGEST_COPIED_MESSAGE = 64, // no library leaves one as short as this to be fetched
};

typedef struct {
    uint64_t key;
    int changes;
} site_record;

typedef struct {
    ck_loan *loan;
    ck_need between_calls;
    site_record *site;
} guard;

typedef struct {
    ck_loan *loan;
    int64_t part;
} kept_loan;

typedef struct {
    uint64_t key;
    CK_LIST(kept_loan) loans;
} holder_record;

static guard guards[MOST_GUARDS];
static int guard_count;
static int calls_in_progress;
static ck_index holders;

void ck_loans_add(ck_loans *loans, ck_range range, ck_need need, int site) {
    if (range.start < range.end) {
        CK_APPEND(*loans, ((ck_lent){ck_loan_begin(range, need, site), range, need}));
    }
}

void ck_loans_add_uses(ck_loans *loans, const ck_uses *uses, int site) {
    for (int i = 0; i < uses->count; i++) {
        const ck_use *use = &uses->items[i];
        ck_loans_add(loans, ck_bytes_range(use->bytes), use->need, site);
    }
}

void ck_loans_guard(ck_loans *loans, ck_meanwhile meanwhile, int site) {
    static ck_index sites;
    if (loans->count == 0 || meanwhile == CK_MAY_WRITE) {
        return;
    }
    site_record *record = ck_index_get(&sites, site, sizeof *record);
    for (int i = 0; i < loans->count && guard_count < MOST_GUARDS; i++) {
        ck_lent *lent = &loans->items[i];
        if (lent->need == CK_NEEDS_WRITING && record->changes < MOST_CHANGES_FOR_SITE) {
            const bool is_long = lent->range.end - lent->range.start > LONGEST_COPIED_MESSAGE;
            const ck_need need =
                meanwhile == CK_PASSES_ON && is_long ? CK_NEEDS_READING : CK_NEEDS_NOTHING;
            lent->is_guarded = true;
            guards[guard_count++] = (guard){lent->loan, need, record};
            if (calls_in_progress == 0) {
                ck_loan_change(lent->loan, need);
            }
        }
    }
}

static void drop_guard(const ck_lent *lent) {
    for (int i = 0; lent->is_guarded && i < guard_count; i++) {
        if (guards[i].loan == lent->loan) {
            guards[i] = guards[--guard_count];
            return;
        }
    }
}

static void empty(ck_loans *loans) {
    free(loans->items);
    *loans = (ck_loans){0};
}

void ck_loans_end(ck_loans *loans) {
    for (int i = 0; i < loans->count; i++) {
        drop_guard(&loans->items[i]);
        ck_loan_end(loans->items[i].loan);
    }
    empty(loans);
}

// A loop may give up the same buffer again and again, which must take no more memory.
void ck_loans_keep_for_good(ck_loans *loans) {
    static ck_index kept;
    for (int i = 0; i < loans->count; i++) {
        const ck_lent *lent = &loans->items[i];
        const uint64_t key =
            sd_random_bits(sd_random_bits(lent->need, lent->range.start), lent->range.end);
        drop_guard(lent);
        if (ck_index_find(&kept, key) != NULL) {
            ck_loan_end(lent->loan);
        } else {
            ck_index_get(&kept, key, sizeof key);
            ck_loan_change(lent->loan, lent->need);
        }
    }
    empty(loans);
}

void ck_loans_keep_for(ck_loans *loans, int64_t holder, int64_t part) {
    for (int i = 0; i < loans->count; i++) {
        holder_record *record = ck_index_get(&holders, holder, sizeof *record);
        CK_APPEND(record->loans, ((kept_loan){loans->items[i].loan, part}));
    }
    empty(loans);
}

void ck_loans_end_for(int64_t holder, ck_range parts) {
    holder_record *record = ck_index_find(&holders, holder);
    if (record == NULL) {
        return;
    }
    int left = 0;
    for (int i = 0; i < record->loans.count; i++) {
        const kept_loan kept = record->loans.items[i];
        if (parts.start <= kept.part && kept.part < parts.end) {
            ck_loan_end(kept.loan);
        } else {
            record->loans.items[left++] = kept;
        }
    }
    record->loans.count = left;
    if (left == 0) {
        free(record->loans.items);
        ck_index_remove(&holders, holder);
    }
}

static void lend_guarded(void) {
    for (int i = guard_count - 1; i >= 0; i--) {
        ck_loan_change(guards[i].loan, CK_NEEDS_WRITING);
        if (++guards[i].site->changes >= MOST_CHANGES_FOR_SITE) {
            guards[i] = guards[--guard_count];
        }
    }
}

static void take_back_guarded(void) {
    for (int i = 0; i < guard_count; i++) {
        ck_loan_change(guards[i].loan, guards[i].between_calls);
    }
}

bool ck_forward_with_progress(ck_call *call) {
    if (calls_in_progress++ == 0) {
        lend_guarded();
    }
    const bool succeeded = ck_forward(call);
    if (--calls_in_progress == 0) {
        take_back_guarded();
    }
    return succeeded;
}

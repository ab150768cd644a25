#include "checker/sources/mpi/exemptions.h"

#include "checker/engine/index.h"
#include "checker/sources/pages/pages.h"
#include "offload/random.h"

typedef struct {
    ck_exemption *exemption;
    ck_need between_calls;
} guard;

typedef struct {
    ck_exemption *exemption;
    int64_t part;
} kept_exemption;

typedef struct {
    uint64_t key;
    CK_LIST(kept_exemption) exemptions;
} holder_record;

static CK_LIST(guard) guards;
static int calls_in_progress;
static ck_index holders;

void ck_exemptions_add(ck_exemptions *exemptions, ck_range range, ck_need need, int site) {
    if (range.start < range.end) {
        CK_APPEND(*exemptions, ((ck_exempt){ck_exemption_begin(range, need, site), range, need}));
    }
}

void ck_exemptions_add_uses(ck_exemptions *exemptions, const ck_uses *uses, int site) {
    for (int i = 0; i < uses->count; i++) {
        const ck_use *use = &uses->items[i];
        const ck_range range = ck_bytes_range(use->bytes);
        ck_exemption *exemption = use->is_on_host
                                      ? ck_exemption_begin(range, use->need, site)
                                      : ck_exemption_begin_for_transfer(range, use->need);
        CK_APPEND(*exemptions, ((ck_exempt){exemption, range, use->need}));
    }
}

void ck_exemptions_guard(ck_exemptions *exemptions, ck_meanwhile meanwhile) {
    for (int i = 0; i < exemptions->count; i++) {
        ck_exempt *exempt = &exemptions->items[i];
        if (exempt->need != CK_NEEDS_WRITING || exempt->is_guarded ||
            !ck_pages_matter(exempt->range)) {
            continue;
        }
        if (meanwhile == CK_MAY_WRITE) {
            ck_give_up(CK_ROW_UNGUARDED_RECEIVE);
            return;
        }
        const bool is_long = ck_range_size(exempt->range) > CK_LONGEST_COPIED_MESSAGE;
        const ck_need need =
            meanwhile == CK_PASSES_ON && is_long ? CK_NEEDS_READING : CK_NEEDS_NOTHING;
        exempt->is_guarded = true;
        CK_APPEND(guards, ((guard){exempt->exemption, need}));
        if (calls_in_progress == 0) {
            ck_exemption_change(exempt->exemption, need);
        }
    }
}

static void drop_guard(const ck_exempt *exempt) {
    for (int i = 0; exempt->is_guarded && i < guards.count; i++) {
        if (guards.items[i].exemption == exempt->exemption) {
            guards.items[i] = guards.items[--guards.count];
            return;
        }
    }
}

static void empty(ck_exemptions *exemptions) {
    free(exemptions->items);
    *exemptions = (ck_exemptions){0};
}

void ck_exemptions_end(ck_exemptions *exemptions) {
    for (int i = 0; i < exemptions->count; i++) {
        drop_guard(&exemptions->items[i]);
        ck_exemption_end(exemptions->items[i].exemption);
    }
    empty(exemptions);
}

// A loop may give up the same buffer again and again, which must take no more memory.
void ck_exemptions_keep_for_good(ck_exemptions *exemptions) {
    static ck_index kept;
    for (int i = 0; i < exemptions->count; i++) {
        const ck_exempt *exempt = &exemptions->items[i];
        const uint64_t key =
            sd_random_bits(sd_random_bits(exempt->need, exempt->range.start), exempt->range.end);
        drop_guard(exempt);
        if (ck_index_find(&kept, key) != NULL) {
            ck_exemption_end(exempt->exemption);
        } else {
            ck_index_get(&kept, key, sizeof key);
            ck_exemption_change(exempt->exemption, exempt->need);
        }
    }
    empty(exemptions);
}

void ck_exemptions_keep_for(ck_exemptions *exemptions, int64_t holder, int64_t part) {
    for (int i = 0; i < exemptions->count; i++) {
        holder_record *record = ck_index_get(&holders, holder, sizeof *record);
        CK_APPEND(record->exemptions, ((kept_exemption){exemptions->items[i].exemption, part}));
    }
    empty(exemptions);
}

void ck_exemptions_end_for(int64_t holder, ck_range parts) {
    holder_record *record = ck_index_find(&holders, holder);
    if (record == NULL) {
        return;
    }
    int left = 0;
    for (int i = 0; i < record->exemptions.count; i++) {
        const kept_exemption kept = record->exemptions.items[i];
        if (parts.start <= kept.part && kept.part < parts.end) {
            ck_exemption_end(kept.exemption);
        } else {
            record->exemptions.items[left++] = kept;
        }
    }
    record->exemptions.count = left;
    if (left == 0) {
        free(record->exemptions.items);
        ck_index_remove(&holders, holder);
    }
}

bool ck_forward_with_progress(ck_call *call) {
    for (int i = 0; calls_in_progress == 0 && i < guards.count; i++) {
        ck_exemption_change(guards.items[i].exemption, CK_NEEDS_WRITING);
    }
    calls_in_progress++;
    const bool succeeded = ck_forward(call);
    calls_in_progress--;
    for (int i = 0; calls_in_progress == 0 && i < guards.count; i++) {
        ck_exemption_change(guards.items[i].exemption, guards.items[i].between_calls);
    }
    return succeeded;
}

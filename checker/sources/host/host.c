#include "checker/sources/host/host.h"

#include "checker/engine/memory.h"
#include "checker/policy/risk.h"
#include "checker/process/queue.h"
#include "checker/sources/host/comparing.h"
#include "checker/sources/host/copies.h"
#include "checker/sources/host/guards.h"
#include "checker/sources/host/host_reads.h"
#include "checker/sources/host/host_writes.h"
#include "checker/sources/host/storage.h"
#include "checker/sources/host/task_code.h"
#include "checker/sources/host/traffic.h"
#include "checker/sources/operation.h"
#include "checker/sources/pages/extents.h"

struct ck_exemption {
    ck_range range;
    ck_need need;
    int site;
    bool is_transfer;
    ck_exemption *next; // of the same call, or of those that last
    int64_t key;
};

static ck_exemption *lasting;

_Thread_local int ck_runtime_copy_flags;
static _Thread_local ck_exemption *exemptions_of_call;

static bool outlasts_its_call(const ck_access *access) {
    return access->actor != CK_BY_HOST && access->actor != CK_BY_CODE &&
           (access->actor != CK_BY_CONSTRUCT || access->timeline != CK_HOST);
}

void ck_host_access(const ck_access *access) {
    ck_pages_note(ck_bytes_range(access->bytes));
    ck_emit(&(ck_event){CK_ACCESS, .access = *access});
    if (access->mode == CK_READ && (access->flags & CK_DELIBERATE)) {
        ck_reads_see_call(access);
    }
    if (outlasts_its_call(access)) {
        ck_guard(access);
    }
}

// A GPU's memory would be out of the host's reach, so the host device's is not held against it.
void ck_host_code_uses(ck_range range, bool writes, int site) {
    if (ck_storage_around(range.start) != NULL) {
        return;
    }
    const ck_piece piece = {ck_span_of_range(range)};
    ck_task_catch_up();
    ck_transfers_see_use(range, writes);
    ck_host_access(&(ck_access){ck_task_now().timeline, ck_new_numbers(1), site,
                                writes ? CK_WRITE : CK_READ, CK_BY_CODE, writes ? 0 : CK_DELIBERATE,
                                .bytes = {&piece, 1}});
    if (writes) {
        ck_host_surely_writes(range, site);
    }
}

void ck_host_surely_writes(ck_range range, int site) {
    ck_writes_expect(range, site);
    ck_comparing_see_store(range);
}

static void end_lasting(int64_t key, ck_range freed) {
    for (ck_exemption **link = &lasting; *link != NULL;) {
        ck_exemption *own = *link;
        if (own->key == key || (freed.start <= own->range.start && own->range.end <= freed.end)) {
            *link = own->next;
            ck_exemption_end(own);
        } else {
            link = &own->next;
        }
    }
}

static void forget(ck_range range, int kept_site) {
    ck_copies_forget(range);
    ck_task_code_forget(range);
    ck_guards_forget(range);
    ck_transfers_forget(range);
    ck_emit_for_range(CK_HOST_REUSE, range, kept_site);
    end_lasting(0, range);
    ck_extents_end_bans(range);
}

void ck_host_forget(ck_range range) {
    forget(range, 0);
}

// A construct that has yet to run is to meet the free, so that is not forgotten with the rest.
void ck_host_free(ck_range range) {
    const ck_timeline timeline = ck_task_now().timeline;
    const bool is_guarded =
        ck_page_protection(range.start, CK_FOR_PENDING) != CK_OPEN && ck_operation_now() == NULL;
    const bool is_expected =
        is_guarded && !ck_queue_is_held_up() && ck_guards_expect_construct(timeline, range);
    ck_operation operation = {{"free"}, CK_FROM_PROGRAM};
    if (is_expected || (is_guarded && ck_policy_has_pending(timeline, range, true))) {
        ck_access access = ck_access_by(&operation, timeline, CK_WRITE, CK_FREES);
        access.actor = CK_BY_CODE;
        ck_emit_access(access, ck_span_of_range(range));
    }
    forget(range, is_expected ? operation.site : 0);
}

static void see_writing(const ck_exemption *exemption) {
    if (!exemption->is_transfer) {
        ck_writes_expect(exemption->range, exemption->site);
        ck_storage_may_change(exemption->range);
    }
}

void ck_host_expect_write(ck_range range, int site) {
    see_writing(&(ck_exemption){range, .site = site});
}

void ck_host_may_have_written(ck_range range) {
    ck_transfers_see_use(range, true);
    ck_copies_may_change(range);
    ck_storage_may_change(range);
}

void ck_exemption_change(ck_exemption *exemption, ck_need need) {
    const ck_need before = exemption->need;
    if (need == before || ck_range_size(exemption->range) == 0) {
        return;
    }
    exemption->need = need;
    if (need != CK_NEEDS_NOTHING && !exemption->is_transfer) {
        ck_transfers_see_use(exemption->range, need == CK_NEEDS_WRITING);
    }
    if (need != CK_NEEDS_NOTHING) {
        ck_pages_exempt(exemption->range, need == CK_NEEDS_WRITING);
    }
    if (need == CK_NEEDS_WRITING || before == CK_NEEDS_WRITING) {
        see_writing(exemption);
    }
    if (before != CK_NEEDS_NOTHING) {
        ck_pages_end_exemption(exemption->range, before == CK_NEEDS_WRITING);
    }
}

static ck_exemption *begin(ck_exemption terms, ck_need need) {
    ck_exemption *exemption = CK_NEW(ck_exemption);
    *exemption = terms;
    ck_exemption_change(exemption, need);
    return exemption;
}

ck_exemption *ck_exemption_begin(ck_range range, ck_need need, int site) {
    return begin((ck_exemption){range, .site = site}, need);
}

ck_exemption *ck_exemption_begin_for_transfer(ck_range range, ck_need need) {
    return begin((ck_exemption){range, .is_transfer = true}, need);
}

void ck_exemption_end(ck_exemption *exemption) {
    ck_exemption_change(exemption, CK_NEEDS_NOTHING);
    free(exemption);
}

ck_exemption *ck_exemption_of_call(ck_range range, bool writes, bool is_transfer, int site) {
    return begin((ck_exemption){range, .site = site, is_transfer},
                 writes ? CK_NEEDS_WRITING : CK_NEEDS_READING);
}

void ck_call_adopts(ck_exemption *exemption) {
    exemption->next = exemptions_of_call;
    exemptions_of_call = exemption;
}

void ck_exempt_for_call(ck_range range, bool writes, bool is_transfer, int site) {
    ck_call_adopts(ck_exemption_of_call(range, writes, is_transfer, site));
}

// Its pages are noted, so that the memory is seen to be freed.
void ck_exempt_until_freed(int64_t key, ck_range range, ck_need need) {
    end_lasting(key, (ck_range){0});
    if (need != CK_NEEDS_NOTHING && range.start < range.end) {
        ck_pages_note(range);
        ck_exemption *exemption = begin((ck_exemption){range, .key = key}, need);
        exemption->next = lasting;
        lasting = exemption;
    }
}

void ck_host_see_protection(ck_range range) {
    const ck_range pages = ck_pages_around(range);
    ck_extents_ban(pages);
    ck_pages_note(pages);
    ck_copies_forget(pages);
    ck_task_code_forget(pages);
    ck_guards_forget(pages);
    ck_transfers_see_use(pages, true);
    for (ck_watcher watcher = 0; watcher < CK_WATCHERS; watcher++) {
        ck_pages_protect(pages, watcher, CK_OPEN);
    }
}

bool ck_call_has_exemptions(void) {
    return exemptions_of_call != NULL;
}

void ck_call_ends_exemptions(void) {
    while (exemptions_of_call != NULL) {
        ck_exemption *exemption = exemptions_of_call;
        exemptions_of_call = exemption->next;
        ck_exemption_end(exemption);
    }
}

ck_range ck_host_array_at(int64_t address) {
    const ck_extent *extent = ck_extent_at(address);
    if (extent != NULL) {
        return extent->range;
    }
    const ck_array *array = ck_array_in((ck_range){address, address + 1});
    ck_range found = array != NULL ? array->range : (ck_range){address, address};
    while (ck_page_was_protected(found.end)) {
        found.end = ck_pages_from(found.end, 1).end;
    }
    return found;
}

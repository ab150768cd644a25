#include "checker/sources/openmp/routines.h"

#include "checker/ledger/ledger.h"
#include "checker/process/settings.h"
#include "checker/process/totals.h"
#include "checker/sources/blocks.h"
#include "checker/sources/contents/contents.h"
#include "checker/sources/contents/inspection.h"
#include "checker/sources/host/copies.h"
#include "checker/sources/host/host.h"
#include "checker/sources/host/storage.h"
#include "checker/sources/libc/heap.h"
#include "checker/sources/openmp/items.h"
#include "checker/sources/openmp/transfers.h"
#include "checker/sources/openmp/turns.h"
#include "checker/sources/pages/forced_copy.h"
#include "checker/sources/pointers.h"

void ck_routines_see_upload(ck_call *call, ck_span device, int64_t host) {
    static char table[CK_LARGEST_POINTER_TABLE];
    if (device.width <= CK_LARGEST_POINTER_TABLE) {
        ck_pages_read(table, (ck_range){host, host + device.width});
        ck_pointers_see_upload(table, device.width, device.start);
    }
    if (ck_inspects()) {
        const ck_operands upload = {CK_IS_UPLOAD, ck_site_of(&call->operation)};
        ck_inspect_copy(upload, device, ck_span_of(host, device.width));
    }
}

static int device_in(const ck_call *call, int position) {
    const ck_runtime *runtime = call->routine->row;
    return runtime->device(ck_int(call, position));
}

static void allocate(ck_call *call) {
    ck_turn_begin();
    ck_storage_close();
    ck_heap_expect_storage(call->words, 1);
    ck_forward(call);
    ck_heap_expect_storage(NULL, 0);
    const int device = device_in(call, 1);
    const ck_range range = {call->result, call->result + call->words[0]};
    if (call->result != 0 && device >= 0) {
        ck_block_add(
            (ck_block){range, CK_OF_OPENMP, .device = device, .margin = ck_margin_after(range)},
            ck_site_of(&call->operation), CK_WHOLE | CK_UNSET | CK_OPENMPS, NULL);
        ck_storage_mark_unset(range.start);
        ck_contents_prepare(range.start);
    }
    ck_turn_end();
}

static void release(ck_call *call) {
    ck_storage_free(&call->operation, call->words[0], 0, 0);
    ck_forward(call);
}

static void associate(ck_call *call) {
    const int device = device_in(call, 4);
    const int64_t *word = call->words;
    if (ck_forward(call) && device >= 0 && word[2] > 0) {
        const ck_item item = {&call->operation, device, {word[0], word[0] + word[2]}};
        ck_item_associate(item, word[1] + word[3], "");
    }
}

static void disassociate(ck_call *call) {
    const int device = device_in(call, 1);
    if (ck_forward(call) && device >= 0) {
        ck_item_end((ck_item){&call->operation, device, {call->words[0], call->words[0]}});
    }
}

// On a GPU, the driver has told of the device's side already.
static void emit_side(ck_call *call, ck_span span, ck_mode mode, bool on_host) {
    const ck_piece piece = {span};
    ck_access access = ck_access_by(&call->operation, ck_task_now().timeline, mode,
                                    mode == CK_READ && !on_host ? CK_DELIBERATE : 0);
    access.bytes = (ck_bytes){&piece, 1};
    if (span.width > 0 && on_host) {
        ck_host_access(&access);
    } else if (!call->operation.queued_work && ck_block_at(span.start) != NULL) {
        ck_emit_access(access, span);
    }
}

static void copy(ck_call *call) {
    const ck_span target = ck_span_of(call->words[0] + call->words[3], call->words[2]);
    const ck_span source = ck_span_of(call->words[1] + call->words[4], call->words[2]);
    const bool to_host = device_in(call, 5) < 0;
    const bool from_host = device_in(call, 6) < 0;
    const int site = ck_site_of(&call->operation);
    call->operation.is_deliberate = true;
    ck_copies_prepare();
    ck_exempt_for_call(ck_range_of_span(&source), false, true, 0);
    ck_exempt_for_call(ck_range_of_span(&target), true, ck_block_at(target.start) != NULL, site);
    if (!ck_forward(call)) {
        return;
    }
    if (!call->operation.queued_work) {
        ck_count(CK_COPIES);
    }
    emit_side(call, source, CK_READ, from_host);
    emit_side(call, target, CK_WRITE, to_host);
    if (from_host) {
        ck_routines_see_upload(call, target, source.start);
    }
}

// Those that run in a task of the runtime's may write at any time.
static void copy_unseen(ck_call *call) {
    ck_copies_prepare();
    ck_forward(call);
    if (!call->operation.queued_work) {
        ck_emit_escape(call->words[0], false);
        ck_emit_escape(ck_is_named(call, "cpy") ? call->words[1] : call->words[0], false);
        ck_count_unmodelled(call->routine->activity.name);
    }
}

const ck_hook ck_routine_hooks[] = {
    {"omp_target_alloc", allocate},
    {"omp_target_free", release},
    {"omp_target_associate_ptr", associate},
    {"omp_target_disassociate_ptr", disassociate},
    {"omp_target_memcpy", copy},
    {"omp_target_mem@(cpy_*|set*)", copy_unseen},
    {0},
};

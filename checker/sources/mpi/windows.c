#include "checker/sources/mpi/windows.h"

#include "checker/sources/blocks.h"
#include "checker/sources/mpi/epochs.h"
#include "checker/sources/mpi/exemptions.h"
#include "checker/sources/mpi/library.h"

#include <limits.h>

// A window's exemptions are known by a target's rank, or by the negative of its memory's address.
static const ck_range all_ranks = {0, INT_MAX};

static const int64_t attached_buffer = -1; // no handle has this value

static ck_handle handle_of(const ck_call *call, int index) {
    return ck_handle_in(call->words[index]);
}

static ck_exemptions expose(int64_t start, int64_t bytes) {
    ck_exemptions exemptions = {0};
    if (ck_block_at(start) != NULL) {
        ck_emit_escape(start, true);
    }
    ck_exemptions_add(&exemptions, (ck_range){start, start + bytes}, CK_NEEDS_WRITING, 0);
    return exemptions;
}

static void create_window(ck_call *call) {
    ck_exemptions exemptions = expose(call->words[0], call->words[1]);
    if (ck_forward_with_progress(call)) {
        ck_exemptions_keep_for(&exemptions, ck_handle_at(ck_pointer(call, 5), 0), -call->words[0]);
    }
    ck_exemptions_end(&exemptions);
}

static void allocate_window(ck_call *call) {
    if (ck_forward_with_progress(call)) {
        const int64_t start = *(const int64_t *)ck_pointer(call, 4);
        ck_exemptions exemptions = expose(start, call->words[0]);
        ck_exemptions_keep_for(&exemptions, ck_handle_at(ck_pointer(call, 5), 0), -start);
    }
}

static void attach_to_window(ck_call *call) {
    ck_exemptions exemptions = expose(call->words[1], call->words[2]);
    ck_exemptions_keep_for(&exemptions, handle_of(call, 0), -call->words[1]);
    ck_forward_with_progress(call);
}

static void forward_and_end(ck_call *call, int64_t holder, ck_range parts) {
    if (ck_forward_with_progress(call)) {
        ck_epochs_end(holder, parts);
        ck_exemptions_end_for(holder, parts);
    }
}

static void detach_from_window(ck_call *call) {
    forward_and_end(call, handle_of(call, 0), (ck_range){-call->words[1], 1 - call->words[1]});
}

static void free_window(ck_call *call) {
    const void *window = ck_pointer(call, 0);
    forward_and_end(call, window != NULL ? ck_handle_at(window, 0) : 0, CK_EVERYWHERE);
}

static void complete_for_rank(ck_call *call) {
    const int64_t rank = ck_int(call, 0);
    forward_and_end(call, handle_of(call, 1), (ck_range){rank, rank + 1});
}

static void complete_for_all(ck_call *call) {
    forward_and_end(call, handle_of(call, 0), all_ranks);
}

static void fence(ck_call *call) {
    forward_and_end(call, handle_of(call, 1), all_ranks);
}

// A file's handle is a pointer in both libraries.
static void end_split_access(ck_call *call) {
    forward_and_end(call, call->words[0], CK_EVERYWHERE);
}

static void attach_buffer(ck_call *call) {
    const int64_t bytes = ck_is_named(call, "attach_c") ? call->words[1] : ck_int(call, 1);
    ck_exemptions exemptions = expose(call->words[0], bytes);
    ck_exemptions_keep_for(&exemptions, attached_buffer, 0);
    ck_forward_with_progress(call);
}

static void detach_buffer(ck_call *call) {
    forward_and_end(call, attached_buffer, CK_EVERYWHERE);
}

const ck_hook ck_mpi_window_hooks[] = {
    {"Win_create", create_window},
    {"Win_allocate?(_shared)", allocate_window},
    {"Win_attach", attach_to_window},
    {"Win_detach", detach_from_window},
    {"Win_free", free_window},
    {"Win_@(unlock|flush|flush_local)", complete_for_rank},
    {"Win_@(complete|@(unlock|flush|flush_local)_all)", complete_for_all},
    {"Win_fence", fence},
    {"File_*_end", end_split_access},
    {"Buffer_attach", attach_buffer},
    {"Buffer_detach", detach_buffer},
    {0},
};

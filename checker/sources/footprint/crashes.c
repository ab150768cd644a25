#include "checker/sources/footprint/crashes.h"

#include "checker/process/queue.h"
#include "checker/sources/blocks.h"
#include "checker/sources/cuda/calls.h"
#include "checker/sources/cuda/progress.h"
#include "checker/sources/footprint/functions.h"
#include "checker/sources/footprint/recorder.h"
#include "checker/sources/statuses.h"

// The device's own heap is in no block either, but lies among them.
typedef enum {
    INNOCENT,
    AMONG_BLOCKS,
    FAR_OFF,
} guilt;

typedef struct {
    int status;
    ck_site_finder site_in_launch;
    guilt worst;
    ck_fault_inside fault;
} inquiry;

static guilt guilt_of(int64_t address, bool is_malformed, int status) {
    if (is_malformed || status != CK_CUDA_ILLEGAL_ADDRESS) {
        return is_malformed ? FAR_OFF : INNOCENT;
    }
    if (ck_cuda_block_at(address) != NULL) {
        return INNOCENT;
    }
    return ck_range_has(ck_blocks_hull(), address) ? AMONG_BLOCKS : FAR_OFF;
}

static void consider(inquiry *own, ck_first_touch touch, int64_t address, bool is_malformed) {
    const unsigned launch = touch.place >> CK_LAUNCH_SHIFT;
    const unsigned low_pc = touch.pc & ~1U;
    const guilt level = launch != 0 ? guilt_of(address, is_malformed, own->status) : INNOCENT;
    const ck_function *function = level > own->worst ? ck_function_near(low_pc) : NULL;
    const int site = function != NULL ? own->site_in_launch(launch, function->name) : 0;
    if (site == 0) {
        return;
    }
    const int64_t pc = function->start + (unsigned)(low_pc - function->start);
    own->worst = level;
    own->fault = (ck_fault_inside){
        own->status == CK_CUDA_ILLEGAL_ADDRESS ? CK_STRAYS : CK_IS_MISALIGNED, .is_certain = true,
        .address = address,
        .later = {ck_site_at_instruction(site, pc), touch.pc & 1 ? CK_WRITE : CK_READ,
                  (int)(touch.who >> CK_BLOCK_IN_WHO), (int)(touch.who % (1 << CK_BLOCK_IN_WHO))}};
}

static void search(const ck_ring *ring, void *argument) {
    consider(argument, ring->malformed, (int64_t)ring->malformed_address, true);
    for (int slot = 0; slot < 1 << CK_MOST_SLOT_BITS; slot++) {
        const ck_first_touch touch = ring->first_touches[slot];
        consider(argument, touch, (int64_t)(touch.place % (1ULL << CK_LAUNCH_SHIFT)), false);
    }
}

// Returns whether there is only one.
static bool name_running(int status) {
    const ck_sites sites = ck_progress_running();
    const ck_fact_kind what =
        status == CK_CUDA_ILLEGAL_ADDRESS ? CK_KERNEL_CRASHED : CK_KERNEL_STOPPED;
    for (int i = 0; i < sites.count; i++) {
        ck_emit_fact(
            (ck_fact){what, sites.items[i], .doubtful = sites.count > 1, .number = status});
    }
    free(sites.items);
    return sites.count == 1;
}

void ck_crash_report(int status, ck_site_finder site_in_launch) {
    static bool is_reported;
    if (is_reported) {
        return;
    }
    is_reported = true;
    inquiry own = {status, site_in_launch};
    if (status == CK_CUDA_ILLEGAL_ADDRESS || status == CK_CUDA_MISALIGNED_ADDRESS ||
        status == CK_CUDA_INVALID_ADDRESS_SPACE) {
        ck_recorders_each_ring(search, &own);
    }
    if (own.worst != INNOCENT) {
        ck_emit(&(ck_event){CK_FAULT_INSIDE, .inside = own.fault});
    }
    if (own.worst != INNOCENT || name_running(status)) {
        ck_status_see_crash_named();
    }
}

#include "checker/analyses/inside.h"

#include "checker/analyses/buffers.h"
#include "checker/analyses/findings.h"

static const char *const kinds[CK_KERNEL_CAUSES] = {
    [CK_ALL_UPDATE] = "kernel-race:sum",
    [CK_SOME_UPDATE] = "kernel-race:update",
    [CK_ALL_OVERWRITE] = "kernel-race:temporary",
    [CK_SOME_OVERWRITE] = "kernel-race:overwrite",
    [CK_ALL_STORE_THE_SAME] = "kernel-race:same",
    [CK_LANES_DEPEND] = "kernel-race:lanes",
    [CK_WARPS_DEPEND] = "kernel-race",
    [CK_BLOCKS_DEPEND] = "kernel-race:blocks",
    [CK_ONE_IS_ATOMIC] = "kernel-race:mixed",
    [CK_SCOPE_IS_NARROW] = "kernel-race:scope",
    [CK_FENCE_IS_MISSING] = "kernel-race:fence",
    [CK_FLAG_MAY_ORDER] = "kernel-race:flag",
    [CK_READS_UNSET_SHARED] = "unwritten:shared",
    [CK_LEAVES_SHARED] = "out-of-bounds:shared",
    [CK_MEET_APART] = "divergent-barrier",
    [CK_SKIPS_BARRIER] = "divergent-barrier:skipped",
    [CK_STRAYS] = "out-of-bounds:stray",
    [CK_IS_MISALIGNED] = "kernel-crash:misaligned",
    [CK_WIDTHS_DIFFER] = "kernel-race:widths",
};

static ck_party party_of(const ck_fault_inside *fault, ck_party_inside party) {
    const char *verb = party.mode == CK_ATOMIC ? "updates" : ck_verb_of(party.mode);
    return (ck_party){party.site,
                      verb,
                      .operation = fault->operation,
                      .is_thread = true,
                      .block = party.block,
                      .thread = party.thread};
}

static void report_crash(ck_finding finding, int64_t address) {
    const ck_nearest_buffer nearest = ck_buffer_nearest(address);
    if (nearest.is_freed) {
        finding.kind = "out-of-bounds:freed";
        finding.earlier = (ck_party){nearest.freed_by, "frees"};
    }
    finding.number = address;
    ck_report_in(finding, nearest.allocation);
}

void ck_inside_see(const ck_fault_inside *fault) {
    ck_finding finding = {kinds[fault->cause],
                          fault->is_certain,
                          party_of(fault, fault->later),
                          party_of(fault, fault->earlier),
                          {fault->address, fault->address + (fault->address != 0)},
                          fault->number};
    if (fault->cause == CK_MEET_APART || fault->cause == CK_SKIPS_BARRIER) {
        finding.later.verb = "waits at a barrier";
        finding.earlier.verb = fault->cause == CK_MEET_APART ? "waits at a barrier" : "goes on";
    }
    if (fault->cause == CK_READS_UNSET_SHARED && fault->later.mode == CK_READ) {
        finding.unless = CK_UNLESS_VALUE_IS_UNUSED;
    }
    if (fault->cause == CK_STRAYS || fault->cause == CK_IS_MISALIGNED) {
        report_crash(finding, fault->address);
    } else {
        ck_report(finding);
    }
}

#include "checker/sources/footprint/faults.h"

#include "checker/ledger/ledger.h"
#include "checker/sources/blocks.h"

#include <string.h>

void ck_inside_take(ck_inside *inside, ck_record record) {
    ck_kernel_party *parties = inside->parties;
    if (record.fields.kind == CK_RECORD_INSTRUCTION) {
        parties[0] = parties[1];
        parties[1] = (ck_kernel_party){record.instruction.pc, record.instruction.block,
                                       record.instruction.thread, record.instruction.mode};
    } else if (record.fields.kind == CK_RECORD_REACH) {
        const ck_range range = {(int64_t)record.reach.first, (int64_t)record.reach.last + 1};
        CK_APPEND(inside->reaches,
                  ((ck_reach_of_instruction){(int64_t)parties[1].pc, parties[1].mode, range}));
    } else {
        inside->dynamic_shared_bytes = (int64_t)record.fault.dynamic_shared_bytes;
        CK_APPEND(inside->faults,
                  ((ck_kernel_fault){record.fault.what, record.fault.is_shared,
                                     record.fault.address, parties[0], parties[1]}));
    }
}

// GCC's runtime lets each team set the same variables of its own, and copy them.
static bool is_runtimes(ck_kernel_party party) {
    static const char *const prefixes[] = {"gomp_", "GOMP_", "omp_", "__kmpc_", "_ZN4ompx"};
    const ck_function *function = ck_function_at((int64_t)party.pc);
    for (size_t i = 0; function != NULL && i < sizeof prefixes / sizeof *prefixes; i++) {
        if (!function->is_kernel &&
            strncmp(function->name, prefixes[i], strlen(prefixes[i])) == 0) {
            return true;
        }
    }
    return false;
}

// A kernel that another has launched is not.
static bool is_known(ck_kernel_party party) {
    return ck_function_at((int64_t)party.pc) != NULL;
}

static bool is_part_of_an_atomic(ck_kernel_party load, ck_kernel_party other) {
    const ck_function *function = ck_function_at((int64_t)load.pc);
    return load.mode == CK_LOADS && (other.mode & CK_STRONG) && function != NULL &&
           ck_load_starts_a_swap(function->code, (int64_t)load.pc - function->start);
}

// Dynamic shared memory follows the static.
static int64_t bytes_past_end(const ck_inside *inside, ck_kernel_traits code, int64_t last) {
    int64_t end = code.shared_end;
    if (end != 0 && inside->dynamic_shared_bytes > 0) {
        end += -end & (code.shared_alignment - 1);
        end += inside->dynamic_shared_bytes;
    }
    return end != 0 ? last + 1 - end : 0;
}

static bool is_harmless(const ck_inside *inside, ck_kernel_traits code, ck_kernel_fault fault) {
    const bool is_programs = !fault.is_shared && ck_block_at((int64_t)fault.address) != NULL;
    if (!is_programs && (is_runtimes(fault.later) || is_runtimes(fault.earlier))) {
        return true;
    }
    switch (fault.what) {
    case CK_ORDER_NEEDS_FENCE:
        return code.has_fence;
    case CK_SHARED_IS_FAR:
        return !is_known(fault.later) || bytes_past_end(inside, code, (int64_t)fault.address) <= 0;
    case CK_SHARED_IS_UNSET:
        return code.has_unseen_copies || bytes_past_end(inside, code, (int64_t)fault.address) > 0;
    default:
        return is_part_of_an_atomic(fault.later, fault.earlier) ||
               is_part_of_an_atomic(fault.earlier, fault.later);
    }
}

static bool has(ck_kernel_fault fault, ck_word pc) {
    return fault.later.pc == pc || fault.earlier.pc == pc;
}

static bool are_both_stores(ck_kernel_fault fault) {
    return (fault.later.mode & fault.earlier.mode & CK_STORES) != 0;
}

static bool is_in_one_block(ck_kernel_fault fault) {
    return fault.later.block == fault.earlier.block;
}

// All that one instruction races with.
typedef struct {
    bool any;
    bool stores;
    bool earlier_load; // in the code, which makes it a part of an update
    bool other_warps;
    bool other_blocks;
} rivals;

static rivals rivals_of(const ck_inside *inside, ck_word pc) {
    rivals found = {0};
    for (int i = 0; i < inside->faults.count; i++) {
        const ck_kernel_fault fault = inside->faults.items[i];
        if (ck_is_race(fault.what) && has(fault, pc)) {
            const ck_kernel_party other = fault.later.pc == pc ? fault.earlier : fault.later;
            found.any = true;
            found.stores |= are_both_stores(fault);
            found.earlier_load |= !(other.mode & CK_STORES) && other.pc < pc;
            found.other_warps |= fault.later.thread / CK_LANES != fault.earlier.thread / CK_LANES;
            found.other_blocks |= !is_in_one_block(fault);
        }
    }
    return found;
}

static bool touches_one_place(const ck_inside *inside, ck_word pc) {
    for (int i = 0; i < inside->reaches.count; i++) {
        if (inside->reaches.items[i].pc == (int64_t)pc) {
            return ck_range_size(inside->reaches.items[i].range) <= CK_WIDEST_LOAD;
        }
    }
    return false;
}

static ck_kernel_cause cause_of_race(const ck_inside *inside, ck_kernel_fault fault) {
    const int strong = !!(fault.later.mode & CK_STRONG) + !!(fault.earlier.mode & CK_STRONG);
    if (strong > 0) {
        return strong == 2 ? CK_SCOPE_IS_NARROW : CK_ONE_IS_ATOMIC;
    }
    const ck_word store = fault.later.mode & CK_STORES ? fault.later.pc : fault.earlier.pc;
    const rivals of_store = rivals_of(inside, store);
    if (of_store.stores && of_store.earlier_load) {
        return touches_one_place(inside, store) ? CK_ALL_UPDATE : CK_SOME_UPDATE;
    }
    if (fault.what == CK_RACE_OF_SAME_VALUE) {
        return CK_ALL_STORE_THE_SAME;
    }
    if (fault.what == CK_RACE_OF_TWO_WIDTHS) {
        return CK_WIDTHS_DIFFER;
    }
    if (of_store.stores) {
        return touches_one_place(inside, store) ? CK_ALL_OVERWRITE : CK_SOME_OVERWRITE;
    }
    if (of_store.other_blocks) {
        return CK_BLOCKS_DEPEND;
    }
    return of_store.other_warps ? CK_WARPS_DEPEND : CK_LANES_DEPEND;
}

static bool has_race_in_a_block(const ck_inside *inside) {
    bool found = false;
    for (int i = 0; i < inside->faults.count; i++) {
        found |=
            inside->faults.items[i].what == CK_RACE && is_in_one_block(inside->faults.items[i]);
    }
    return found;
}

// A volatile access to shared memory is the same instruction as a plain one.
static bool may_be_ordered_unseen(ck_kernel_traits code, ck_kernel_fault fault) {
    return code.flags != CK_FLAGS_SHOWN || !is_known(fault.later) || !is_known(fault.earlier) ||
           (code.may_signal_in_shared && is_in_one_block(fault));
}

static ck_fault_inside judged(const ck_inside *inside, ck_kernel_traits code,
                              ck_kernel_fault fault) {
    const bool is_doubtful = may_be_ordered_unseen(code, fault);
    switch (fault.what) {
    case CK_ORDER_NEEDS_FENCE:
        return (ck_fault_inside){CK_FENCE_IS_MISSING, false};
    case CK_SHARED_IS_UNSET:
        return (ck_fault_inside){CK_READS_UNSET_SHARED, true};
    case CK_SHARED_IS_FAR:
        return (ck_fault_inside){CK_LEAVES_SHARED, true,
                                 .number = bytes_past_end(inside, code, (int64_t)fault.address)};
    case CK_BARRIERS_DIFFER:
        return (ck_fault_inside){CK_MEET_APART, true};
    case CK_BARRIER_IS_SKIPPED:
        return (ck_fault_inside){CK_SKIPS_BARRIER, !is_doubtful && has_race_in_a_block(inside)};
    default:
        return (ck_fault_inside){is_doubtful ? CK_FLAG_MAY_ORDER : cause_of_race(inside, fault),
                                 fault.what == CK_RACE && !is_doubtful, .number = fault.is_shared};
    }
}

static ck_party_inside party_of(const ck_access *launch, ck_kernel_party party) {
    const ck_mode mode = party.mode & CK_STORES ? CK_WRITE : CK_READ;
    const bool is_update = (party.mode & CK_LOADS) && (party.mode & CK_STORES);
    return (ck_party_inside){ck_site_at_instruction(launch->site, (int64_t)party.pc),
                             is_update ? CK_ATOMIC : mode, (int)party.block, party.thread};
}

// A load that comes before the store with which it races finds nothing set, too.
static void emit_fault(const ck_inside *inside, const ck_access *launch, ck_kernel_traits code,
                       ck_kernel_fault fault, ck_place *place) {
    if (fault.what == CK_SHARED_IS_UNSET && rivals_of(inside, fault.later.pc).any) {
        return;
    }
    ck_event event = {CK_FAULT_INSIDE, .inside = judged(inside, code, fault)};
    event.inside.operation = launch->operation;
    event.inside.address = fault.is_shared ? 0 : (int64_t)fault.address;
    event.inside.later = party_of(launch, fault.later);
    if (fault.what != CK_SHARED_IS_UNSET && fault.what != CK_SHARED_IS_FAR) {
        event.inside.earlier = party_of(launch, fault.earlier);
    }
    ck_place_add(place, &event);
}

void ck_inside_emit(ck_inside *inside, const ck_access *launch, ck_kernel_traits code,
                    ck_place *place) {
    for (int i = 0; i < inside->reaches.count; i++) {
        ck_reaches_add(launch, inside->reaches.items[i]);
    }
    int kept = 0;
    for (int i = 0; i < inside->faults.count; i++) {
        if (!is_harmless(inside, code, inside->faults.items[i])) {
            inside->faults.items[kept++] = inside->faults.items[i];
        }
    }
    inside->faults.count = launch->site != 0 ? kept : 0;
    for (int i = 0; i < inside->faults.count; i++) {
        emit_fault(inside, launch, code, inside->faults.items[i], place);
    }
    free(inside->faults.items);
    free(inside->reaches.items);
}

#include "checker/analyses/invalid_reads.h"

#include "checker/analyses/findings.h"
#include "checker/analyses/held_findings.h"
#include "checker/analyses/mappings.h"
#include "checker/analyses/samples.h"
#include "checker/analyses/shadow.h"
#include "checker/ledger/ledger.h"

#include <stddef.h>

typedef enum {
    NO_FAULT,
    POSSIBLE,
    CERTAIN,
} verdict;

// One run of a read, and some invalid bytes in it.
typedef struct {
    const ck_access *read;
    const ck_buffer *buffer;
    ck_range run;
    ck_shadow_run found;
} suspect;

static bool is_like(ck_shadow_run other, ck_shadow_run unset) {
    return ck_is_unset(other.state) && ck_range_size(other.range) == ck_range_size(unset.range);
}

// Padding comes again at the end of each row or structure. A missing tail or triangle doesn't.
static bool repeats(suspect own) {
    const ck_shadow_run run = ck_shadow_at(own.found.range.start);
    const ck_mapped_array *array = ck_mapped_on_host(own.found.range);
    ck_range bounds = array != NULL ? array->host : run.range;
    bounds = own.buffer != NULL ? own.buffer->allocation.range : bounds;
    const ck_range gaps = {ck_shadow_at(run.range.start - 1).range.start,
                           ck_shadow_at(run.range.end).range.end};
    return (gaps.start > bounds.start && is_like(ck_shadow_at(gaps.start - 1), run)) ||
           (gaps.end < bounds.end && is_like(ck_shadow_at(gaps.end), run));
}

// A kernel may copy a structure whole. One of CUDA's often loads a vector or a tile, and uses less.
static verdict of_kernel_reading_unset(suspect own) {
    const int64_t bytes = ck_range_size(own.found.range);
    if (ck_shadow_is_all_unset(ck_bytes_range(own.read->bytes))) {
        return CERTAIN;
    }
    const bool is_whole_number = bytes == ck_range_size(own.run) && bytes >= (int)sizeof(int);
    if (bytes <= CK_LONGEST_PADDING && !is_whole_number) {
        return NO_FAULT;
    }
    if (own.buffer->allocation.flags & CK_OPENMPS) {
        return CERTAIN;
    }
    return bytes < CK_WIDEST_LOAD || repeats(own) ? POSSIBLE : CERTAIN;
}

// A load that may be a part of a copy, and a call, can have a use for only some of their bytes.
static verdict of_host_reading_unset(suspect own) {
    const bool is_call = own.read->flags & CK_DELIBERATE;
    if (!is_call && !ck_shadow_is_all_unset(own.run)) {
        return NO_FAULT;
    }
    if (!(own.found.state.flags & CK_AMONG_VALID) || (own.read->flags & CK_NEEDS_VALUES)) {
        return CERTAIN;
    }
    if (repeats(own)) {
        return NO_FAULT;
    }
    return is_call ? POSSIBLE : CERTAIN;
}

static verdict of_unset(suspect own) {
    if (own.buffer == NULL) {
        return of_host_reading_unset(own);
    }
    if (own.buffer->allocation.flags & CK_RECYCLED) {
        return NO_FAULT;
    }
    if (own.read->flags & CK_OBSERVED) {
        return of_kernel_reading_unset(own);
    }
    const bool may_be_padding = !ck_shadow_is_all_unset(own.run) && repeats(own);
    return may_be_padding ? POSSIBLE : CERTAIN;
}

// Of those bytes of a host's copy, by the footprints of the launches that were observed. Or else 0.
static int usual_writer_of(ck_range host) {
    const ck_mapped_array *array = ck_mapped_on_host(host);
    return array != NULL ? ck_samples_writer_of(ck_range_shifted(host, ck_mapped_offset(array)))
                         : 0;
}

static bool is_surely_stale(ck_state state) {
    return state.validity == CK_IS_STALE && (state.flags & (CK_PERHAPS | CK_DIFFERS)) != CK_PERHAPS;
}

// A vector's load may throw some of its lanes away, as in a loop over one member of a structure.
static bool is_stale_in_every_lane(ck_range load) {
    bool is_stale = true;
    for (int64_t at = load.start; is_stale && at < load.end; at += sizeof(int)) {
        const ck_range lane = {at, at + (int64_t)sizeof(int)};
        const ck_state state = ck_shadow_at(at).state;
        is_stale = ck_shadow_first(lane, is_surely_stale).range.end != 0 ||
                   ((state.flags & CK_PERHAPS) && usual_writer_of(lane) != 0);
    }
    return is_stale;
}

static const ck_mapped_array *array_of(suspect own) {
    return own.buffer != NULL ? ck_mapped_on_device(own.found.range)
                              : ck_mapped_on_host(own.found.range);
}

static verdict verdict_on(suspect own) {
    verdict found = CERTAIN;
    if (ck_is_unset(own.found.state)) {
        found = of_unset(own);
    } else if (ck_pairing_of(array_of(own)) == CK_PAIRED_BY_COPY ||
               ((own.read->flags & CK_WIDE) && !is_stale_in_every_lane(own.run))) {
        found = POSSIBLE;
    }
    // CUDA's atomicExch may be meant only to store.
    const bool may_only_store = own.read->mode == CK_ATOMIC && own.read->actor == CK_BY_STREAM;
    const bool is_doubtful = may_only_store || (own.found.state.flags & CK_DROPPED);
    return found == CERTAIN && is_doubtful ? POSSIBLE : found;
}

// The part after the colon chooses the repair.
static const char *kind_of_unset(suspect own) {
    if (own.found.state.flags & CK_MOVED) {
        return "unwritten:copy";
    }
    if (own.found.state.flags & CK_TRANSFERRED) {
        return "unwritten:download";
    }
    if (own.buffer == NULL || !(own.read->flags & CK_OBSERVED)) {
        return "unwritten";
    }
    return own.buffer->allocation.host != 0 ? "unwritten:map" : "unwritten:allocation";
}

static const char *kind_of_stale(suspect own) {
    static const char *const on_host[] = {
        [CK_NO_COPY] = "stale-host-copy",
        [CK_PART_COPIED] = "stale-host-copy:part",
        [CK_COPY_SKIPPED] = "stale-host-copy:present",
    };
    static const char *const on_device[] = {
        [CK_NO_COPY] = "stale-device-copy",
        [CK_PART_COPIED] = "stale-device-copy:part",
        [CK_COPY_SKIPPED] = "stale-device-copy:present",
    };
    if (ck_pairing_of(array_of(own)) == CK_PAIRED_BY_NAME) {
        return own.buffer != NULL ? "stale-device-copy:mirror" : "stale-host-copy:mirror";
    }
    if (ck_pairing_of(array_of(own)) == CK_PAIRED_BY_COPY) {
        return own.buffer != NULL ? "stale-device-copy:copied" : "stale-host-copy:copied";
    }
    if (own.found.state.flags & CK_TRANSFERRED) {
        return "stale-host-copy:lost";
    }
    if (own.buffer != NULL || (own.found.state.flags & CK_MOVED)) {
        const ck_mapped_array *array = ck_mapped_on_device(own.found.range);
        return on_device[array != NULL ? array->upload : CK_NO_COPY];
    }
    const ck_mapped_array *array = ck_mapped_on_host(own.found.range);
    if (array == NULL || (!array->is_mapped && array->download != CK_PART_COPIED)) {
        return "stale-host-copy:ended";
    }
    return on_host[array->download];
}

static void report(suspect own, bool is_certain) {
    const ck_state state = own.found.state;
    ck_finding finding = {.certain = is_certain, ck_party_of(own.read), .bytes = own.found.range};
    finding.later.verb = "reads";
    if (ck_is_unset(state)) {
        const bool is_calls_own = own.buffer != NULL && !(own.read->flags & CK_OBSERVED) &&
                                  !(state.flags & (CK_MOVED | CK_TRANSFERRED));
        finding.kind = kind_of_unset(own);
        finding.earlier = (ck_party){is_calls_own ? 0 : state.site, "allocates"};
    } else {
        const int usual = state.flags & CK_PERHAPS ? usual_writer_of(own.found.range) : 0;
        finding.kind = kind_of_stale(own);
        finding.earlier = (ck_party){usual != 0 ? usual : state.site, "changes"};
    }
    const ck_mapped_array *array = ck_is_unset(state) ? NULL : array_of(own);
    if (ck_pairing_of(array) != 0) {
        const int64_t to_device = own.buffer != NULL ? 0 : ck_mapped_offset(array);
        finding.bytes = ck_range_shifted(finding.bytes, to_device);
        ck_report_in(finding, &array->allocation);
    } else {
        ck_report_unless_raced(finding);
    }
}

typedef struct {
    verdict verdict;
    suspect suspect;
    int64_t budget;
} search;

static bool goes_on(const search *best) {
    return best->verdict != CERTAIN && best->budget > 0;
}

static void search_run(search *best, suspect own) {
    for (ck_range rest = own.run; goes_on(best); rest.start = own.found.range.end) {
        best->budget--;
        own.found = ck_shadow_first(rest, ck_is_fault_to_read);
        if (own.found.range.end == 0) {
            return;
        }
        const verdict found = verdict_on(own);
        if (found > best->verdict) {
            *best = (search){found, own, best->budget};
        }
    }
}

void ck_invalid_reads_judge(const ck_access *read, const ck_buffer *buffer) {
    const ck_range bounds = buffer != NULL ? buffer->allocation.range : CK_EVERYWHERE;
    search best = {.budget = CK_MOST_RUNS_OF_A_READ};
    for (int i = 0; i < read->bytes.count && goes_on(&best); i++) {
        const ck_span *span = &read->bytes.items[i].span;
        const bool may_meet =
            !read->bytes.items[i].partial &&
            ck_shadow_first(ck_range_of_span(span), ck_is_fault_to_read).range.end;
        for (int64_t run = 0; may_meet && run < ck_span_runs(span) && goes_on(&best); run++) {
            const int64_t start = ck_span_run_start(span, run);
            const ck_range bytes = ck_range_within((ck_range){start, start + span->width}, bounds);
            search_run(&best, (suspect){read, buffer, bytes});
        }
    }
    if (best.verdict != NO_FAULT) {
        report(best.suspect, best.verdict == CERTAIN);
    }
}

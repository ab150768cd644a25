// The policy and the analyses together, on simulated kernels. Each has a footprint that is told
// only if the policy observes its launch.
#include "checker/analyses/analyses.h"
#include "checker/analyses/findings.h"
#include "checker/ledger/ledger.h"
#include "checker/process/settings.h"
#include "checker/process/sites.h"
#include "checker/sources/launch.h"
#include "checker/sources/pointers.h"
#include "offload/testing.h"

#include <string.h>

enum {
    BYTES = 32 << 20,
    LATE = 100000,
    FIRST_STREAM = 2,
    SECOND_STREAM,
};

ck_settings ck_options;

static int sites;
static uint64_t operations;
static int observed;
static int finding_count;
static ck_finding latest;

void ck_emit(const ck_event *event) {
    ck_analyse(event);
}

void ck_place_add(ck_place *place, const ck_event *event) {
    (void)place;
    ck_analyse(event);
}

uint64_t ck_site_line(int site) {
    return site;
}

bool ck_queue_is_held_up(void) {
    return false;
}

static void keep_finding(uint64_t key, const ck_finding *finding, const ck_allocation *buffer) {
    (void)key;
    (void)buffer;
    finding_count++;
    latest = *finding;
}

static void ignore_count(uint64_t key, uint64_t count, bool is_final) {
    (void)key;
    (void)count;
    (void)is_final;
}

// Takes the one finding since the last time.
static bool has_found(const char *kind, bool certain, int later, int earlier) {
    const bool is_right = finding_count == 1 && strcmp(latest.kind, kind) == 0 &&
                          latest.certain == certain && latest.later.site == later &&
                          latest.earlier.site == earlier;
    finding_count = 0;
    return is_right;
}

static ck_span allocate_as(ck_block block, int flags) {
    static int64_t next = 1L << 40;
    next += 2L * BYTES;
    block.range = (ck_range){next, next + BYTES};
    ck_block_add(block, ++sites, flags, NULL);
    return ck_span_of_range(block.range);
}

static ck_span allocate(int flags) {
    return allocate_as((ck_block){.kind = CK_ON_DEVICE}, flags);
}

static ck_span part_of(ck_span buffer, int64_t offset, int64_t bytes) {
    return ck_span_of(buffer.start + offset, bytes);
}

static void join(ck_timeline before, ck_timeline after) {
    ck_emit(&(ck_event){CK_JOIN, .join = {before, after}});
}

static void emit_bytes(ck_event_kind kind, ck_access access, ck_span span) {
    const ck_piece piece = {span};
    access.bytes = (ck_bytes){&piece, 1};
    if (span.width > 0) {
        ck_emit(&(ck_event){kind, .access = access});
    }
}

typedef struct {
    int site;
    ck_timeline stream;
    ck_span reads;
    ck_span writes;
    ck_span atomics;
    int64_t argument; // besides the starts of those
    int64_t accesses;
} kernel;

static void launch(kernel own) {
    join(CK_HOST, own.stream);
    ck_launch described = {{own.stream, ++operations, own.site}};
    const int64_t words[] = {own.reads.start, own.writes.start, own.atomics.start, own.argument};
    for (size_t i = 0; i < sizeof words / sizeof *words; i++) {
        ck_launch_add_argument(&described, words[i]);
    }
    const bool is_observed = ck_policy_observes(&described);
    const struct {
        ck_mode mode;
        int flags;
        ck_span span;
    } parts[] = {
        {CK_ATOMIC, 0, own.atomics}, {CK_READ, CK_INCOMING, own.reads}, {CK_WRITE, 0, own.writes}};
    for (int i = 0; is_observed && i < 3; i++) {
        ck_access part = described.access;
        part.mode = parts[i].mode;
        part.flags = CK_OBSERVED | parts[i].flags;
        emit_bytes(CK_FOOTPRINT, part, parts[i].span);
    }
    if (is_observed) {
        ck_policy_see_accesses(described.access.key, own.accesses);
    }
    observed += is_observed;
    ck_launch_emit(&described, is_observed ? CK_WAS_OBSERVED : CK_WAS_SAMPLED_OUT, NULL);
    ck_launch_free(&described);
}

static void launch_and_wait(kernel own) {
    launch(own);
    join(own.stream, CK_HOST);
}

static void test_wait_that_is_missing_only_late(void) {
    const ck_span x = allocate(0);
    const kernel producer = {++sites, FIRST_STREAM, .writes = x};
    const kernel consumer = {++sites, SECOND_STREAM, .reads = x, .writes = allocate(0)};
    observed = 0;
    for (int step = 1; step < LATE; step++) {
        launch_and_wait(producer);
        launch_and_wait(consumer);
    }
    EXPECT(observed == 2 * 7 && finding_count == 0); // launches 1, 2, 16, ... 65,536 of each
    launch(producer);
    launch_and_wait(consumer);
    EXPECT(observed == 2 * 7 + 1);
    EXPECT(has_found("streams-unordered", true, consumer.site, producer.site));
    join(FIRST_STREAM, CK_HOST);
}

static void test_late_overlap_in_halves_is_no_fault(void) {
    const ck_span x = allocate(0);
    const kernel lower = {++sites, FIRST_STREAM, .writes = part_of(x, 0, BYTES / 2)};
    const kernel upper = {++sites, SECOND_STREAM, .writes = part_of(x, BYTES / 2, BYTES / 2)};
    for (int step = 0; step < 50; step++) {
        launch_and_wait(lower);
        launch_and_wait(upper);
    }
    observed = 0;
    for (int step = 0; step < 10; step++) {
        launch(lower);
        launch_and_wait(upper);
        join(FIRST_STREAM, CK_HOST);
    }
    EXPECT(observed == 19 && finding_count == 0 && ck_ledger_count(CK_ROW_SUSPICION) == 0);
}

static void test_varying_footprint_leaves_a_suspicion(void) {
    const ck_span x = allocate(0);
    kernel producer = {++sites, FIRST_STREAM};
    const kernel consumer = {++sites, SECOND_STREAM, .reads = x};
    for (int step = 1; step < 50; step++) {
        producer.writes = part_of(x, 64L * step, 64);
        producer.argument = step;
        launch_and_wait(producer);
    }
    launch(producer);
    launch_and_wait(consumer);
    EXPECT(has_found("streams-unordered", false, consumer.site, producer.site));
    EXPECT(ck_ledger_count(CK_ROW_SUSPICION) == 1);
    join(FIRST_STREAM, CK_HOST);
}

static void test_what_all_footprints_share_is_certain(void) {
    const ck_span x = allocate(0);
    kernel producer = {++sites, FIRST_STREAM};
    const kernel consumer = {++sites, SECOND_STREAM, .reads = x};
    for (int step = 1; step < 50; step++) {
        producer.writes = part_of(x, 0, 64L * step);
        launch_and_wait(producer);
    }
    launch(producer);
    launch_and_wait(consumer);
    EXPECT(has_found("streams-unordered", true, consumer.site, producer.site));
    EXPECT(ck_ledger_count(CK_ROW_SUSPICION) == 0);
    join(FIRST_STREAM, CK_HOST);
}

static void test_what_makes_a_launch_new(void) {
    const ck_span x = allocate(0);
    kernel own = {++sites, FIRST_STREAM, .reads = x};
    for (int step = 0; step < 20; step++) {
        launch_and_wait(own);
    }
    observed = 0;
    launch_and_wait(own);
    EXPECT(observed == 0);
    own.argument = 1;
    launch_and_wait(own);
    own.argument = 2;
    launch_and_wait(own);
    EXPECT(observed == 1);
    ck_options.thorough = true;
    launch_and_wait(own);
    ck_options.thorough = false;
    EXPECT(observed == 2);
}

static int looks_in_500_launches(int64_t accesses) {
    const ck_span last_word = part_of(allocate(0), BYTES - 4, 4);
    const kernel own = {++sites, FIRST_STREAM, .reads = last_word, .accesses = accesses};
    observed = 0;
    for (int step = 0; step < 500; step++) {
        launch_and_wait(own);
    }
    return observed;
}

static void test_budget_counts_accesses_to_few_bytes(void) {
    EXPECT(looks_in_500_launches(1) == 256);
    EXPECT(looks_in_500_launches(1000000000) == 4); // 1, 2, 16 and 128
}

static void test_unset_tail_stays_at_risk(void) {
    const ck_span x = allocate(CK_UNSET);
    const int allocation = sites;
    launch_and_wait((kernel){++sites, FIRST_STREAM, .writes = part_of(x, 0, BYTES - 96)});
    kernel reader = {++sites, FIRST_STREAM, .reads = part_of(x, 0, BYTES - 96)};
    for (int step = 0; step < 1000; step++) {
        launch_and_wait(reader);
    }
    EXPECT(finding_count == 0);
    reader.reads = x;
    launch_and_wait(reader);
    EXPECT(has_found("unwritten:allocation", true, reader.site, allocation));
}

static void test_padding_is_no_certain_finding(void) {
    const ck_span x = allocate(CK_UNSET);
    const int allocation = sites;
    const ck_span rows = ck_span_repeat(part_of(x, 0, 4000), BYTES / 4096, 4096);
    launch_and_wait((kernel){++sites, FIRST_STREAM, .writes = rows});
    launch_and_wait((kernel){++sites, FIRST_STREAM, .reads = x});
    EXPECT(has_found("unwritten:allocation", false, sites, allocation));
}

static void launch_unseen(ck_span argument) {
    ck_launch unseen = {{CK_HOST, ++operations, ++sites}};
    ck_launch_add_argument(&unseen, argument.start);
    ck_launch_emit(&unseen, CK_WAS_UNSEEN, NULL);
    ck_launch_free(&unseen);
}

static void test_unseen_kernel_spoils_only_its_reach(void) {
    const ck_span table = allocate(0);
    const ck_span pointee = allocate(CK_UNSET);
    const ck_span other = allocate(CK_UNSET);
    const int allocation = sites;
    ck_pointers_see_upload(&pointee.start, sizeof pointee.start, table.start);
    launch_unseen(table);
    launch_and_wait((kernel){++sites, FIRST_STREAM, .reads = pointee});
    EXPECT(finding_count == 0);
    launch_and_wait((kernel){++sites, FIRST_STREAM, .reads = other});
    EXPECT(has_found("unwritten:allocation", true, sites, allocation));
}

static void test_aliases_are_one_memory(void) {
    const ck_span x = allocate(0);
    const ck_span alias = allocate_as((ck_block){.alias_of = x.start}, 0);
    launch((kernel){++sites, FIRST_STREAM, .writes = x});
    launch_and_wait((kernel){++sites, SECOND_STREAM, .reads = alias});
    EXPECT(has_found("streams-unordered", true, sites, sites - 1));
    join(FIRST_STREAM, CK_HOST);
}

static void read_on_host(ck_span bytes) {
    emit_bytes(CK_ACCESS, (ck_access){CK_HOST, ++operations, ++sites, CK_READ, CK_BY_CODE}, bytes);
}

static void test_results_and_flags_in_pinned_memory(void) {
    const ck_span results = allocate_as((ck_block){.kind = CK_PINNED}, 0);
    const ck_span flag = part_of(allocate_as((ck_block){.kind = CK_PINNED}, 0), 0, 4);
    launch((kernel){++sites, FIRST_STREAM, .writes = results});
    read_on_host(part_of(results, 64, 4));
    EXPECT(has_found("missing-wait", true, sites, sites - 1));
    join(FIRST_STREAM, CK_HOST);

    launch((kernel){++sites, FIRST_STREAM, .writes = results, .atomics = flag});
    read_on_host(part_of(results, 64, 4));
    EXPECT(has_found("missing-wait", false, sites, sites - 1));
    read_on_host(flag);
    read_on_host(part_of(results, 64, 4));
    EXPECT(finding_count == 0);
    join(FIRST_STREAM, CK_HOST);
}

int main(void) {
    ck_findings_go_to((ck_findings_reader){keep_finding, ignore_count});
    test_wait_that_is_missing_only_late();
    test_late_overlap_in_halves_is_no_fault();
    test_what_all_footprints_share_is_certain();
    test_varying_footprint_leaves_a_suspicion();
    test_what_makes_a_launch_new();
    test_budget_counts_accesses_to_few_bytes();
    test_unset_tail_stays_at_risk();
    test_padding_is_no_certain_finding();
    test_unseen_kernel_spoils_only_its_reach();
    test_aliases_are_one_memory();
    test_results_and_flags_in_pinned_memory();
    return 0;
}

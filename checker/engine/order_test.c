// The engine on seeded random schedules, against a model that keeps the whole graph of waits and
// every byte of every access.
#include "checker/engine/order.h"
#include "offload/testing.h"

#include <malloc.h>
#include <string.h>

enum {
    SCHEDULES = 200,
    STEPS = 700, // accesses, enough for several sweeps
    ROOTS = 3,   // timelines 1 to 3; then come streams, and then marks
    THREADS = 2, // among which the roots are shared out
    ACTORS = 7,
    TIMELINES = 10,
    SITES = 20,
    BYTES = 512,
};

static uint64_t key;
static uint64_t draws;

static int draw(int least, int most) {
    return random_between(key, draws++, least, most);
}

typedef struct {
    ck_span span;
    bool has[BYTES];
} byte_set;

static byte_set random_set(void) {
    byte_set set = {.span = ck_span_of(draw(0, 120), draw(0, 6))};
    memset(set.has + set.span.start, true, set.span.width);
    for (int dimension = draw(0, 3); dimension > 0; dimension--) {
        const int count = draw(1, 4);
        const int stride = draw(0, 30);
        const byte_set once = set;
        set.span = ck_span_repeat(set.span, count, draw(0, 1) ? stride : -stride);
        for (int byte = 0; byte < BYTES; byte++) {
            for (int i = 0; once.has[byte] && i < count; i++) {
                set.has[byte + i * stride] = true;
            }
        }
    }
    return set;
}

static bool share_a_byte(const byte_set *a, const byte_set *b) {
    for (int byte = 0; byte < BYTES; byte++) {
        if (a->has[byte] && b->has[byte]) {
            return true;
        }
    }
    return false;
}

static void test_spans(void) {
    const byte_set a = random_set();
    const byte_set b = random_set();
    EXPECT(ck_span_overlap(&a.span, &b.span) == (share_a_byte(&a, &b) ? CK_SHARED : CK_APART));

    bool listed[BYTES] = {0};
    for (int64_t run = 0; run < ck_span_runs(&a.span); run++) {
        memset(listed + ck_span_run_start(&a.span, run), true, a.span.width);
    }
    EXPECT(memcmp(listed, a.has, sizeof listed) == 0);
}

static void test_large_spans(void) {
    const ck_span even = ck_span_repeat(ck_span_of(0, 8), 1000000000, 16);
    const ck_span odd = ck_span_repeat(ck_span_of(8, 8), 1000000000, 16);
    const ck_span sparse = ck_span_repeat(ck_span_of(8, 8), 1000000000, 32);
    EXPECT(ck_span_overlap(&even, &odd) == CK_APART);
    EXPECT(ck_span_overlap(&odd, &sparse) == CK_SHARED);
    EXPECT(ck_span_overlap(&even, &sparse) == CK_UNDECIDED);
    const ck_span absurd = ck_span_repeat(ck_span_of(8, 8), INT64_MAX, INT64_MIN);
    EXPECT(ck_span_end(&absurd) > 8);
}

static void test_partial_pieces(void) {
    const ck_piece some = {ck_span_of(100, 50), true};
    const ck_piece around = {ck_span_of(90, 70), false};
    const ck_piece halves[] = {{ck_span_of(90, 20), false}, {ck_span_of(140, 20), false}};
    const ck_bytes unsure = {&some, 1};
    EXPECT(ck_bytes_meet(unsure, (ck_bytes){&around, 1}).overlap == CK_SHARED);
    EXPECT(ck_bytes_meet(unsure, unsure).overlap == CK_UNDECIDED);
    EXPECT(ck_bytes_meet(unsure, (ck_bytes){halves, 2}).overlap == CK_UNDECIDED);
    const ck_meeting both = ck_bytes_meet((ck_bytes){halves, 2}, (ck_bytes){&around, 1});
    EXPECT(both.overlap == CK_SHARED && both.range.start == 90 && both.range.end == 160);
}

// A site always makes the same access, of up to three pieces.
typedef struct {
    ck_piece pieces[3];
    int count;
    byte_set all;
    ck_mode mode;
} site;

static site random_site(void) {
    site made = {.mode = draw(CK_READ, CK_ATOMIC)};
    for (int left = draw(1, 3); left > 0;) {
        const byte_set set = random_set();
        if (set.span.width > 0) {
            made.pieces[made.count++].span = set.span;
            for (int byte = 0; byte < BYTES; byte++) {
                made.all.has[byte] |= set.has[byte];
            }
            left--;
        }
    }
    ck_pieces_sort(made.pieces, made.count);
    return made;
}

// `follows` says which accesses happen before each timeline's next.
typedef struct {
    ck_order *order;
    site sites[SITES];
    bool clashes[SITES][SITES];
    int site_of[STEPS];
    int count;
    bool follows[TIMELINES + 1][STEPS];
    bool is_known[THREADS + 1][STEPS]; // to each thread
    int thread_of[TIMELINES + 1];
} model;

static void start_root(model *graph, int root) {
    graph->thread_of[root] = 1 + root % THREADS;
    ck_order_start(graph->order, root, graph->thread_of[root]);
}

static void join(model *graph, int before, int after) {
    ck_order_join(graph->order, before, after);
    for (int i = 0; i < graph->count; i++) {
        graph->follows[after][i] |= graph->follows[before][i];
        if (after <= ROOTS) {
            graph->is_known[graph->thread_of[after]][i] |= graph->follows[before][i];
        }
    }
}

// Returns whether there was a conflict.
static bool compare_access(model *graph, int timeline) {
    if (timeline > ROOTS) {
        const int root = draw(1, ROOTS);
        join(graph, root, timeline);
        graph->thread_of[timeline] = graph->thread_of[root];
    }
    const int thread = graph->thread_of[timeline];
    const int number = draw(0, SITES - 1);
    uint64_t expected = 0;
    for (int i = 0; i < graph->count; i++) {
        if (!graph->follows[timeline][i] && graph->clashes[graph->site_of[i]][number]) {
            expected |= (uint64_t)1 << graph->site_of[i];
        }
    }
    graph->site_of[graph->count] = number;
    graph->is_known[thread][graph->count] = timeline <= ROOTS;
    graph->follows[timeline][graph->count++] = true;

    const site *own = &graph->sites[number];
    const ck_access access = {timeline, graph->count - 1, .site = number, .mode = own->mode,
                              .bytes = {own->pieces, own->count}};
    const ck_conflicts found = ck_order_access(graph->order, &access);
    uint64_t actual = 0;
    for (int i = 0; i < found.count; i++) {
        const ck_access *earlier = found.items[i].earlier;
        actual |= (uint64_t)1 << earlier->site;
        EXPECT(found.items[i].is_known_elsewhere ==
               graph->is_known[THREADS + 1 - thread][earlier->operation]);
    }
    EXPECT(actual == expected);
    return expected != 0;
}

// The host waits for a task that ends, and creates another.
static void end(model *graph, int timeline) {
    join(graph, timeline, 1);
    ck_order_end(graph->order, timeline);
    memset(graph->follows[timeline], false, sizeof graph->follows[timeline]);
    if (timeline <= ROOTS) {
        start_root(graph, timeline);
        join(graph, 1, timeline);
    }
}

static int count_conflicts_of_a_schedule(void) {
    static model graph;
    graph = (model){.order = ck_order_create()};
    for (int root = 1; root <= ROOTS; root++) {
        start_root(&graph, root);
    }
    for (int a = 0; a < SITES; a++) {
        graph.sites[a] = random_site();
        for (int b = 0; b <= a; b++) {
            const bool alike = graph.sites[a].mode == graph.sites[b].mode;
            graph.clashes[a][b] = graph.clashes[b][a] =
                (!alike || graph.sites[a].mode == CK_WRITE) &&
                share_a_byte(&graph.sites[a].all, &graph.sites[b].all);
        }
    }
    int conflicts = 0;
    const int joins = draw(1, 40); // for each three accesses
    while (graph.count < STEPS) {
        const int choice = draw(0, joins + 3);
        if (choice < 3) {
            conflicts += compare_access(&graph, draw(1, ACTORS));
        } else if (choice == 3) {
            end(&graph, draw(2, TIMELINES));
        } else {
            join(&graph, draw(1, TIMELINES), draw(1, TIMELINES));
        }
    }
    ck_order_destroy(graph.order);
    return conflicts;
}

static size_t memory_in_use(void) {
    return mallinfo2().uordblks + mallinfo2().hblkhd;
}

static int write_at(ck_order *order, ck_timeline timeline, int64_t address) {
    const ck_piece piece = {.span = ck_span_of(address, 8)};
    const ck_access access = {timeline, .mode = CK_WRITE, .bytes = {&piece, 1}};
    return ck_order_access(order, &access).count;
}

// Each call is a task of its own that follows the last, and the host waits after each `period`.
static void test_memory_stays_flat(int places, int period) {
    ck_order *order = ck_order_create();
    ck_order_begin(order, 1);
    size_t early = 0;
    for (int call = 2; call < 200000; call++) {
        ck_order_join(order, call - 1, call);
        ck_order_end(order, call > 2 ? call - 1 : 0);
        EXPECT(write_at(order, call, (int64_t)8 * (call % places)) == 0);
        if (call % period == 0) {
            ck_order_join(order, call, 1);
        }
        early = call < 20000 && memory_in_use() > early ? memory_in_use() : early;
    }
    EXPECT(memory_in_use() <= early && !ck_ledger_count(CK_ROW_MOST_PENDING));
    ck_order_destroy(order);
}

// The idle thread follows nothing, and still meets the latest accesses.
static void test_idle_thread_keeps_little_alive(void) {
    ck_order *order = ck_order_create();
    ck_order_start(order, 1, 1);
    ck_order_start(order, 2, 2);
    size_t early = 0;
    for (int64_t call = 0; call < 100000; call++) {
        write_at(order, 1, 8 * call);
        early = call < 30000 && memory_in_use() > early ? memory_in_use() : early;
    }
    EXPECT(memory_in_use() <= early && !ck_ledger_count(CK_ROW_MOST_PENDING));
    EXPECT(write_at(order, 2, (int64_t)8 * (100000 - CK_MOST_FINISHED + 1)) == 1);
    ck_order_destroy(order);
}

static void test_twins(void) {
    ck_order *order = ck_order_create();
    ck_order_begin(order, 1);
    const ck_piece piece = {.span = ck_span_of(0, 8)};
    ck_order_access(order, &(ck_access){2, .mode = CK_WRITE, .bytes = {&piece, 1}});
    const ck_access unsure = {2, .mode = CK_WRITE, .flags = CK_OBSERVED | CK_DOUBTFUL,
                              .bytes = {&piece, 1}};
    for (int i = 0; i < 100; i++) {
        ck_order_access(order, &unsure);
    }
    const ck_conflicts pending = ck_order_pending(order, 1, CK_EVERYWHERE);
    EXPECT(pending.count == 2 && pending.items[0].earlier->flags == 0);

    for (int task = 3; task < 1000; task++) {
        EXPECT(write_at(order, task, 8) == ck_least(task - 3, CK_MOST_TWINS - 1));
    }
    ck_order_destroy(order);
}

static void test_too_much_is_dropped_and_admitted(void) {
    enum {
        PIECES = 4096
    };
    static ck_piece pieces[PIECES];
    ck_order *order = ck_order_create();
    ck_order_begin(order, 1);
    for (int64_t call = 0; call < 3 * CK_MOST_PENDING / PIECES; call++) {
        for (int i = 0; i < PIECES; i++) {
            pieces[i].span = ck_span_of(2 * (call * PIECES + i), 1);
        }
        ck_order_access(order, &(ck_access){2, .bytes = {pieces, PIECES}});
    }
    EXPECT(ck_ledger_count(CK_ROW_MOST_PENDING));
    EXPECT(write_at(order, 1, 0) == 0 && write_at(order, 1, pieces[0].span.start) == 1);
    ck_order_destroy(order);
}

int main(void) {
    int conflicts = 0;
    for (key = 0; key < SCHEDULES; key++) {
        for (int i = 0; i < 75; i++) {
            test_spans();
        }
        conflicts += count_conflicts_of_a_schedule();
    }
    EXPECT(conflicts > SCHEDULES * STEPS / 10 && conflicts < SCHEDULES * STEPS * 9 / 10);
    test_large_spans();
    test_partial_pieces();
    test_memory_stays_flat(10, INT32_MAX);
    test_memory_stays_flat(INT32_MAX, 100);
    test_idle_thread_keeps_little_alive();
    test_twins();
    test_too_much_is_dropped_and_admitted();
    return 0;
}

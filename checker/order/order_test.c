// The engine on seeded random schedules, against a model that keeps the whole graph of waits and
// every byte of every access.
#include "checker/order/order.h"
#include "offload/testing.h"

#include <malloc.h>
#include <string.h>

enum {
    SCHEDULES = 1500,
    STEPS = 60,
    STREAMS = 6,
    MARKS = 3,
    SITES = 4,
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

// Each step is a node. Bit j of `after` says that step j is over before this one begins.
typedef struct {
    int stream;
    uint64_t after;
    int site; // -1 without an access
    bool writes;
} step;

typedef struct {
    step steps[STEPS];
    int count;
    uint64_t known_to_host;
    uint64_t marks[MARKS];
    byte_set sets[SITES];
} model;

static const ck_stream_kind kinds[STREAMS] = {CK_LEGACY,       CK_BLOCKING, CK_BLOCKING,
                                              CK_NON_BLOCKING, CK_LEGACY,   CK_BLOCKING};
static const int devices[STREAMS] = {0, 0, 0, 0, 1, 1};

static uint64_t up_to(const model *graph, int index) {
    return graph->steps[index].after | (uint64_t)1 << index;
}

static bool waits_for(int stream, int other) {
    const bool coupled = (kinds[stream] == CK_LEGACY && kinds[other] == CK_BLOCKING) ||
                         (kinds[stream] == CK_BLOCKING && kinds[other] == CK_LEGACY);
    return stream == other || (coupled && devices[stream] == devices[other]);
}

static step *add_step(model *graph, int stream) {
    step *added = &graph->steps[graph->count];
    *added = (step){.stream = stream, .after = graph->known_to_host, .site = -1};
    for (int i = 0; stream != CK_HOST && i < graph->count; i++) {
        if (graph->steps[i].stream != CK_HOST && waits_for(stream, graph->steps[i].stream)) {
            added->after |= up_to(graph, i);
        }
    }
    graph->count++;
    return added;
}

static uint64_t bit_of(int stream, int site, bool writes) {
    return (uint64_t)1 << ((stream * SITES + site) * 2 + writes);
}

// Returns whether there was a conflict.
static bool compare_access(ck_order *order, model *graph, int stream) {
    step *now = add_step(graph, stream);
    now->site = draw(0, SITES - 1);
    now->writes = draw(0, 1);
    uint64_t expected = 0;
    for (int i = 0; i < graph->count - 1; i++) {
        const step *old = &graph->steps[i];
        const bool unordered = old->stream != CK_HOST && (now->after >> i & 1) == 0;
        if (unordered && old->site >= 0 && (old->writes || now->writes) &&
            share_a_byte(&graph->sets[old->site], &graph->sets[now->site])) {
            expected |= bit_of(old->stream, old->site, old->writes);
        }
    }

    if (stream != CK_HOST) {
        ck_order_apply(order, &(ck_event){.kind = CK_QUEUE, .stream = stream});
    }
    const ck_access access = {graph->sets[now->site].span, now->writes, .site = now->site};
    const ck_accesses found =
        ck_order_apply(order, &(ck_event){.kind = CK_ACCESS, .stream = stream, .access = access});
    uint64_t actual = 0;
    for (int i = 0; i < found.count; i++) {
        actual |= bit_of(found.items[i].stream, found.items[i].site, found.items[i].writes);
    }
    EXPECT(actual == expected);
    return expected != 0;
}

static void apply_wait(ck_order *order, model *graph, int stream) {
    const ck_event event = {
        .kind = draw(CK_RECORD, CK_WAIT_DEVICE),
        .stream = stream,
        .device = devices[stream],
        .mark = draw(0, MARKS - 1),
    };
    ck_order_apply(order, &event);
    uint64_t *mark = &graph->marks[event.mark];
    if (event.kind == CK_RECORD) {
        add_step(graph, stream);
        *mark = up_to(graph, graph->count - 1);
    } else if (event.kind == CK_FORGET) {
        *mark = 0;
    } else if (event.kind == CK_FOLLOW_MARK && *mark != 0) {
        add_step(graph, stream)->after |= *mark;
    } else if (event.kind == CK_WAIT_MARK) {
        graph->known_to_host |= *mark;
    } else if (event.kind == CK_WAIT_STREAM) {
        add_step(graph, stream);
        graph->known_to_host |= up_to(graph, graph->count - 1);
    }
    for (int i = 0; event.kind == CK_WAIT_DEVICE && i < graph->count; i++) {
        if (graph->steps[i].stream != CK_HOST && devices[graph->steps[i].stream] == event.device) {
            graph->known_to_host |= up_to(graph, i);
        }
    }
}

static ck_order *open_streams(void) {
    ck_order *order = ck_order_create();
    for (int i = 0; i < STREAMS; i++) {
        ck_order_apply(order, &(ck_event){CK_OPEN, i, kinds[i], .device = devices[i]});
    }
    return order;
}

static int count_conflicts_of_a_schedule(void) {
    ck_order *order = open_streams();
    model graph = {0};
    for (int site = 0; site < SITES; site++) {
        graph.sets[site] = random_set();
    }
    int conflicts = 0;
    while (graph.count < STEPS) {
        if (draw(0, 1)) {
            conflicts += compare_access(order, &graph, draw(CK_HOST, STREAMS - 1));
        } else {
            apply_wait(order, &graph, draw(0, STREAMS - 1));
        }
    }
    ck_order_destroy(order);
    return conflicts;
}

// A million calls, with no wait, on `places` different ranges.
static void test_memory_stays_flat(int places, bool drops) {
    ck_order *order = open_streams();
    size_t early = 0;
    for (int call = 0; call < (drops ? 20000 : 1000000); call++) {
        const ck_access access = {.span = ck_span_of((int64_t)8 * (call % places), 8)};
        ck_order_apply(order, &(ck_event){.kind = CK_QUEUE, .stream = 3});
        ck_order_apply(order, &(ck_event){.kind = CK_ACCESS, .stream = 3, .access = access});
        early = call == 10000 ? mallinfo2().uordblks + mallinfo2().hblkhd : early;
    }
    EXPECT(mallinfo2().uordblks + mallinfo2().hblkhd == early);
    EXPECT((ck_order_dropped(order) > 0) == drops);
    ck_order_destroy(order);
}

int main(void) {
    int conflicts = 0;
    for (key = 0; key < SCHEDULES; key++) {
        for (int i = 0; i < 10; i++) {
            test_spans();
        }
        conflicts += count_conflicts_of_a_schedule();
    }
    EXPECT(conflicts > SCHEDULES);
    test_large_spans();
    test_memory_stays_flat(10, false);
    test_memory_stays_flat(1000000, true);
    return 0;
}

// Holds the cells against a model that keeps a vector clock for each thread, and every access.
#include "checker/cells/accesses.h"
#include "checker/cells/on_host.h"
#include "offload/random.h"
#include "offload/testing.h"

// Only the first lanes of each warp take part. The others have ended.
enum {
    LANES = 3,
    WARPS = HOST_THREADS / CK_LANES,
    PER_BLOCK = WARPS * LANES,
    THREADS = HOST_BLOCKS * PER_BLOCK,
    WORDS = 8,
    STEPS = 40,
    KERNELS = 4000,
    BASE = 4096,
    FEW_BUCKETS = 4,
};

typedef struct {
    int of[THREADS];
} clock;

typedef struct {
    int thread;
    clock time;
    bool is_shared;
    unsigned start;
    unsigned bytes;
    unsigned mode;
} access;

// A thread may be told late that it has passed a barrier or a sync.
typedef struct {
    clock time;
    bool has_barrier_to_pass;
    ck_barrier_kind barrier;
    unsigned mask_to_pass;
} thread_model;

static thread_model threads[THREADS];
static access accesses[STEPS];
static int access_count;
static uint64_t draws;

static int draw(int count) {
    return (int)(sd_random_bits(25, draws++) % count);
}

static int block_of(int thread) {
    return thread / PER_BLOCK;
}

static ck_warp *run_as(int thread) {
    host.block = block_of(thread);
    host.thread = thread % PER_BLOCK / LANES * CK_LANES + thread % LANES;
    ck_warp *warps = ck_warps_of(0, host.block);
    thread_model *own = &threads[thread];
    if (warps != NULL && own->has_barrier_to_pass) {
        ck_pass_barrier(0, warps, 1, own->barrier);
    }
    if (warps != NULL && own->mask_to_pass != 0) {
        ck_pass_warp_sync(warps, own->mask_to_pass);
    }
    own->has_barrier_to_pass = false;
    own->mask_to_pass = 0;
    return warps;
}

static void join(clock *into, const clock *other) {
    for (int i = 0; i < THREADS; i++) {
        into->of[i] = into->of[i] > other->of[i] ? into->of[i] : other->of[i];
    }
}

// `members` has a bit for each thread.
static void meet(unsigned members) {
    clock all = {0};
    for (int i = 0; i < THREADS; i++) {
        if (members >> i & 1) {
            run_as(i);
            join(&all, &threads[i].time);
        }
    }
    for (int i = 0; i < THREADS; i++) {
        threads[i].time = members >> i & 1 ? all : threads[i].time;
    }
}

static void barrier(int block, unsigned warps_there) {
    const ck_barrier_kind kind = warps_there == (1 << WARPS) - 1 ? CK_FOR_ALL : CK_FOR_SOME;
    unsigned members = 0;
    for (int i = 0; i < PER_BLOCK; i++) {
        members |= (warps_there >> i / LANES & 1) << (block * PER_BLOCK + i);
    }
    meet(members);
    for (int i = 0; i < THREADS; i++) {
        ck_warp *warps = members >> i & 1 ? run_as(i) : NULL;
        if (warps != NULL) {
            ck_arrive_at_barrier(0, warps, 1, kind);
            threads[i].has_barrier_to_pass = true;
            threads[i].barrier = kind;
        }
    }
}

static void sync_warp(int warp, unsigned mask, bool is_told_at_once) {
    const unsigned members = (mask & ((1 << LANES) - 1)) << warp * LANES;
    meet(members);
    for (int i = 0; i < THREADS; i++) {
        if (members >> i & 1) {
            threads[i].mask_to_pass = mask;
            (void)(is_told_at_once ? run_as(i) : NULL);
        }
    }
}

static bool overlap(const access *a, const access *b) {
    return a->is_shared == b->is_shared && a->start < b->start + b->bytes &&
           b->start < a->start + a->bytes &&
           (!a->is_shared || block_of(a->thread) == block_of(b->thread));
}

static bool are_both_strong(const access *a, const access *b) {
    const bool reach =
        block_of(a->thread) == block_of(b->thread) || (a->mode & b->mode & CK_STRONG_ON_GPU) != 0;
    return (a->mode & CK_STRONG) && (b->mode & CK_STRONG) && reach;
}

static bool race(const access *earlier, const access *later) {
    return overlap(earlier, later) && ((earlier->mode | later->mode) & CK_STORES) &&
           !are_both_strong(earlier, later) &&
           later->time.of[earlier->thread] < earlier->time.of[earlier->thread];
}

// An access's pc is one more than its number. A strong load may have seen any earlier store.
static void make(access own) {
    run_as(own.thread);
    clock *time = &threads[own.thread].time;
    time->of[own.thread]++;
    own.time = *time;
    for (int i = 0; i < access_count && (own.mode & CK_LOADS); i++) {
        if (overlap(&accesses[i], &own) && (accesses[i].mode & CK_STORES) &&
            are_both_strong(&accesses[i], &own)) {
            join(time, &accesses[i].time);
        }
    }
    accesses[access_count++] = own;
    const unsigned values[WORDS] = {draw(3), draw(3)};
    const ck_word address = own.is_shared ? CK_IN_SHARED | own.start : BASE + own.start;
    const unsigned instruction = ck_number_of(0, access_count, own.mode);
    ck_check_access(0, address, ck_what(instruction, address, own.bytes, own.mode, values));
}

static access plain_access(unsigned bytes) {
    return (access){draw(THREADS), .is_shared = draw(2), .start = draw(4 * WORDS) / bytes * bytes,
                    .bytes = bytes, .mode = draw(4) == 0 ? CK_STORES : CK_LOADS};
}

static access any_access(void) {
    access own = plain_access(4);
    if (draw(2) == 0) {
        const bool is_far = !own.is_shared && draw(4) > 0;
        own.mode = (1 + draw(3)) | (is_far ? CK_STRONG_ON_GPU : CK_STRONG_IN_BLOCK);
        own.start = draw(2) == 0 ? own.start : 64 + 16 * draw(3);
    } else {
        own.bytes = 1 << draw(6);
        own.start = draw(4 * WORDS) / own.bytes * own.bytes;
    }
    return own;
}

typedef enum {
    ANYTHING,
    ONE_WIDTH, // these two have only plain words or vectors, and syncs of whole blocks and warps
    TWO_WIDTHS,
} kernel_kind;

static void run_kernel(kernel_kind kind, unsigned buckets) {
    const bool is_simple = kind != ANYTHING;
    const unsigned widths[] = {4 << draw(4), 4 << draw(4)};
    host_start_kernel(buckets);
    memset(threads, 0, sizeof threads);
    access_count = 0;
    for (int step = 0; step < STEPS; step++) {
        const unsigned choice = draw(8);
        const bool is_for_all = is_simple || draw(2) == 0;
        if (choice == 0) {
            barrier(draw(HOST_BLOCKS), is_for_all ? (1 << WARPS) - 1 : 1 + draw((1 << WARPS) - 1));
        } else if (choice <= 2) {
            sync_warp(draw(THREADS / LANES), is_for_all ? ~0U : 1 + draw(7), is_simple);
        } else {
            make(is_simple ? plain_access(widths[kind == TWO_WIDTHS ? draw(2) : 0]) : any_access());
        }
    }
}

static bool is_unset(int number) {
    bool is_set = !accesses[number].is_shared || !(accesses[number].mode & CK_LOADS);
    for (int i = 0; i < number; i++) {
        is_set |= overlap(&accesses[i], &accesses[number]) && (accesses[i].mode & CK_STORES);
    }
    return !is_set;
}

static int expect_true_findings(void) {
    int races = 0;
    for (int i = 0; i < host.fault_count; i++) {
        const ck_kernel_fault *fault = &host.faults[i];
        if (ck_is_race(fault->what) && fault->later.pc != 0 && fault->earlier.pc != 0) {
            const access *earlier = &accesses[fault->earlier.pc - 1];
            EXPECT(race(earlier, &accesses[fault->later.pc - 1]));
            run_as(earlier->thread);
            EXPECT(fault->earlier.block == host.block && fault->earlier.thread == host.thread);
            races++;
        }
        EXPECT(fault->what != CK_SHARED_IS_UNSET || fault->later.pc == 0 ||
               is_unset((int)fault->later.pc - 1));
    }
    return races;
}

static bool was_told(const access *own, bool of_race) {
    bool found = false;
    for (int i = 0; i < host.fault_count; i++) {
        const ck_kernel_fault *fault = &host.faults[i];
        const access *named = &accesses[fault->later.pc - 1];
        found |= of_race ? ck_is_race(fault->what) && overlap(named, own)
                         : fault->what == CK_SHARED_IS_UNSET && named == own;
    }
    return found;
}

static void expect_every_fault(void) {
    for (int later = 0; later < access_count; later++) {
        EXPECT(!is_unset(later) || was_told(&accesses[later], false));
        for (int earlier = 0; earlier < later; earlier++) {
            EXPECT(!race(&accesses[earlier], &accesses[later]) || was_told(&accesses[later], true));
        }
    }
}

// Accesses of several widths can fill a cell, once they race.
static void expect_first_race(void) {
    for (int later = 0; later < access_count; later++) {
        for (int earlier = 0; earlier < later; earlier++) {
            if (race(&accesses[earlier], &accesses[later])) {
                EXPECT(was_told(&accesses[later], true));
                return;
            }
        }
    }
}

int main(void) {
    int races = 0;
    int gaps = 0;
    for (int i = 0; i < KERNELS; i++) {
        run_kernel(ONE_WIDTH, HOST_BUCKETS);
        expect_true_findings();
        expect_every_fault();

        run_kernel(TWO_WIDTHS, HOST_BUCKETS);
        expect_true_findings();
        expect_first_race();

        run_kernel(ANYTHING, HOST_BUCKETS);
        races += expect_true_findings();

        run_kernel(ANYTHING, FEW_BUCKETS);
        expect_true_findings();
        gaps += host.has_gap;
    }
    EXPECT(races > KERNELS && gaps == KERNELS);
    return 0;
}

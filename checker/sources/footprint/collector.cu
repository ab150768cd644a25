// The kernel that runs behind patched ones. It sends their pages to the host as runs of bytes, and
// frees the pages and the cells. It needs no CUDA header.
#include "checker/sources/footprint/ring.h"

#define DEVICE __attribute__((device))
#define SHARED __attribute__((shared))

enum {
    WORDS_PER_THREAD = CK_PAGE_WORDS / CK_COLLECTOR_THREADS,
};

// An edge is the offset in the page at which a run starts or ends.
struct page_edges {
    unsigned of_thread[CK_COLLECTOR_THREADS];
    unsigned first[2 * CK_RUNS_PER_PAGE + 2];
    unsigned last[2];
    bool irregular;
};

static SHARED page_edges edges;

static DEVICE unsigned thread() {
    return __nvvm_read_ptx_sreg_tid_x();
}

// Calls `visit` with each edge in this thread's part of the page, in order.
template <typename Visitor> static DEVICE void each_edge(const unsigned *page, Visitor visit) {
    const unsigned first = thread() * WORDS_PER_THREAD;
    unsigned carry = first == 0 ? 0 : page[first - 1] >> 31;
    for (unsigned quad = first; quad < first + WORDS_PER_THREAD; quad += 4) {
        typedef unsigned four_words __attribute__((ext_vector_type(4)));
        const four_words words = *(const four_words *)&page[quad];
#pragma unroll
        for (unsigned i = 0; i < 4; i++) {
            for (unsigned left = words[i] ^ (words[i] << 1 | carry); left != 0; left &= left - 1) {
                visit(32 * (quad + i) + __builtin_ctz(left));
            }
            carry = words[i] >> 31;
        }
    }
    if (carry != 0 && thread() == CK_COLLECTOR_THREADS - 1) {
        visit(32 * CK_PAGE_WORDS);
    }
}

// Fills `edges`, and returns the number of runs. The page's own ends may cut its first and last run
// short, so those two don't count as irregular.
static DEVICE unsigned find_runs(const unsigned *page) {
    unsigned own = 0;
    each_edge(page, [&](unsigned) { own++; });
    edges.of_thread[thread()] = own;
    edges.irregular = false;
    if (!__nvvm_bar0_or(own != 0)) {
        return 0;
    }

    unsigned before = 0;
    unsigned total = 0;
    for (unsigned other = 0; other < CK_COLLECTOR_THREADS; other++) {
        before += other < thread() ? edges.of_thread[other] : 0;
        total += edges.of_thread[other];
    }
    unsigned number = before;
    if (own > 0) {
        each_edge(page, [&](unsigned edge) {
            if (number < 2 * CK_RUNS_PER_PAGE + 2) {
                edges.first[number] = edge;
            }
            if (number + 2 >= total) {
                edges.last[number % 2] = edge;
            }
            number++;
        });
    }
    __syncthreads();

    number = before;
    if (own > 0 && total >= 8) {
        const unsigned stride = edges.first[4] - edges.first[2];
        each_edge(page, [&](unsigned edge) {
            const unsigned expected = edges.first[2 + number % 2] + (number / 2 - 1) * stride;
            if (number >= 2 && number + 2 < total && edge != expected) {
                edges.irregular = true;
            }
            number++;
        });
    }
    __syncthreads();
    return total / 2;
}

// All threads of the block call this, and get the number of the first record.
static DEVICE ck_word reserve(ck_table *table, unsigned count) {
    static SHARED ck_word first;
    if (thread() == 0) {
        first = ck_reserve_records(table, count);
    }
    __syncthreads();
    return first;
}

static DEVICE ck_record record_of(ck_word key, unsigned kind, unsigned start, unsigned end) {
    const ck_word page = key & ((1ULL << CK_MODE_SHIFT) - 1);
    ck_record record = {};
    record.fields.start = (page << CK_PAGE_BITS) + start;
    record.fields.launch = key >> CK_LAUNCH_SHIFT;
    record.fields.width = end - start;
    record.fields.count = 1;
    record.fields.mode = key >> CK_MODE_SHIFT;
    record.fields.kind = kind;
    return record;
}

// The part, the first runs one by one, then one record for those in the middle, and the last run.
static DEVICE void send_page(ck_table *table, ck_word key, unsigned runs, bool opens_slot) {
    const unsigned share = CK_RUNS_PER_LAUNCH / table->launches[key >> CK_LAUNCH_SHIFT].pages + 1;
    const bool periodic = runs >= 4 && !edges.irregular;
    const unsigned most = periodic ? 1 : share < CK_RUNS_PER_PAGE ? share : CK_RUNS_PER_PAGE;
    const unsigned listed = runs - 1 < most ? runs - 1 : most;
    const unsigned middle = runs - 1 - listed;

    const ck_word first = reserve(table, 1 + listed + (middle > 0) + 1) + 1;
    for (unsigned run = thread(); run < listed; run += CK_COLLECTOR_THREADS) {
        ck_send_record(
            table, first + run,
            record_of(key, CK_RECORD_EXACT, edges.first[2 * run], edges.first[2 * run + 1]));
    }
    if (thread() != 0) {
        return;
    }
    ck_send_record(table, first - 1,
                   record_of(key, CK_RECORD_PART, 0, (key >> CK_PART_SHIFT) % CK_PARTS));
    if (periodic) {
        ck_record record = record_of(key, CK_RECORD_EXACT, edges.first[2], edges.first[3]);
        record.fields.stride = edges.first[4] - edges.first[2];
        record.fields.count = middle;
        ck_send_record(table, first + listed, record);
    } else if (middle > 0) {
        ck_send_record(table, first + listed,
                       record_of(key, CK_RECORD_SOME, edges.first[2 * listed], edges.last[0]));
    }
    ck_record last = record_of(key, CK_RECORD_EXACT, edges.last[0], edges.last[1]);
    last.fields.opens_slot = opens_slot;
    ck_send_record(table, first + listed + (middle > 0), last);
}

// Returns whether the page had any byte.
static DEVICE bool collect_page(ck_table *table, unsigned *page, ck_word key, bool opens_slot) {
    const unsigned runs = find_runs(page);
    if (runs > 0) {
        send_page(table, key, runs, opens_slot);
        for (unsigned word = thread(); word < CK_PAGE_WORDS; word += CK_COLLECTOR_THREADS) {
            page[word] = 0;
        }
    }
    __syncthreads();
    return runs > 0;
}

static DEVICE void collect_slot(ck_table *table, unsigned slot, ck_word key) {
    unsigned *page = (unsigned *)(table + 1) + slot * CK_SLOT_WORDS;
    const bool has_reads = collect_page(table, page, key, true);
    collect_page(table, page + CK_PAGE_WORDS, key | 1ULL << CK_MODE_SHIFT, !has_reads);
    // Another stream's kernel may take the slot at once.
    __nvvm_membar_gl();
    __syncthreads();
    if (thread() == 0) {
        *(volatile ck_word *)&table->keys[slot] = 0;
    }
}

static DEVICE bool is_last_block(ck_launch_state *launch) {
    static SHARED bool last;
    if (thread() == 0) {
        __nvvm_membar_gl();
        const unsigned done = __atomic_fetch_add(&launch->blocks_done, 1, __ATOMIC_RELAXED);
        last = done + 1 == (unsigned)__nvvm_read_ptx_sreg_nctaid_x();
    }
    __syncthreads();
    return last;
}

static DEVICE void send_instruction(ck_table *table, const ck_instruction *entry) {
    const ck_kernel_party party = {entry->key % (1ULL << CK_MODE_IN_KEY), 0, 0,
                                   (unsigned short)((entry->key >> CK_MODE_IN_KEY) % CK_MODES)};
    ck_record reach = {};
    reach.reach.first = ~entry->not_low;
    reach.reach.launch = entry->owner / CK_PARTS;
    reach.reach.last = entry->high;
    reach.fields.kind = CK_RECORD_REACH;
    const ck_word first = ck_reserve_records(table, 2);
    ck_send_record(table, first, ck_record_of_party(entry->owner, party));
    ck_send_record(table, first + 1, reach);
}

static DEVICE void collect_instructions(ck_table *table, unsigned arena) {
    const unsigned threads = __nvvm_read_ptx_sreg_nctaid_x() * CK_COLLECTOR_THREADS;
    unsigned number = __nvvm_read_ptx_sreg_ctaid_x() * CK_COLLECTOR_THREADS + thread();
    for (; number < CK_INSTRUCTION_TABLES * CK_INSTRUCTION_NUMBERS; number += threads) {
        ck_instruction *entry = &table->instructions[arena - 1][number];
        if (entry->key != 0 && entry->owner != 0) {
            send_instruction(table, entry);
        }
        *entry = {};
    }
}

// All kernels that have used the arena are over, as they are on this stream.
static DEVICE void collect_chunks(ck_table *table, ck_arena arena, unsigned first_slot) {
    static SHARED ck_word keys[CK_SLOTS_PER_BLOCK];
    if (thread() < CK_SLOTS_PER_BLOCK) {
        const unsigned slot = first_slot + thread();
        keys[thread()] = slot < arena.count ? arena.buckets[slot].key : 0;
        if (keys[thread()] != 0) {
            arena.buckets[slot] = {};
        }
    }
    __syncthreads();
    for (unsigned i = 0; i < CK_SLOTS_PER_BLOCK; i++) {
        typedef unsigned four_words __attribute__((ext_vector_type(4)));
        four_words *chunk = (four_words *)ck_chunk_in(table, &arena.buckets[first_slot + i]);
        const unsigned count = keys[i] != 0 ? CK_CHUNK_BYTES / sizeof *chunk : 0;
        for (unsigned place = thread(); place < count; place += CK_COLLECTOR_THREADS) {
            chunk[place] = 0;
        }
    }
}

static DEVICE void send_end(ck_table *table, unsigned number) {
    ck_launch_state *launch = &table->launches[number];
    ck_record record = {};
    record.done.sampled_accesses = launch->sampled_accesses;
    record.done.launch = number;
    record.done.has_overflowed = launch->overflows > 0;
    record.done.has_gap = launch->has_gap;
    record.fields.kind = CK_RECORD_DONE;
    *launch = {};
    __nvvm_membar_gl();
    ck_send_record(table, ck_reserve_records(table, 1), record);
}

// With one block for each CK_SLOTS_PER_BLOCK slots.
extern "C" __attribute__((global)) void collect(ck_table *table, unsigned slot_bits,
                                                unsigned number, unsigned arena) {
    static SHARED ck_word keys[CK_SLOTS_PER_BLOCK];
    const unsigned first_slot = __nvvm_read_ptx_sreg_ctaid_x() * CK_SLOTS_PER_BLOCK;
    if (thread() < CK_SLOTS_PER_BLOCK) {
        keys[thread()] = *(volatile ck_word *)&table->keys[first_slot + thread()];
    }
    __syncthreads();
    for (unsigned i = 0; i < CK_SLOTS_PER_BLOCK; i++) {
        if (keys[i] >> CK_LAUNCH_SHIFT == number) {
            collect_slot(table, first_slot + i, keys[i]);
        }
    }
    if (arena != 0) {
        collect_instructions(table, arena);
        collect_chunks(table, ck_arena_in(table, slot_bits, arena), first_slot);
    }
    __syncthreads();
    if (is_last_block(&table->launches[number]) && thread() == 0) {
        send_end(table, number);
    }
}

#include "checker/analyses/samples.h"

#include "checker/engine/index.h"
#include "checker/ledger/ledger.h"

typedef struct {
    uint64_t key;
    int site;
    uint64_t latest_launch;
    int looks;
    bool varies;
    ck_parts footprint;
    ck_parts arriving;
    ck_touched_buffers buffers;
} sample;

static ck_index samples;
static int sample_count;
static int64_t piece_count;

static void clear(ck_parts *parts) {
    for (int i = 0; i < parts->count; i++) {
        piece_count -= parts->items[i].bytes.count;
        free((void *)parts->items[i].bytes.items);
    }
    free(parts->items);
    *parts = (ck_parts){0};
}

static void free_sample(void *record, void *unused) {
    (void)unused;
    sample *own = record;
    clear(&own->footprint);
    clear(&own->arriving);
    free(own->buffers.items);
}

static sample *sample_of(const ck_access *access) {
    sample *own = ck_index_find(&samples, access->key);
    if (own == NULL) {
        own = ck_index_get(&samples, access->key, sizeof *own);
        own->site = access->site;
        sample_count++;
    }
    return own;
}

static ck_touched_buffer *find_buffer(const sample *own, int64_t start) {
    for (int i = own->buffers.count - 1; i >= 0; i--) {
        if (own->buffers.items[i].start == start) {
            return &own->buffers.items[i];
        }
    }
    return NULL;
}

void ck_samples_add_part(const ck_access *part, int64_t buffer_start) {
    sample *own = sample_of(part);
    if (find_buffer(own, buffer_start) == NULL) {
        CK_APPEND(own->buffers, (ck_touched_buffer){buffer_start});
    }
    find_buffer(own, buffer_start)->is_written |= part->mode != CK_READ;
    own->varies |= piece_count + part->bytes.count > CK_MOST_SAMPLED_PIECES;
    if (!own->varies) {
        ck_access kept = *part;
        kept.bytes = ck_bytes_copy(part->bytes);
        piece_count += kept.bytes.count;
        CK_APPEND(own->arriving, kept);
    }
}

static bool are_alike(const ck_parts *a, const ck_parts *b) {
    bool alike = a->count == b->count;
    for (int i = 0; alike && i < a->count; i++) {
        alike = a->items[i].mode == b->items[i].mode &&
                ck_bytes_equal(a->items[i].bytes, b->items[i].bytes);
    }
    return alike;
}

static void complete(sample *own) {
    own->varies |= own->looks++ > 0 && !are_alike(&own->footprint, &own->arriving);
    clear(&own->footprint);
    own->footprint = own->arriving;
    own->arriving = (ck_parts){0};
    if (own->varies) {
        clear(&own->footprint);
    }
}

void ck_samples_see_launch(const ck_access *launch) {
    sample *own = sample_of(launch);
    own->latest_launch = launch->operation;
    if (launch->flags & CK_OBSERVED) {
        complete(own);
    }
    if (sample_count > 2 * CK_MOST_LAUNCH_KEYS) {
        ck_index_each(&samples, free_sample, NULL);
        ck_index_clear(&samples);
        sample_count = 0;
        CK_ASSERT(piece_count == 0);
    }
}

static const ck_parts *steady_footprint_of(const sample *own) {
    return own != NULL && !own->varies && own->looks >= CK_FIRST_LOOKS ? &own->footprint : NULL;
}

const ck_parts *ck_samples_steady_footprint(uint64_t key) {
    return steady_footprint_of(ck_index_find(&samples, key));
}

ck_touched_buffers ck_samples_buffers(uint64_t key) {
    const sample *own = ck_index_find(&samples, key);
    return own != NULL ? own->buffers : (ck_touched_buffers){0};
}

bool ck_samples_may_write(uint64_t key, int64_t buffer_start) {
    const sample *own = ck_index_find(&samples, key);
    if (own == NULL || own->looks < CK_FIRST_LOOKS) {
        return true;
    }
    const ck_touched_buffer *buffer = find_buffer(own, buffer_start);
    return buffer != NULL && buffer->is_written;
}

typedef struct {
    ck_piece sought;
    const sample *latest;
} search;

static void consider_as_writer(void *record, void *argument) {
    const sample *own = record;
    search *best = argument;
    const ck_parts *parts = steady_footprint_of(own);
    if (parts == NULL ||
        (best->latest != NULL && best->latest->latest_launch > own->latest_launch)) {
        return;
    }
    for (int i = 0; i < parts->count; i++) {
        const ck_access *part = &parts->items[i];
        if (part->mode != CK_READ &&
            ck_bytes_meet(part->bytes, (ck_bytes){&best->sought, 1}).overlap == CK_SHARED) {
            best->latest = own;
        }
    }
}

int ck_samples_writer_of(ck_range range) {
    search best = {{ck_span_of_range(range)}};
    ck_index_each(&samples, consider_as_writer, &best);
    return best.latest != NULL ? best.latest->site : 0;
}

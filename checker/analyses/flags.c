#include "checker/analyses/flags.h"

#include "checker/engine/index.h"
#include "offload/random.h"

#include <stddef.h>

typedef struct {
    uint64_t key;
    ck_flag_use use;
} pair;

enum {
    HOST_CODE = 0 // stands for all of its sites
};

static ck_index pairs;

static uint64_t key_of(int a, int b) {
    return sd_random_bits(ck_least(a, b), ck_greatest(a, b));
}

static void note(int a, int b, ck_flag_use use) {
    pair *own = ck_index_get(&pairs, key_of(a, b), sizeof *own);
    own->use = use > own->use ? use : own->use;
}

static int party_of(const ck_access *access) {
    return access->actor == CK_BY_CODE ? HOST_CODE : access->site;
}

static bool is_atomic(const ck_access *access) {
    return access->mode == CK_ATOMIC || (access->flags & CK_ATOMIC_LOAD);
}

// Not every Sanitizer API tells a volatile access from a plain one, so a lone word may be a flag.
void ck_flags_see_part(const ck_access *part, const ck_buffer *buffer) {
    const bool is_lone_word = ck_range_size(ck_bytes_range(part->bytes)) <= (int)sizeof(int);
    if ((buffer->allocation.flags & CK_ON_HOST) && (is_atomic(part) || is_lone_word)) {
        note(part->site, HOST_CODE, CK_MAY_HAVE_FLAG);
    }
}

void ck_flags_see_conflict(const ck_access *a, const ck_access *b) {
    const bool has_code = a->actor == CK_BY_CODE || b->actor == CK_BY_CODE;
    if (has_code && (is_atomic(a) || is_atomic(b))) {
        note(party_of(a), party_of(b), CK_HAS_POLLED);
    } else if (is_atomic(a) && is_atomic(b)) {
        note(a->site, b->site, CK_MAY_HAVE_FLAG);
    }
}

ck_flag_use ck_flags_between(const ck_access *a, const ck_access *b) {
    const pair *own = ck_index_find(&pairs, key_of(party_of(a), party_of(b)));
    return own != NULL ? own->use : CK_NO_FLAG;
}

#include "checker/core/contents.h"

#include "checker/core/driver.h"
#include "offload/random.h"
#include "offload/shake.h"

#include <string.h>

enum {
    FILL_WORDS = 1 << 20
};

static int64_t least(int64_t a, int64_t b) {
    return a < b ? a : b;
}

static int64_t greatest(int64_t a, int64_t b) {
    return a > b ? a : b;
}

static bool is_float_nan(uint32_t bits) {
    return (bits & 0x7fffffffU) > 0x7f800000U;
}

// Untyped memory may hold negative integers, or doubles whose halves look like anything. So only
// the patterns that arithmetic makes are counted there.
static int count_nans(uint64_t bits, int real_bytes) {
    const uint32_t low = (uint32_t)bits;
    const uint32_t high = (uint32_t)(bits >> 32);
    if (real_bytes == 4) {
        return is_float_nan(low) + is_float_nan(high);
    }
    if (real_bytes == 8) {
        return (bits & INT64_MAX) > 0x7ff0000000000000U;
    }
    const bool as_double = (high & 0x7fffffffU) == 0x7ff80000U || high == SD_SHAKE_POISON;
    return as_double || high == 0x7fffffffU || (high & 0x7fffffffU) == 0x7fc00000U ||
           (low == 0x7fffffffU && high == 0) || ((low & 0x7fffffffU) == 0x7fc00000U && high == 0);
}

static void add_run(ck_digest *digest, const char *run, int64_t bytes, int real_bytes) {
    for (int64_t done = 0; done < bytes; done += 8) {
        uint64_t bits = 0;
        memcpy(&bits, run + done, least(8, bytes - done));
        digest->checksum = sd_random_bits(digest->checksum, bits);
        digest->nans += count_nans(bits, real_bytes);
        digest->has_poison |= bits >> 32 == SD_SHAKE_POISON;
        digest->has_poison |= real_bytes == 4 && (uint32_t)bits == SD_SHAKE_POISON;
    }
}

void *ck_contents_copy(ck_range range) {
    const ck_buffer *buffer = ck_buffer_at(range.start);
    if (buffer == NULL || range.end > buffer->range.end || range.end <= range.start) {
        return NULL;
    }
    void *copy = malloc(range.end - range.start);
    if (copy != NULL &&
        !ck_omp_download(buffer->device, copy, range.start, range.end - range.start)) {
        free(copy);
        return NULL;
    }
    return copy;
}

ck_digest ck_digest_of(const ck_span *span, ck_range window, int real_bytes) {
    window = (ck_range){greatest(window.start, span->start), least(window.end, ck_span_end(span))};
    char *copy = ck_contents_copy(window);
    ck_digest digest = {.known = copy != NULL};
    const int64_t runs = digest.known ? ck_span_runs(span) : 0;
    for (int64_t run = 0; run < runs; run++) {
        const int64_t start = ck_span_run_start(span, run);
        const int64_t from = greatest(start, window.start);
        const int64_t to = least(start + span->width, window.end);
        if (from < to) {
            add_run(&digest, copy + (from - window.start), to - from, real_bytes);
        }
    }
    free(copy);
    return digest;
}

ck_digest ck_digest_of_span(const ck_span *span, int real_bytes) {
    return ck_digest_of(span, (ck_range){span->start, ck_span_end(span)}, real_bytes);
}

ck_digest ck_digest_on_host(const void *data, int64_t bytes) {
    ck_digest digest = {.known = true};
    add_run(&digest, data, bytes, 0);
    return digest;
}

void ck_contents_fill(const ck_buffer *buffer, uint32_t word) {
    static uint32_t words[FILL_WORDS];
    if (words[0] != word) {
        for (int i = 0; i < FILL_WORDS; i++) {
            words[i] = word;
        }
    }
    for (int64_t at = buffer->range.start; at < buffer->range.end; at += sizeof words) {
        ck_omp_upload(buffer->device, at, words, least(sizeof words, buffer->range.end - at));
    }
}

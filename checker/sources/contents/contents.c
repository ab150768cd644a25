#include "checker/sources/contents/contents.h"

#include "checker/interpose/modules.h"
#include "checker/process/settings.h"
#include "checker/sources/blocks.h"
#include "checker/sources/cuda/own_work.h"
#include "offload/random.h"
#include "offload/shake.h"

#include <stdlib.h>
#include <string.h>

static const ck_device_memory *of_openmp;

void ck_contents_reach_with(const ck_device_memory *routines) {
    of_openmp = routines;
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
        memcpy(&bits, run + done, ck_least(8, bytes - done));
        digest->checksum = sd_random_bits(digest->checksum, bits);
        digest->nans += count_nans(bits, real_bytes);
        digest->has_poison |= bits >> 32 == SD_SHAKE_POISON;
        digest->has_poison |= real_bytes == 4 && (uint32_t)bits == SD_SHAKE_POISON;
    }
}

static bool download(ck_block block, void *copy, ck_range range) {
    const size_t bytes = range.end - range.start;
    if (block.kind == CK_PINNED) {
        memcpy(copy, ck_address(range.start), bytes);
        return true;
    }
    const ck_block *of_cuda = ck_cuda_block_at(range.start);
    if (of_cuda != NULL) {
        return ck_cuda_download(of_cuda->context, copy, range.start, bytes);
    }
    return of_openmp != NULL && of_openmp->download(block.device, copy, range.start, bytes);
}

void *ck_contents_copy(ck_range range) {
    const ck_block *block = ck_block_at(range.start);
    if (block == NULL || range.end > block->range.end || range.end <= range.start) {
        return NULL;
    }
    void *copy = malloc(range.end - range.start);
    if (copy != NULL && !download(*block, copy, range)) {
        free(copy);
        return NULL;
    }
    return copy;
}

ck_digest ck_digest_of(const ck_span *span, int real_bytes) {
    char *copy = ck_contents_copy(ck_range_of_span(span));
    ck_digest digest = {.known = copy != NULL};
    const int64_t runs = digest.known ? ck_span_runs(span) : 0;
    for (int64_t run = 0; run < runs; run++) {
        add_run(&digest, copy + (ck_span_run_start(span, run) - span->start), span->width,
                real_bytes);
    }
    free(copy);
    return digest;
}

ck_digest ck_digest_on_host(const void *data, int64_t bytes) {
    ck_digest digest = {.known = true};
    add_run(&digest, data, bytes, 0);
    return digest;
}

void ck_contents_prepare(int64_t start) {
    const bool shaken = sd_shake_current().enabled;
    const ck_block *block = shaken || ck_options.trace ? ck_block_at(start) : NULL;
    const uint32_t word = shaken ? SD_SHAKE_POISON : 0;
    const ck_block *of_cuda = block != NULL ? ck_cuda_block_at(start) : NULL;
    if (of_cuda != NULL) {
        const ck_range words = {(block->range.start + 3) & -4, block->range.end};
        ck_cuda_fill(of_cuda->context, words, word);
    } else if (block != NULL && of_openmp != NULL) {
        of_openmp->fill(block->device, block->range, word);
    }
}

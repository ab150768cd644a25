#include "checker/sources/contents/contents.h"

#include "checker/interpose/modules.h"
#include "checker/process/settings.h"
#include "checker/sources/blocks.h"
#include "checker/sources/contents/inspector.h"
#include "checker/sources/cuda/own_work.h"
#include "offload/random.h"
#include "offload/shake.h"

#include <stdlib.h>
#include <string.h>

_Static_assert(CK_POISON == SD_SHAKE_POISON, "the device's code has its own name for it");

static const ck_device_memory *of_openmp;

void ck_contents_reach_with(const ck_device_memory *routines) {
    of_openmp = routines;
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

char *ck_contents_packed(const ck_span *span, bool is_on_host) {
    char *whole = is_on_host ? NULL : ck_contents_copy(ck_range_of_span(span));
    if (!is_on_host && (whole == NULL || span->dimensions == 0)) {
        return whole;
    }
    const char *source = is_on_host ? ck_address(span->start) : whole;
    char *packed = malloc(ck_span_runs(span) * span->width);
    for (int64_t run = 0; packed != NULL && run < ck_span_runs(span); run++) {
        memcpy(packed + run * span->width, source + (ck_span_run_start(span, run) - span->start),
               span->width);
    }
    free(whole);
    return packed;
}

// The size counts too, so that no checksum is 0 and those of zeros differ.
static ck_digest digest_from(const ck_tally *tallies, int64_t bytes, int real_bytes) {
    ck_digest digest = {true, sd_random_bits(1, bytes)};
    ck_word votes[CK_AS_NEITHER + 1] = {0};
    for (int i = 0; i < CK_TALLIES; i++) {
        digest.checksum += tallies[i].checksum;
        for (int type = 0; type <= CK_AS_NEITHER; type++) {
            votes[type] += tallies[i].votes[type];
        }
    }
    const int given = real_bytes == 8 ? CK_AS_DOUBLES : CK_AS_FLOATS;
    const int type = real_bytes != 0 ? given : ck_type_by_votes(votes);
    for (int i = 0; i < CK_TALLIES; i++) {
        digest.has_poison |=
            tallies[i].poisoned[real_bytes == 4 ? CK_AS_FLOATS : CK_AS_DOUBLES] > 0;
        if (type != CK_AS_NEITHER) {
            digest.real_bytes = type == CK_AS_DOUBLES ? 8 : 4;
            digest.nans += (int64_t)tallies[i].nans[type];
            digest.sums[i] = tallies[i].sums[type];
            digest.magnitudes[i] = tallies[i].magnitudes[type];
        }
    }
    return digest;
}

static ck_digest add_up(const char *data, int64_t bytes, int real_bytes, bool has_pointers) {
    ck_tally tallies[CK_TALLIES] = {0};
    const int64_t length = (int64_t)ck_words_of_a_tally(bytes);
    for (int64_t part = 0, i = 0; part < CK_TALLIES; part++) {
        ck_tally tally = {0};
        for (; i < (part + 1) * length && 8 * i < bytes; i++) {
            ck_word bits = 0;
            memcpy(&bits, data + 8 * i, 8 * i + 8 <= bytes ? 8 : bytes % 8);
            ck_tally_word(&tally, bits, i, has_pointers);
        }
        tallies[part] = tally;
    }
    return digest_from(tallies, bytes, real_bytes);
}

static ck_digest add_up_copy(const ck_span *span, int real_bytes, bool is_on_host,
                             bool has_pointers) {
    char *copy = ck_contents_packed(span, is_on_host);
    const int64_t bytes = ck_span_runs(span) * span->width;
    const ck_digest digest =
        copy != NULL ? add_up(copy, bytes, real_bytes, has_pointers) : (ck_digest){0};
    free(copy);
    return digest;
}

ck_digest ck_digest_of(const ck_span *span, int real_bytes) {
    const ck_range range = ck_range_of_span(span);
    const ck_block *block = ck_block_at(range.start);
    if (block == NULL || range.end > block->range.end) {
        return (ck_digest){0};
    }
    const bool has_pointers = block->holds_pointers;
    const ck_block *of_cuda = ck_cuda_block_at(range.start);
    ck_tally tallies[CK_TALLIES];
    if (of_cuda != NULL && of_cuda->kind == CK_ON_DEVICE && span->dimensions == 0 &&
        ck_inspector_add_up(of_cuda->context ?: ck_context_now()->handle, range, has_pointers,
                            tallies)) {
        return digest_from(tallies, span->width, real_bytes);
    }
    return add_up_copy(span, real_bytes, false, has_pointers);
}

ck_digest ck_digest_on_host(const ck_span *span, int real_bytes) {
    return span->dimensions == 0 ? add_up(ck_address(span->start), span->width, real_bytes, false)
                                 : add_up_copy(span, real_bytes, true, false);
}

void ck_contents_prepare(int64_t start) {
    const bool shaken = sd_shake_current().enabled;
    const ck_block *block = shaken || ck_options.trace ? ck_block_at(start) : NULL;
    const uint32_t poison = ck_options.first_nan ? CK_SIGNALLING_POISON : CK_POISON;
    const uint32_t word = shaken ? poison : 0;
    const ck_block *of_cuda = block != NULL ? ck_cuda_block_at(start) : NULL;
    if (of_cuda != NULL) {
        const ck_range words = {(block->range.start + 3) & -4, block->range.end};
        ck_cuda_fill(of_cuda->context, words, word);
    } else if (block != NULL && of_openmp != NULL) {
        of_openmp->fill(block->device, block->range, word);
    }
}

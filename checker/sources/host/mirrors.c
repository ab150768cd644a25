#include "checker/sources/host/mirrors.h"

#include "checker/policy/policy.h"
#include "checker/process/queue.h"
#include "checker/process/settings.h"
#include "checker/process/sites.h"
#include "checker/sources/blocks.h"
#include "checker/sources/host/array.h"
#include "checker/sources/host/copies.h"
#include "checker/sources/pages/extents.h"
#include "offload/random.h"

#include <string.h>

static ck_array *mirror_at(int64_t host) {
    ck_array *array = ck_array_in((ck_range){host, host + 1});
    return array != NULL && array->pairing != 0 ? array : NULL;
}

void ck_mirror_end(int64_t host) {
    ck_array *array = mirror_at(host);
    if (array != NULL) {
        ck_array_unpair(array);
    }
}

// The host's array may have been freed since, and its memory paired anew.
void ck_mirror_end_with(const ck_block *block) {
    const ck_array *array = mirror_at(block->mirror);
    if (array != NULL && ck_range_has(block->range, array->device_start)) {
        ck_mirror_end(block->mirror);
    }
}

static bool can_pair(ck_range host, const ck_block *block) {
    const ck_array *array = ck_array_in(host);
    const bool is_mapped = array != NULL && array->pairing == 0;
    return block != NULL && block->kind == CK_ON_DEVICE && !block->is_private &&
           block->alias_of == 0 && !is_mapped && ck_cuda_block_at(host.start) == NULL &&
           !ck_options.order_only;
}

// `whole` is the host's array, with any header of its allocator's.
static bool pair(ck_range host, ck_range whole, ck_allocation device) {
    const ck_range pages = ck_watchable_alone(whole);
    ck_block *block = ck_block_at(device.range.start);
    ck_mirror_end_with(block);
    for (const ck_array *old = NULL; (old = ck_array_in(host)) != NULL && old->pairing != 0;) {
        ck_mirror_end(old->range.start);
    }
    if (ck_range_size(pages) == 0 || ck_array_in(host) != NULL) {
        return false;
    }
    block->mirror = device.host = host.start;
    memcpy(device.name, block->name, sizeof device.name);
    ck_copies_map(host, device.range.start);
    ck_array *array = ck_array_in(host);
    array->watched = pages;
    array->pairing = device.flags;
    ck_emit(&(ck_event){CK_ALLOCATE, .allocation = device});
    return true;
}

void ck_mirror_declare(ck_range host, int64_t device_start, int site) {
    const ck_extent *extent = ck_extent_at(host.start);
    const ck_range device = {device_start, device_start + ck_range_size(host)};
    if (extent != NULL && host.end <= extent->range.end &&
        can_pair(host, ck_block_at(device_start)) &&
        pair(host, extent->range, (ck_allocation){device, site, CK_PAIRED_BY_NAME})) {
        ck_copies_are_alike(host); // in that their pages are now watched
    }
}

// A copy may only be passing through a staging buffer, so such a pair is followed only where it is
// new. That bounds what it costs.
bool ck_mirror_see_copy(ck_transfer copy) {
    const int64_t bytes = ck_range_size(copy.host);
    const ck_array *array = mirror_at(copy.host.start);
    const ck_block *block = ck_block_at(copy.device_start);
    const bool is_paired = array != NULL && block != NULL && block->mirror == array->range.start &&
                           copy.host.end <= array->range.end &&
                           copy.host.start + ck_array_offset(array) == copy.device_start;
    if (is_paired && (array->pairing == CK_PAIRED_BY_NAME || bytes < ck_range_size(array->range))) {
        return true;
    }
    ck_mirror_end(copy.host.start); // as where two buffers are swapped
    if (!can_pair(copy.host, block) || block->range.start != copy.device_start ||
        ck_range_size(block->range) != bytes) {
        return false;
    }
    if (!ck_policy_is_new(sd_random_bits(ck_site_line(copy.site), copy.device_start), bytes)) {
        ck_mirror_end_with(block);
        return false;
    }
    return pair(copy.host, copy.host,
                (ck_allocation){block->range, block->site, CK_PAIRED_BY_COPY});
}

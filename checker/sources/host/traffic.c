#include "checker/sources/host/traffic.h"

#include "checker/analyses/waste.h"
#include "checker/engine/index.h"
#include "checker/engine/ranges.h"
#include "checker/process/log.h"
#include "checker/process/settings.h"
#include "checker/process/sites.h"
#include "checker/sources/blocks.h"
#include "checker/sources/contents/contents.h"
#include "checker/sources/operation.h"
#include "checker/sources/pages/extents.h"
#include "checker/sources/pages/pages.h"
#include "offload/random.h"

#include <inttypes.h>

// A host array, as of its last copy.
typedef struct {
    ck_range range;
    uint64_t checksum; // for the bytes whose pages can't be watched
    bool is_written;
    int unread_download; // its site, or 0
    char name[sizeof((ck_block){0}.name)];
} copied_array;

// The host's side of the last copy there.
typedef struct {
    ck_range range;
    int64_t host_start;
} copied_buffer;

typedef struct {
    uint64_t key;
    int site;
    const char *what;
    char name[sizeof((ck_block){0}.name)];
    int64_t count;
    int64_t bytes;
    double seconds;
} total;

static ck_ranges arrays;
static ck_ranges buffers;
static ck_index totals;
static _Thread_local ck_transfer under_way;

static total *total_for(int site, const char *what, const char *name) {
    const uint64_t key = ck_key_of_text(ck_key_of_text(site, what), name);
    total *own = ck_index_get(&totals, key, sizeof *own);
    own->site = site;
    own->what = what;
    snprintf(own->name, sizeof own->name, "%s", name);
    return own;
}

static void count(int site, const char *what, const char *name, int64_t bytes) {
    total *own = total_for(site, what, name);
    own->count++;
    own->bytes += bytes;
}

static void count_waste(ck_waste_kind kind, int site, const char *name, int64_t bytes) {
    static const char *const words[] = {[CK_NEEDLESS_UPLOAD] = "needless upload",
                                        [CK_NEEDLESS_DOWNLOAD] = "needless download",
                                        [CK_UNREAD_UPLOAD] = "unread upload",
                                        [CK_UNREAD_DOWNLOAD] = "unread download",
                                        [CK_REPEATED_MAP] = "repeated map"};
    if (bytes >= CK_SMALLEST_WASTE) {
        count(site, words[kind], name, bytes);
    }
}

static uint64_t checksum_of(ck_range host) {
    const ck_span span = ck_span_of_range(host);
    return ck_digest_on_host(&span, 0).checksum;
}

static const char *name_at(int64_t device_start) {
    const ck_block *block = ck_block_at(device_start);
    return block != NULL ? block->name : "";
}

static bool is_same_range(ck_range a, ck_range b) {
    return a.start == b.start && a.end == b.end;
}

// A mapping's storage may be elsewhere each time, but is always its own array's.
static bool is_same_pair(ck_transfer copy) {
    const ck_block *block = ck_block_at(copy.device_start);
    const copied_buffer *last = ck_ranges_at(&buffers, copy.device_start);
    return (block != NULL && block->host != 0) ||
           (last != NULL && last->range.start == copy.device_start &&
            last->host_start == copy.host.start &&
            ck_range_size(last->range) == ck_range_size(copy.host));
}

void ck_transfer_begin(ck_transfer copy) {
    if (!ck_options.transfers) {
        return;
    }
    ck_waste_goes_to(count_waste);
    const copied_array *last = ck_ranges_at(&arrays, copy.host.start);
    const bool is_unchanged = last != NULL && is_same_range(last->range, copy.host) &&
                              !last->is_written && is_same_pair(copy) &&
                              last->checksum == checksum_of(copy.host);
    ck_emit_fact((ck_fact){CK_COPY_BEGINS, copy.site, copy.uploads ? CK_WRITE : CK_READ,
                           !is_unchanged, copy.device_start, ck_range_size(copy.host)});
    count(copy.site, copy.uploads ? "upload" : "download", name_at(copy.device_start),
          ck_range_size(copy.host));
    under_way = copy;
}

// One that is overwritten only in part may yet be read.
static void remove_arrays(ck_range range) {
    for (copied_array *old = NULL; (old = ck_ranges_first_in(&arrays, range)) != NULL;) {
        if (old->unread_download != 0 &&
            is_same_range(ck_range_within(old->range, range), old->range)) {
            count_waste(CK_UNREAD_DOWNLOAD, old->unread_download, old->name,
                        ck_range_size(old->range));
        }
        ck_ranges_remove(&arrays, old);
    }
}

// To send a download back is not to read it.
void ck_transfer_end(void) {
    const ck_transfer copy = under_way;
    under_way = (ck_transfer){0};
    if (copy.site == 0) {
        return;
    }
    const int64_t bytes = ck_range_size(copy.host);
    const ck_range device = {copy.device_start, copy.device_start + bytes};
    ((copied_buffer *)ck_ranges_add(&buffers, device, sizeof(copied_buffer)))->host_start =
        copy.host.start;
    copied_array *last = ck_ranges_at(&arrays, copy.host.start);
    const ck_range pages = ck_watchable_around(copy.host);
    const bool is_watched = pages.start <= copy.host.start && pages.end >= copy.host.end;
    int unread_download = is_watched ? copy.site : 0;
    if (copy.uploads) {
        const bool goes_on = last != NULL && is_same_range(last->range, copy.host);
        unread_download = goes_on ? last->unread_download : 0;
    } else {
        remove_arrays(copy.host);
    }
    if (bytes >= CK_SMALLEST_WASTE) {
        copied_array *own = ck_ranges_add(&arrays, copy.host, sizeof *own);
        own->checksum = checksum_of(copy.host);
        own->unread_download = unread_download;
        snprintf(own->name, sizeof own->name, "%s", name_at(copy.device_start));
        ck_pages_raise(pages, CK_FOR_TRANSFERS, unread_download != 0 ? CK_CLOSED : CK_READ_ONLY);
    }
}

void ck_transfers_add_time(int site, double seconds) {
    total_for(site, "time", "")->seconds += seconds;
}

void ck_transfers_see_map(int site, ck_range host, const char *name) {
    static ck_index made;
    if (!ck_options.transfers) {
        return;
    }
    const uint64_t key = sd_random_bits(sd_random_bits(ck_site_line(site), host.start), host.end);
    if (ck_index_find(&made, key) != NULL) {
        count_waste(CK_REPEATED_MAP, site, name, ck_range_size(host));
    }
    ck_index_get(&made, key, sizeof key);
    count(site, "map", name, ck_range_size(host));
}

// An array's pages are opened together, and with them those of any array that shares one. After a
// write it is not known what is read.
void ck_transfers_see_use(ck_range range, bool writes) {
    if (!ck_options.transfers || under_way.site != 0) {
        return;
    }
    ck_range pages = ck_pages_around(range);
    for (ck_range done = {0}; !is_same_range(done, pages);) {
        ck_range rest = done = pages;
        for (copied_array *own = NULL; (own = ck_ranges_first_in(&arrays, rest)) != NULL;) {
            own->unread_download = 0;
            own->is_written |= writes;
            pages.start = ck_least(pages.start, ck_pages_around(own->range).start);
            pages.end = ck_greatest(pages.end, ck_pages_around(own->range).end);
            rest.start = own->range.end;
        }
    }
    ck_pages_lower(pages, CK_FOR_TRANSFERS, writes ? CK_OPEN : CK_READ_ONLY);
}

void ck_transfers_forget(ck_range range) {
    if (ck_options.transfers) {
        remove_arrays(range);
        ck_transfers_see_use(range, true);
    }
}

static void log_total(void *record, void *unused) {
    (void)unused;
    const total *own = record;
    ck_log("transfers\t%d\t%s\t%" PRId64 "\t%" PRId64 "\t%.9f\t%s", ck_site_logged(own->site),
           own->what, own->count, own->bytes, own->seconds, own->name);
}

// Once pages are no longer watched, it is not known what was read.
void ck_transfers_finish(void) {
    ck_row reason = CK_ROWS;
    if (!ck_pages_were_given_up(&reason)) {
        remove_arrays(CK_EVERYWHERE);
    }
    ck_index_each(&totals, log_total, NULL);
}

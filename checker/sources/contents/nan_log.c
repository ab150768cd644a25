#include "checker/sources/contents/nan_log.h"

#include "checker/engine/index.h"
#include "checker/process/log.h"
#include "checker/process/sites.h"

#include <inttypes.h>

typedef struct {
    uint64_t number;
    int64_t launch; // its number among the launches, or 0
    int64_t repeat; // from its line
    int site;
    ck_operation_kind kind;
    int real_bytes;
} operation;

typedef struct {
    uint64_t line;
    int64_t visits;
    int64_t watched;
    int looks_left;
} line_record;

static const char *const operation_kinds[] = {[CK_IS_KERNEL] = "kernel",
                                              [CK_IS_NODE] = "kernel",
                                              [CK_IS_KERNEL_OF_REGION] = "kernel",
                                              [CK_IS_REGION] = "region",
                                              [CK_IS_LIBRARY_CALL] = "library",
                                              [CK_IS_UPLOAD] = "upload",
                                              [CK_IS_COPY] = "copy",
                                              [CK_IS_REDUCTION] = "copy"};

static const char *const sighting_kinds[] = {
    [CK_FOUND_AFTER] = "after",       [CK_FOUND_BEFORE] = "before",
    [CK_LOADED] = "loaded",           [CK_STORED] = "stored",
    [CK_FIRST_LOAD] = "first load",   [CK_FIRST_STORE] = "first store",
    [CK_STORE_TO_WATCHED] = "watched"};

static operation recent[CK_NUMBERS];
static ck_index lines;
static ck_code_finder find_code;

void ck_nan_log_find_code_with(ck_code_finder finder) {
    find_code = finder;
}

static line_record *record_of(int site) {
    return ck_index_get(&lines, ck_site_line(site), sizeof(line_record));
}

// On a GPU, a region's kernel comes next, and is the launch.
uint64_t ck_nan_log_operation(const ck_operands *operands) {
    static uint64_t operations;
    static int64_t launches;
    operation own = {++operations, 0, ++record_of(operands->site)->visits, operands->site,
                     operands->kind};
    bool is_launch = operands->kind <= CK_IS_KERNEL_OF_REGION;
    for (int i = 0; i < operands->arrays.count; i++) {
        const ck_array_operand *array = &operands->arrays.items[i];
        own.real_bytes = array->may_change ? array->real_bytes ?: own.real_bytes : own.real_bytes;
        is_launch |= operands->kind == CK_IS_REGION && !array->is_on_host &&
                     ck_cuda_block_at(array->span.start) == NULL;
    }
    own.launch = is_launch ? ++launches : 0;
    recent[own.number % CK_NUMBERS] = own;
    return own.number;
}

// A buffer is known by its site, and by its address or that of the host's copy.
static int64_t address_of(const ck_block *block) {
    return block->host != 0 ? block->host : block->range.start;
}

void ck_nan_log_input(int site, const ck_block *block) {
    ck_log("nan_input\t%" PRIu64 "\t%d\t%" PRId64, ck_site_line(site), block->site,
           address_of(block));
}

// The kernels of a graph all have the number of its first.
static const operation *operation_at(ck_sighting sighting, int *site) {
    const operation *first = &recent[sighting.number];
    for (uint64_t number = first->number; sighting.pc != 0; number++) {
        const operation *node = &recent[number % CK_NUMBERS];
        if (node->number != number || node->kind != CK_IS_NODE) {
            break;
        }
        *site = find_code(node->site, (int64_t)sighting.pc, true);
        if (*site != 0) {
            return node;
        }
    }
    *site = sighting.pc != 0 ? find_code(first->site, (int64_t)sighting.pc, false) : first->site;
    return first;
}

void ck_nan_log_sighting(ck_sighting sighting) {
    const int64_t address = (int64_t)sighting.address;
    const ck_block *block = ck_block_at(address);
    int site = 0;
    const operation *own = operation_at(sighting, &site);
    if (block == NULL || block->is_private) {
        return;
    }
    if (sighting.kind == CK_FOUND_AFTER && own->launch != 0 && !sighting.is_likely_chance) {
        record_of(own->site)->watched = address;
        record_of(own->site)->looks_left = CK_LOOKS_AFTER_A_NAN;
    }
    ck_log("nan_buffer\t%d\t%" PRId64 "\t%" PRId64 "\t%s", ck_site_logged(block->site),
           address_of(block), ck_range_size(block->range), block->name);
    ck_log("nan_operation\t%" PRIu64 "\t%d\t%s\t%" PRId64 "\t%" PRId64 "\t%d\t%" PRIu64,
           own->number, ck_site_logged(own->site), operation_kinds[own->kind], own->launch,
           own->repeat, own->real_bytes, ck_site_line(own->site));
    ck_log("nan_sighting\t%s\t%d\t%" PRId64 "\t%llu\t%d\t%d\t%u\t%d\t%d",
           sighting_kinds[sighting.kind], ck_site_logged(site), address - block->range.start,
           sighting.bits, sighting.bytes, sighting.word, sighting.block, sighting.thread,
           block->first_use == own->number);
}

int64_t ck_nan_log_take_watch(int site) {
    line_record *own = record_of(site);
    if (own->looks_left == 0) {
        return 0;
    }
    own->looks_left--;
    return own->watched;
}

#include "checker/sources/openmp/on_host.h"

#include "checker/engine/index.h"
#include "checker/engine/ranges.h"
#include "checker/sources/blocks.h"
#include "checker/sources/contents/inspection.h"

typedef struct {
    ck_range range;
    int references;
    const char *name;
} section;

typedef struct {
    uint64_t key;
    char text[sizeof((ck_block){0}.name)];
} kept_name;

static ck_ranges sections;

static bool is_followed(const ck_map_list *list) {
    return list->device < 0 && ck_options.trace;
}

static bool is_data(const ck_map_list *list, int i) {
    const int64_t others = CK_MAP_LITERAL | CK_MAP_PRIVATE | CK_MAP_ATTACH | CK_MAP_NON_CONTIGUOUS;
    return !(list->items.types[i] & others) && list->items.starts[i] != 0;
}

static const char *name_of(const ck_map_list *list, int i) {
    static ck_index names;
    kept_name name = {0};
    ck_item_name(list, i, name.text, sizeof name.text);
    name.key = ck_key_of_text(0, name.text);
    kept_name *kept = ck_index_get(&names, name.key, sizeof name);
    *kept = name;
    return kept->text;
}

void ck_host_sections_begin(const ck_map_list *list) {
    for (int i = 0; is_followed(list) && i < list->count; i++) {
        if (is_data(list, i) && list->items.sizes[i] > 0) {
            section *own = ck_ranges_at(&sections, list->items.starts[i]);
            if (own == NULL) {
                own = ck_ranges_add(&sections, ck_item_range(list, i), sizeof *own);
                own->name = name_of(list, i);
            }
            own->references++;
        }
    }
}

void ck_host_sections_end(const ck_map_list *list) {
    for (int i = 0; is_followed(list) && i < list->count; i++) {
        section *own = is_data(list, i) ? ck_ranges_at(&sections, list->items.starts[i]) : NULL;
        if (own != NULL && (--own->references == 0 || (list->items.types[i] & CK_MAP_DELETE))) {
            ck_ranges_remove(&sections, own);
        }
    }
}

// As on a device, a bare pointer stands for all of its mapping.
static void add_item(ck_operands *operands, const ck_map_list *list, int i) {
    const section *mapped = ck_ranges_at(&sections, list->items.starts[i]);
    ck_range range = ck_item_range(list, i);
    if (mapped != NULL) {
        range = list->items.sizes[i] > 0 ? ck_range_within(range, mapped->range) : mapped->range;
    }
    bool is_new = ck_range_size(range) > 0;
    for (int k = 0; k < operands->arrays.count; k++) {
        is_new &= operands->arrays.items[k].span.start != range.start;
    }
    if (is_new) {
        const char *name = mapped != NULL ? mapped->name : name_of(list, i);
        const ck_array_operand array = {ck_span_of_range(range), true, true, true, .name = name};
        CK_APPEND(operands->arrays, array);
    }
}

// Only LLVM's runtime leaves the region to its caller. One with no teams has -1 for their number.
void ck_region_run_on_host(ck_call *call, const ck_map_list *list) {
    if (!ck_options.trace) {
        ck_forward(call);
        return;
    }
    ck_operands operands = {CK_IS_REGION, ck_site_of(&call->operation),
                            .arguments = ck_items_hash_of_values(list)};
    for (int i = 0; i < list->count; i++) {
        if (is_data(list, i)) {
            add_item(&operands, list, i);
        }
    }
    ck_inspect_before(&operands);
    ck_forward(call);
    if (!ck_is_named(call, "__tgt_")) {
        ck_inspect_after(&operands, true);
        return;
    }
    const bool has_team = !ck_is_named(call, "_kernel") || ck_int(call, 2) != -1;
    ck_inspect_after_next_team(operands);
    if (!has_team) {
        ck_inspect_after_next_team((ck_operands){0});
    }
}

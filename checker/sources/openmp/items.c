#include "checker/sources/openmp/items.h"

#include "checker/sources/blocks.h"
#include "offload/random.h"

#include <stdio.h>
#include <string.h>

bool ck_item_is_storage(const ck_map_list *list, int i) {
    const int64_t other = CK_MAP_PRIVATE | CK_MAP_LITERAL | CK_MAP_NON_CONTIGUOUS | CK_MAP_ATTACH;
    return list->device >= 0 && list->items.sizes[i] > 0 && (list->items.types[i] & other) == 0;
}

ck_mapping *ck_mapping_of_item(const ck_map_list *list, int i) {
    return ck_item_is_storage(list, i) ? ck_mapping_at(list->device, list->items.starts[i]) : NULL;
}

ck_range ck_item_range(const ck_map_list *list, int i) {
    return (ck_range){list->items.starts[i], list->items.starts[i] + list->items.sizes[i]};
}

bool ck_item_has_mapper(const ck_map_list *list, int i) {
    return list->items.mappers != NULL && list->items.mappers[i] != 0;
}

bool ck_items_are_plain(const ck_map_list *list) {
    bool plain = true;
    for (int i = 0; i < list->count; i++) {
        plain &= !ck_item_has_mapper(list, i) && !(list->items.types[i] & CK_MAP_NON_CONTIGUOUS);
    }
    return plain;
}

// What the table lacks may still be present, through a mapper or in a library's variable.
bool ck_item_is_new(const ck_map_list *list, int i) {
    const ck_range host = ck_item_range(list, i);
    return ck_item_is_storage(list, i) &&
           ck_mapping_within(list->device, host.start, ck_range_size(host)) == NULL &&
           !list->runtime->is_present(list->device, host.start);
}

uint64_t ck_items_hash_of_values(const ck_map_list *list) {
    uint64_t hash = 0;
    for (int i = 0; i < list->count; i++) {
        const uint32_t low_half = (uint32_t)list->items.starts[i]; // the rest may be unset
        if ((list->items.types[i] & CK_MAP_LITERAL) && ck_block_at(list->items.starts[i]) == NULL) {
            hash = sd_random_bits(hash, list->items.sizes[i] >= 4 ? low_half : low_half & 0xff);
        }
    }
    return hash;
}

void ck_item_name(const ck_map_list *list, int i, char *name, size_t room) {
    const char *text = list->items.names != NULL ? list->items.names[i] : NULL;
    const bool is_known = text != NULL && text[0] == ';' && strncmp(text, ";unknown;", 9) != 0;
    snprintf(name, room, "%.*s", is_known ? (int)strcspn(text + 1, ";\t\n") : 0,
             is_known ? text + 1 : "");
}

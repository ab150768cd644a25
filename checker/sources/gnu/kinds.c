#include "checker/sources/gnu/kinds.h"

// From gomp-constants.h.
enum {
    DIRECTIONS = CK_GNU_TO | CK_GNU_FROM, // these are LLVM's bits too
    POINTER = 4,
    DESCRIPTOR = 5,
    PRESENT = 6,
    DEVICE_POINTER = 8, // the address of one
    IF_PRESENT = 11,
    FIRSTPRIVATE = 12,
    FIRSTPRIVATE_VALUE = 13,
    USE_DEVICE_POINTER = 14,
    EMPTY_SECTION = 15,
    ALWAYS = 0x10,
    STRUCTURE = 0x1c,
    ALWAYS_POINTER = 0x1d,
    DELETE_EMPTY_SECTION = 0x1f,
    DETACH = 0x51,
    ATTACH_EMPTY_SECTION = 0x52,
    POINTER_TO_EMPTY_SECTION = 0x53,
    IMPLICIT = 0x60,
};

// One that is not known is taken to copy what can't be told.
static int64_t type_of(int kind) {
    if (kind == (CK_GNU_FORCE | CK_GNU_FROM)) {
        return CK_MAP_FROM | CK_MAP_DELETE;
    }
    kind &= ~CK_GNU_FORCE;
    switch (kind) {
    case PRESENT:
        return CK_MAP_PRESENT;
    case DESCRIPTOR:
        return CK_MAP_TO | CK_MAP_OPAQUE;
    case CK_GNU_DELETE:
    case DELETE_EMPTY_SECTION:
        return CK_MAP_DELETE;
    case CK_GNU_RELEASE:
    case EMPTY_SECTION:
    case IF_PRESENT:
        return 0;
    case FIRSTPRIVATE:
    case DEVICE_POINTER:
        return CK_MAP_PRIVATE | CK_MAP_TO;
    case FIRSTPRIVATE_VALUE:
    case USE_DEVICE_POINTER:
    case CK_GNU_DEVICE_ADDRESS:
    case STRUCTURE:
    case DETACH:
        return CK_MAP_LITERAL | CK_MAP_IMPLICIT;
    case POINTER:
    case ALWAYS_POINTER:
    case CK_GNU_ATTACH:
    case ATTACH_EMPTY_SECTION:
    case POINTER_TO_EMPTY_SECTION:
        return CK_MAP_ATTACH;
    default:
        break;
    }
    const int manner = kind & ~DIRECTIONS;
    if (manner != 0 && manner != ALWAYS && manner != IMPLICIT) {
        return CK_MAP_NON_CONTIGUOUS;
    }
    return (kind & DIRECTIONS) | (manner == ALWAYS ? CK_MAP_ALWAYS : 0) |
           (manner == IMPLICIT ? CK_MAP_IMPLICIT : 0);
}

// The runtime puts these into the block of the construct's other items.
static bool has_unlisted_storage(ck_gnu_items given) {
    bool found = false;
    for (int i = 0; i < given.count; i++) {
        const int kind = given.kinds[i] & UINT8_MAX;
        found |= kind == POINTER || kind == POINTER_TO_EMPTY_SECTION || kind == FIRSTPRIVATE;
    }
    return found;
}

ck_map_list ck_gnu_list_of(ck_gnu_items given) {
    const int count = (int)given.count;
    int64_t *bases = ck_allocated(calloc(4 * (size_t)count + 1, sizeof *bases));
    int64_t *starts = bases + count;
    int64_t *sizes = starts + count;
    int64_t *types = sizes + count;
    ck_gnu_note *notes = ck_allocated(calloc(count + 1, sizeof *notes));
    const int64_t packed = has_unlisted_storage(given) ? CK_MAP_PACKED : 0;
    int64_t members = 0; // that are still to come, of a structure
    for (int i = 0; i < count; i++) {
        const int kind = given.kinds[i] & UINT8_MAX;
        bases[i] = starts[i] = given.addresses[i];
        types[i] = type_of(kind) | packed;
        const bool has_size = !(types[i] & (CK_MAP_LITERAL | CK_MAP_ATTACH)) && starts[i] != 0;
        sizes[i] = has_size && kind != IF_PRESENT ? given.sizes[i] : 0;
        // A pointer's size is the offset of the section in what it points to.
        if ((types[i] & CK_MAP_ATTACH) && bases[i] != 0) {
            starts[i] = *(const int64_t *)ck_address(bases[i]) + given.sizes[i];
        }
        notes[i] = (ck_gnu_note){given.kinds[i] & ~UINT8_MAX, members-- <= 0 && kind != DESCRIPTOR};
        members = kind == STRUCTURE ? given.sizes[i] : members;
    }
    return (ck_map_list){.count = count, .items = {bases, starts, sizes, types}, .notes = notes};
}

void ck_gnu_list_free(ck_map_list list) {
    free((void *)list.items.bases);
    free(list.notes);
}

static bool overlaps_another(const ck_map_list *list, int i) {
    bool found = false;
    for (int other = 0; other < list->count; other++) {
        const ck_range both = ck_range_within(ck_item_range(list, i), ck_item_range(list, other));
        found |= other != i && ck_range_size(both) > 0;
    }
    return found;
}

bool ck_gnu_can_be_apart(const ck_map_list *list, int i) {
    return ((const ck_gnu_note *)list->notes)[i].stands_alone && !overlaps_another(list, i);
}

void ck_gnu_set_apart(const ck_map_list *list, int i) {
    ((ck_gnu_note *)list->notes)[i].is_apart = true;
    ((int64_t *)list->items.types)[i] &= ~CK_MAP_PACKED;
}

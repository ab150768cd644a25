#include "checker/sources/mpi/datatypes.h"

#include "checker/engine/index.h"
#include "checker/process/lock.h"

// Both libraries number these in this order. Only Fortran 77 makes those that end in _INTEGER.
typedef enum {
    NAMED,
    DUP,
    CONTIGUOUS,
    VECTOR,
    HVECTOR_INTEGER,
    HVECTOR,
    INDEXED,
    HINDEXED_INTEGER,
    HINDEXED,
    INDEXED_BLOCK,
    STRUCT_INTEGER,
    STRUCT,
    SUBARRAY,
    DARRAY,
    F90_REAL,
    F90_COMPLEX,
    F90_INTEGER,
    RESIZED,
    HINDEXED_BLOCK,
} combiner;

typedef struct {
    combiner combiner;
    int64_t integers;
    int64_t addresses;
    int64_t large_counts;
    int64_t types;
} envelope;

// The constructor's arguments. Its integers, addresses and large counts, one after the other, are
// in the order of its parameters, except for a subarray's and a distributed array's.
typedef struct {
    envelope envelope;
    int64_t *numbers;
    char *types;
} recipe;

typedef struct {
    uint64_t key;
    ck_datatype datatype;
} known_type;

static ck_index known_types;

// The older routine fails on a type that was made with large counts.
static envelope envelope_of(ck_handle type) {
    envelope found = {0};
    int number = ck_mpi.first_combiner;
    if (ck_pmpi.Type_get_envelope_c != NULL) {
        ck_pmpi.Type_get_envelope_c(type, &found.integers, &found.addresses, &found.large_counts,
                                    &found.types, &number);
    } else {
        int counts[3] = {0};
        ck_pmpi.Type_get_envelope(type, &counts[0], &counts[1], &counts[2], &number);
        found = (envelope){.integers = counts[0], .addresses = counts[1], .types = counts[2]};
    }
    found.combiner = number - ck_mpi.first_combiner;
    return found;
}

static bool is_predefined(combiner kind) {
    return kind == NAMED || (F90_REAL <= kind && kind <= F90_INTEGER);
}

static recipe recipe_of(ck_handle type, envelope sizes) {
    const int64_t count = sizes.integers + sizes.addresses + sizes.large_counts;
    const recipe made = {sizes, ck_allocated(calloc(count + 1, sizeof(int64_t))),
                         ck_allocated(calloc(sizes.types + 1, sizeof(ck_handle)))};
    int *integers = ck_allocated(calloc(sizes.integers + 1, sizeof(int)));
    int64_t *addresses = made.numbers + sizes.integers;
    if (ck_pmpi.Type_get_contents_c != NULL) {
        ck_pmpi.Type_get_contents_c(type, sizes.integers, sizes.addresses, sizes.large_counts,
                                    sizes.types, integers, addresses, addresses + sizes.addresses,
                                    made.types);
    } else {
        ck_pmpi.Type_get_contents(type, (int)sizes.integers, (int)sizes.addresses, (int)sizes.types,
                                  integers, addresses, made.types);
    }
    for (int64_t i = 0; i < sizes.integers; i++) {
        made.numbers[i] = integers[i];
    }
    free(integers);
    return made;
}

static void free_recipe(const recipe *made) {
    for (int64_t i = 0; i < made->envelope.types; i++) {
        const ck_handle type = ck_handle_at(made->types, i);
        if (ck_is_datatype(type) && !is_predefined(envelope_of(type).combiner)) {
            ck_pmpi.Type_free(made->types + i * ck_mpi.handle_bytes);
        }
    }
    free(made->numbers);
    free(made->types);
}

static ck_datatype decode(ck_handle type);

static void add_elements(ck_layout *layout, const ck_datatype *element, int64_t offset,
                         int64_t count) {
    ck_layout_add_copies(layout, &element->layout, (ck_copies){offset, count, element->extent});
}

static void repeat(ck_layout *layout, ck_copies copies) {
    ck_layout part = *layout;
    *layout = (ck_layout){0};
    ck_layout_add_copies(layout, &part, copies);
    free(part.items);
}

static void lay_out_blocks(ck_layout *layout, const recipe *made, const ck_datatype *element) {
    const combiner kind = made->envelope.combiner;
    const bool has_one_length = kind == INDEXED_BLOCK || kind == HINDEXED_BLOCK;
    const int64_t unit = kind == INDEXED || kind == INDEXED_BLOCK ? element->extent : 1;
    const int64_t count = made->numbers[0];
    const int64_t *lengths = made->numbers + 1;
    const int64_t *places = lengths + (has_one_length ? 1 : count);
    for (int64_t i = 0; i < count; i++) {
        add_elements(layout, element, places[i] * unit, lengths[has_one_length ? 0 : i]);
    }
}

static void lay_out_struct(ck_layout *layout, const recipe *made) {
    const int64_t count = made->numbers[0];
    for (int64_t i = 0; i < count; i++) {
        const ck_datatype member = decode(ck_handle_at(made->types, i));
        add_elements(layout, &member, made->numbers[1 + count + i], made->numbers[1 + i]);
        free(member.layout.items);
    }
}

static void lay_out_subarray(ck_layout *layout, const recipe *made, const ck_datatype *element) {
    const int64_t dimensions = made->numbers[0];
    const bool is_fortran = made->numbers[made->envelope.integers - 1] == ck_mpi.fortran_order;
    const int64_t *sizes = made->numbers + (made->envelope.large_counts > 0 ? 2 : 1);
    const int64_t *counts = sizes + dimensions;
    const int64_t *starts = counts + dimensions;
    add_elements(layout, element, 0, 1);
    int64_t stride = element->extent;
    for (int64_t step = 0; step < dimensions; step++) {
        const int64_t i = is_fortran ? step : dimensions - 1 - step;
        repeat(layout, (ck_copies){starts[i] * stride, counts[i], stride});
        stride *= sizes[i];
    }
}

typedef struct {
    int64_t size;
    int64_t block; // the processes take blocks of this length in turn
    int64_t processes;
    int64_t own; // this one's number among them
    int64_t stride;
} axis;

// Repeats the layout for each index that this process owns. The last block may be short.
static void distribute(ck_layout *layout, axis along) {
    const int64_t round = along.block * along.processes;
    const int64_t first = along.own * along.block;
    const int64_t whole = (along.size - first + round - along.block) / round;
    const int64_t last = first + whole * round;
    ck_layout rest = {0};
    ck_layout_add_copies(&rest, layout,
                         (ck_copies){last * along.stride, along.size - last, along.stride});
    repeat(layout, (ck_copies){first * along.stride, along.block, along.stride});
    repeat(layout, (ck_copies){0, whole, round * along.stride});
    ck_layout_add_copies(layout, &rest, (ck_copies){.count = 1});
    free(rest.items);
}

// The grid of processes is in C's order, whatever the array's is.
static void lay_out_darray(ck_layout *layout, const recipe *made, const ck_datatype *element) {
    const int64_t dimensions = made->numbers[2];
    const bool has_large_sizes = made->envelope.large_counts > 0;
    const bool is_fortran = made->numbers[made->envelope.integers - 1] == ck_mpi.fortran_order;
    const int64_t *sizes = made->numbers + (has_large_sizes ? made->envelope.integers : 3);
    const int64_t *ways = made->numbers + 3 + (has_large_sizes ? 0 : dimensions);
    const int64_t *blocks = ways + dimensions;
    const int64_t *grid = blocks + dimensions;
    add_elements(layout, element, 0, 1);
    int64_t stride = element->extent;
    for (int64_t step = 0; step < dimensions; step++) {
        const int64_t i = is_fortran ? step : dimensions - 1 - step;
        int64_t rank = made->numbers[1];
        for (int64_t later = i + 1; later < dimensions; later++) {
            rank /= grid[later];
        }
        const bool is_cyclic = ways[i] == ck_mpi.in_blocks + 1;
        const bool has_block = ways[i] != ck_mpi.in_blocks + 2 && blocks[i] != ck_mpi.default_block;
        const int64_t usual = is_cyclic ? 1 : (sizes[i] + grid[i] - 1) / grid[i];
        distribute(layout, (axis){sizes[i], has_block ? blocks[i] : usual, grid[i], rank % grid[i],
                                  stride});
        stride *= sizes[i];
    }
}

static void lay_out(ck_layout *layout, const recipe *made) {
    const combiner kind = made->envelope.combiner;
    if (kind == STRUCT || kind == STRUCT_INTEGER) {
        lay_out_struct(layout, made);
        return;
    }
    const int64_t *numbers = made->numbers;
    const ck_datatype element = decode(ck_handle_at(made->types, 0));
    if (kind == DUP || kind == RESIZED || kind == CONTIGUOUS) {
        add_elements(layout, &element, 0, kind == CONTIGUOUS ? numbers[0] : 1);
    } else if (kind == VECTOR || kind == HVECTOR || kind == HVECTOR_INTEGER) {
        const int64_t unit = kind == VECTOR ? element.extent : 1;
        add_elements(layout, &element, 0, numbers[1]);
        repeat(layout, (ck_copies){0, numbers[0], numbers[2] * unit});
    } else if (kind == SUBARRAY) {
        lay_out_subarray(layout, made, &element);
    } else if (kind == DARRAY) {
        lay_out_darray(layout, made, &element);
    } else {
        lay_out_blocks(layout, made, &element);
    }
    free(element.layout.items);
}

static ck_piece true_extent_of(ck_handle type, int64_t size) {
    int64_t start = 0;
    int64_t extent = 0;
    ck_pmpi.Type_get_true_extent_x(type, &start, &extent);
    return (ck_piece){ck_span_of(start, extent), .partial = size != extent};
}

// This runs without the lock.
static ck_datatype decode(ck_handle type) {
    ck_datatype decoded = {0};
    int64_t size = 0;
    int64_t lower_bound = 0;
    if (!ck_is_datatype(type) || ck_pmpi.Type_size_x(type, &size) != 0 || size <= 0) {
        return decoded;
    }
    decoded.size = size;
    ck_pmpi.Type_get_extent_x(type, &lower_bound, &decoded.extent);
    const envelope sizes = envelope_of(type);
    if (is_predefined(sizes.combiner) || sizes.combiner > HINDEXED_BLOCK) {
        ck_layout_add(&decoded.layout, true_extent_of(type, size));
        return decoded;
    }
    const recipe made = recipe_of(type, sizes);
    lay_out(&decoded.layout, &made);
    free_recipe(&made);
    ck_layout_tidy(&decoded.layout);
    return decoded;
}

const ck_datatype *ck_datatype_of(ck_handle type) {
    known_type *known = ck_index_find(&known_types, type);
    if (known == NULL) {
        const ck_datatype decoded = CK_IGNORED(decode(type));
        known = ck_index_get(&known_types, type, sizeof *known);
        free(known->datatype.layout.items); // another thread may have been quicker
        known->datatype = decoded;
    }
    return &known->datatype;
}

void ck_datatype_forget(ck_handle type) {
    known_type *known = ck_index_find(&known_types, type);
    if (known != NULL) {
        free(known->datatype.layout.items);
        ck_index_remove(&known_types, type);
    }
}

// Makes random nested datatypes, and holds their decoded bytes against those that MPI_Pack reads.
#include "checker/interpose/modules.h"
#include "checker/process/lock.h"
#include "checker/sources/mpi/datatypes.h"
#include "offload/random.h"

#include <mpi.h>
#include <string.h>

enum {
    TRIALS = 3000,
    MOST_BLOCKS = 4,
    DEEPEST = 5,
    MOST_BYTES = 1 << 18,
    CONSTRUCTORS = 14,
};

static const uint64_t seed = 20;

static int between(int least, int most) {
    static uint64_t draws;
    return least + (int)(sd_random_bits(seed, ++draws) % (most - least + 1));
}

static MPI_Datatype random_type(int depth);

static MPI_Datatype random_subarray(MPI_Datatype element) {
    const int dimensions = between(1, 3);
    int sizes[3];
    int counts[3];
    int starts[3];
    for (int i = 0; i < 3; i++) {
        sizes[i] = between(1, 5);
        counts[i] = between(1, sizes[i]);
        starts[i] = between(0, sizes[i] - counts[i]);
    }
    const int order = between(0, 1) ? MPI_ORDER_C : MPI_ORDER_FORTRAN;
    MPI_Datatype made = MPI_DATATYPE_NULL;
#if MPI_VERSION >= 4
    if (between(0, 1)) {
        MPI_Type_create_subarray_c(dimensions, (MPI_Count[]){sizes[0], sizes[1], sizes[2]},
                                   (MPI_Count[]){counts[0], counts[1], counts[2]},
                                   (MPI_Count[]){starts[0], starts[1], starts[2]}, order, element,
                                   &made);
        return made;
    }
#endif
    MPI_Type_create_subarray(dimensions, sizes, counts, starts, order, element, &made);
    return made;
}

// Each process owns at least one element.
static MPI_Datatype random_darray(MPI_Datatype element) {
    const int dimensions = between(1, 3);
    int sizes[3] = {0};
    int ways[3];
    int blocks[3];
    int grid[3];
    int processes = 1;
    for (int i = 0; i < dimensions; i++) {
        const int way = between(0, 2);
        const int block = between(1, 3);
        ways[i] = (int[]){MPI_DISTRIBUTE_NONE, MPI_DISTRIBUTE_BLOCK, MPI_DISTRIBUTE_CYCLIC}[way];
        grid[i] = way == 0 ? 1 : between(1, 3);
        sizes[i] = (grid[i] - 1) * block + between(1, way == 2 ? 8 : block);
        const bool is_usual = way != 1 || sizes[i] == grid[i] * block;
        blocks[i] = is_usual && between(0, 1) ? MPI_DISTRIBUTE_DFLT_DARG : block;
        processes *= grid[i];
    }
    const int order = between(0, 1) ? MPI_ORDER_C : MPI_ORDER_FORTRAN;
    const int rank = between(0, processes - 1);
    MPI_Datatype made = MPI_DATATYPE_NULL;
#if MPI_VERSION >= 4
    if (between(0, 1)) {
        MPI_Type_create_darray_c(processes, rank, dimensions,
                                 (MPI_Count[]){sizes[0], sizes[1], sizes[2]}, ways, blocks, grid,
                                 order, element, &made);
        return made;
    }
#endif
    MPI_Type_create_darray(processes, rank, dimensions, sizes, ways, blocks, grid, order, element,
                           &made);
    return made;
}

static MPI_Datatype random_struct(int depth, int count, int *lengths, MPI_Aint *offsets) {
    MPI_Datatype members[MOST_BLOCKS];
    for (int i = 0; i < count; i++) {
        members[i] = random_type(between(0, depth - 1));
    }
    MPI_Datatype made = MPI_DATATYPE_NULL;
    MPI_Type_create_struct(count, lengths, offsets, members, &made);
    for (int i = 0; i < count; i++) {
        MPI_Type_free(&members[i]);
    }
    return made;
}

static MPI_Datatype made_from(MPI_Datatype element, int depth) {
    const int count = between(1, MOST_BLOCKS);
    int lengths[MOST_BLOCKS];
    int places[MOST_BLOCKS];
    MPI_Aint offsets[MOST_BLOCKS];
    for (int i = 0; i < MOST_BLOCKS; i++) {
        lengths[i] = between(i == 0, 3);
        places[i] = between(-4, 9);
        places[i] -= places[i] == -1; // Open MPI 5.0 packs a stride of -1 byte as if it were 1
        offsets[i] = (MPI_Aint)8 * between(-20, 40);
    }
    MPI_Datatype made = MPI_DATATYPE_NULL;
    switch (between(1, CONSTRUCTORS)) {
    case 1:
        MPI_Type_contiguous(count, element, &made);
        break;
    case 2:
        MPI_Type_vector(count, lengths[0], places[0], element, &made);
        break;
    case 3:
        MPI_Type_create_hvector(count, lengths[0], offsets[0], element, &made);
        break;
    case 4:
        MPI_Type_indexed(count, lengths, places, element, &made);
        break;
    case 5:
        MPI_Type_create_hindexed(count, lengths, offsets, element, &made);
        break;
    case 6:
        MPI_Type_create_indexed_block(count, lengths[0], places, element, &made);
        break;
    case 7:
        MPI_Type_create_hindexed_block(count, lengths[0], offsets, element, &made);
        break;
    case 8:
        MPI_Type_create_resized(element, offsets[0], (MPI_Aint)8 * between(1, 12), &made);
        break;
    case 9:
        MPI_Type_dup(element, &made);
        break;
    case 10:
        return random_struct(depth, count, lengths, offsets);
#if MPI_VERSION >= 4
    case 11:
        MPI_Type_vector_c(count, lengths[0], places[0], element, &made);
        break;
#endif
    case 12:
        return random_darray(element);
    default:
        return random_subarray(element);
    }
    return made;
}

// It is always a derived type, and so can be freed.
static MPI_Datatype random_type(int depth) {
    MPI_Datatype made = MPI_DATATYPE_NULL;
    if (depth == 0) {
        const MPI_Datatype named[] = {MPI_CHAR, MPI_SHORT, MPI_INT, MPI_DOUBLE};
        MPI_Type_contiguous(1, named[between(0, 3)], &made);
        return made;
    }
    MPI_Datatype element = random_type(depth - 1);
    made = made_from(element, depth);
    MPI_Type_free(&element);
    return made;
}

// Each of three passes packs one byte of every source byte's offset. Unpacking would be simpler,
// but a type that overlaps itself may only be sent.
static void mark_packed(char *marks, ck_range range, MPI_Datatype type, int count, int size) {
    const int64_t bytes = range.end - range.start;
    unsigned char *source = ck_allocated(malloc(bytes));
    unsigned char *packed = ck_allocated(malloc(size));
    int *offsets = ck_allocated(calloc(size, sizeof(int)));
    for (int shift = 0; shift < 24; shift += 8) {
        for (int64_t i = 0; i < bytes; i++) {
            source[i] = i >> shift;
        }
        int position = 0;
        MPI_Pack(source - range.start, count, type, packed, size, &position, MPI_COMM_SELF);
        for (int i = 0; i < size; i++) {
            offsets[i] |= packed[i] << shift;
        }
    }
    for (int i = 0; i < size; i++) {
        marks[offsets[i]] = 1;
    }
    free(source);
    free(packed);
    free(offsets);
}

static bool mark_decoded(char *marks, ck_range range, const ck_layout *layout) {
    for (int i = 0; i < layout->count; i++) {
        const ck_span *span = &layout->items[i].span;
        if (layout->items[i].partial || span->start < range.start ||
            ck_span_end(span) > range.end) {
            return false;
        }
        for (int64_t run = 0; run < ck_span_runs(span); run++) {
            memset(marks + (ck_span_run_start(span, run) - range.start), 1, span->width);
        }
    }
    return true;
}

static ck_layout decoded(MPI_Datatype type, int count) {
    ck_layout layout = {0};
    ck_lock();
    const ck_datatype *element = ck_datatype_of(ck_handle_at(&type, 0));
    ck_layout_add_copies(&layout, &element->layout, (ck_copies){0, count, element->extent});
    ck_datatype_forget(ck_handle_at(&type, 0));
    ck_unlock();
    ck_layout_tidy(&layout);
    return layout;
}

static int compared;

static bool agrees(MPI_Datatype type, int count) {
    MPI_Datatype whole = MPI_DATATYPE_NULL;
    MPI_Count start = 0;
    MPI_Count bytes = 0;
    MPI_Count size = 0;
    MPI_Type_contiguous(count, type, &whole);
    MPI_Type_get_true_extent_x(whole, &start, &bytes);
    MPI_Type_size_x(whole, &size);
    MPI_Type_free(&whole);
    if (bytes > MOST_BYTES || size > MOST_BYTES) {
        return true;
    }
    compared++;
    const ck_range range = {start, start + bytes};
    char *marks = ck_allocated(calloc(2, bytes));
    const ck_layout layout = decoded(type, count);
    mark_packed(marks, range, type, count, (int)size);
    const bool same =
        mark_decoded(marks + bytes, range, &layout) && memcmp(marks, marks + bytes, bytes) == 0;
    free(layout.items);
    free(marks);
    return same;
}

static bool too_many_blocks_give_a_partial_piece(void) {
    static int places[2 * CK_MOST_LAYOUT_PIECES];
    const int count = sizeof places / sizeof *places;
    for (int i = 0; i < count; i++) {
        places[i] = 5 + 2 * i;
    }
    MPI_Datatype type = MPI_DATATYPE_NULL;
    MPI_Type_create_indexed_block(count, 1, places, MPI_CHAR, &type);
    const ck_layout layout = decoded(type, 1);
    const ck_span whole = ck_span_of(5, 2 * count - 1);
    const bool is_right = layout.count == 1 && layout.items[0].partial &&
                          ck_span_equal(&layout.items[0].span, &whole);
    free(layout.items);
    MPI_Type_free(&type);
    return is_right;
}

int main(int argc, char **argv) {
    MPI_Init(&argc, &argv);
    ck_modules_refresh();
    ck_lock();
    const bool is_known = ck_mpi_is_known();
    ck_unlock();
    int failures = !is_known || !too_many_blocks_give_a_partial_piece();
    for (int trial = 0; is_known && trial < TRIALS; trial++) {
        MPI_Datatype type = random_type(between(1, DEEPEST));
        MPI_Type_commit(&type);
        if (!agrees(type, between(1, 3))) {
            fprintf(stderr, "Type %d has other bytes than MPI packs\n", trial);
            failures++;
        }
        MPI_Type_free(&type);
    }
    printf("%d types compared, %d failures\n", compared, failures);
    MPI_Finalize();
    return failures > 0 || compared < TRIALS / 2;
}

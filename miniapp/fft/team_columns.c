#include "miniapp/fft/team_columns.h"

#include "miniapp/fft/butterflies.h"
#include "offload/team.h"

#include <limits.h>
#include <omp.h>
#include <stdint.h>

// Element i of column c is at data[i * stride + c]. In a pruned view, those from `length` on are
// zero, and not kept.
typedef struct {
    sd_complex *data;
    int stride;
    int length;
    bool pruned;
} column_view;

// What all threads of a team know of the tile in hand.
typedef struct {
    const pw_column_plan *plan;
    int width; // columns, which may be fewer at the end of a row
    column_view in_box;
    column_view in_team;
    double *field; // at i0 = 0 of the first column
    double weight;
    bool multiply;
} tile_work;

typedef enum {
    TO_REAL_SPACE,
    IN_REAL_SPACE, // the last stage there, the job, and the first stage back
    FROM_REAL_SPACE,
} stage_kind;

// One butterfly of one column.
typedef struct {
    int column;
    int number;
    int first; // of its elements
    int span;
    int twiddle_step;
    pw_roots roots;
} butterfly;

// The loops below step their indices. Products would be hoisted, and each would cost a register.

PW_INLINE void load(int radix, column_view view, butterfly at, sd_complex *x) {
    int i = at.first;
    PW_UNROLLED for (int k = 0; k < radix; k++, i += at.span) {
        const int offset = i * view.stride + at.column;
        x[k] = !view.pruned || i < view.length ? pw_read(view.data, offset) : (sd_complex){0, 0};
    }
}

// A negative exponent gives the same results in another order, which `reflect` asks for.
PW_INLINE void store(int radix, column_view view, butterfly at, const sd_complex *x, bool reflect) {
    int i = at.first;
    PW_UNROLLED for (int k = 0; k < radix; k++, i += at.span) {
        const int offset = i * view.stride + at.column;
        if (!view.pruned || i < view.length) {
            view.data[offset] = x[reflect ? (radix - k) % radix : k];
        }
    }
}

PW_INLINE void twiddle(int radix, butterfly at, sd_complex *x, bool backwards) {
    int index = at.twiddle_step;
    PW_UNROLLED for (int k = 1; k < radix; k++, index += at.twiddle_step) {
        const sd_complex root = pw_read(at.roots.at, index);
        x[k] = pw_times(x[k], backwards ? pw_conjugate(root) : root);
    }
}

// |a + ib|^2 = a^2 + b^2, so a pair of real bands needs no separating.
PW_INLINE void do_job(int radix, const tile_work *tile, butterfly at, sd_complex *x) {
    const int *grid = tile->plan->shape.grid;
    const int plane = grid[1] * grid[2];
    const int first = tile->plan->first_point[at.number] * plane + at.column;
    const int step = at.roots.step * plane;
    double values[PW_LARGEST_RADIX];
    PW_UNROLLED for (int k = 0, point = first; k < radix; k++, point += step) {
        values[k] = tile->field[point];
    }

    pw_butterfly(radix, at.roots, x);
    if (tile->multiply) {
        PW_UNROLLED for (int k = 0; k < radix; k++) {
            x[k] = (sd_complex){values[k] * x[k].re, values[k] * x[k].im};
        }
        pw_butterfly(radix, at.roots, x);
        store(radix, tile->in_team, at, x, true);
    } else {
        PW_UNROLLED for (int k = 0, point = first; k < radix; k++, point += step) {
            const double square = x[k].re * x[k].re + x[k].im * x[k].im;
            tile->field[point] = values[k] + tile->weight * square;
        }
    }
}

PW_INLINE void run_butterflies(int radix, stage_kind kind, const tile_work *tile,
                               const pw_stage *stage) {
    const pw_column_plan *plan = tile->plan;
    const int log2_width = plan->log2_tile_width;
    const int items = stage->butterflies << log2_width;
    column_view outer = stage->blocks == 1 ? tile->in_box : tile->in_team;
    outer.pruned = true;
    const int threads = omp_get_num_threads();
    for (int item = omp_get_thread_num(); item < items; item += threads) {
        const int number = item >> log2_width;
        const int within = kind == IN_REAL_SPACE ? 0 : number % stage->span;
        const butterfly at = {
            .column = item - (number << log2_width),
            .number = number,
            .first = (number - within) * radix + within,
            .span = kind == IN_REAL_SPACE ? 1 : stage->span,
            .twiddle_step = within * stage->blocks,
            .roots = {plan->roots, stage->butterflies},
        };
        if (at.column >= tile->width) {
            continue;
        }

        sd_complex x[PW_LARGEST_RADIX];
        if (kind == TO_REAL_SPACE) {
            load(radix, outer, at, x);
            pw_butterfly(radix, at.roots, x);
            twiddle(radix, at, x, false);
            store(radix, tile->in_team, at, x, false);
        } else if (kind == IN_REAL_SPACE) {
            load(radix, tile->in_team, at, x);
            do_job(radix, tile, at, x);
        } else {
            load(radix, tile->in_team, at, x);
            twiddle(radix, at, x, true);
            pw_butterfly(radix, at.roots, x);
            store(radix, outer, at, x, true);
        }
    }
}

PW_INLINE void run_stage(stage_kind kind, const tile_work *tile, const pw_stage *stage) {
#define RUN_RADIX(radix)                                                                           \
    case radix:                                                                                    \
        run_butterflies(radix, kind, tile, stage);                                                 \
        break;

    switch (stage->radix) {
        PW_EACH_RADIX(RUN_RADIX)
    default:
        break;
    }
#pragma omp barrier
}

PW_INLINE void run_tile(const tile_work *tile) {
    const pw_stage *stages = tile->plan->stages;
    const int last = tile->plan->stage_count - 1;
    for (int i = 0; i < last; i++) {
        run_stage(TO_REAL_SPACE, tile, &stages[i]);
    }
    run_stage(IN_REAL_SPACE, tile, &stages[last]);
    for (int i = last - 1; tile->multiply && i >= 0; i--) {
        run_stage(FROM_REAL_SPACE, tile, &stages[i]);
    }
}

// Tiles are numbered as they lie in the box, so teams that run together share the field's rows.
PW_INLINE void locate_tile(tile_work *tile, pw_fft_batch batch, double *field, int row,
                           int transform, int tile_in_row) {
    const pw_fft_shape *shape = &tile->plan->shape;
    const int width = 1 << tile->plan->log2_tile_width;
    const int first = tile_in_row * width;
    const int left = shape->grid[2] - first;
    const int in_box = (row * batch.size + transform) * pw_fft_sheet(shape) + first;
    const int in_field = row * shape->grid[2] + first;
    tile->width = left < width ? left : width;
    tile->in_box = (column_view){batch.box + in_box, shape->grid[2], shape->planes, true};
    tile->field = field + in_field;
}

// Every butterfly consults the plan, and the columns would keep pushing it out of the cache.
PW_INLINE void copy_plan(pw_column_plan *target, const pw_column_plan *source) {
    typedef uint64_t __attribute__((may_alias)) word;
    const size_t root_bytes = source->shape.grid[0] * sizeof(sd_complex);
    const size_t words = (offsetof(pw_column_plan, roots) + root_bytes) / sizeof(word);
    for (size_t i = omp_get_thread_num(); i < words; i += omp_get_num_threads()) {
        ((word *)target)[i] = ((const word *)source)[i];
    }
#pragma omp barrier
}

void pw_team_columns_run(const pw_column_plan *plan, sd_team_shape teams, pw_fft_batch batch,
                         pw_column_job job) {
    const bool multiply = job.potential != NULL;
    double *field = multiply ? (double *)job.potential : job.density;
    const double weight = job.weight;
    sd_complex *box = batch.box;
    const int size = batch.size;

    // One team adds all of a point's terms to the density, which fixes their order.
    const int in_turn = multiply ? 1 : batch.transforms;
    const int side_by_side = batch.transforms / in_turn;
    const int tiles_per_row = plan->tiles_per_row;
    const int tasks = plan->shape.grid[1] * side_by_side * tiles_per_row;
    const int team_count = tasks < teams.most_teams ? tasks : teams.most_teams;
    const int threads = teams.threads;
#pragma omp target teams num_teams(team_count) thread_limit(threads) SD_FOUR_TEAMS_AT_ONCE
    {
        sd_complex memory[PW_TILE_ELEMENTS];
        pw_column_plan near_plan;
        SD_IN_TEAM_MEMORY(memory)
        SD_IN_TEAM_MEMORY(near_plan)
#pragma omp parallel num_threads(threads)
        {
            copy_plan(&near_plan, plan);
            const pw_fft_batch on_device = {.box = box, .size = size};
            tile_work tile = {
                .plan = &near_plan,
                .in_team = {.data = memory,
                            .stride = 1 << plan->log2_tile_width,
                            .length = INT_MAX},
                .weight = weight,
                .multiply = multiply,
            };
            for (int task = omp_get_team_num(); task < tasks; task += omp_get_num_teams()) {
                const int sheet = task / tiles_per_row;
                for (int turn = 0; turn < in_turn; turn++) {
                    locate_tile(&tile, on_device, field, sheet / side_by_side,
                                sheet % side_by_side + turn, task % tiles_per_row);
                    run_tile(&tile);
                }
            }
        }
    }
}

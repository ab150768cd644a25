#include "miniapp/fft/wave_fft.h"

#include "miniapp/base/phases.h"
#include "miniapp/fft/pipeline.h"
#include "offload/buffer.h"

static int bands_per_transform(const pw_layout *layout) {
    return layout->scalar == SD_REAL ? 2 : 1;
}

static int divide_up(int total, int parts) {
    return (total + parts - 1) / parts;
}

static double box_bytes(const pw_fft_shape *shape) {
    return (double)shape->grid[1] * pw_fft_sheet(shape) * sizeof(sd_complex);
}

// Tied to the block, so that a rank with a smaller share needs less memory.
double pw_wave_fft_batch_bytes(double block_bytes) {
    const double preferred = (double)sd_fft_preferred_batch_bytes();
    return fmin(fmax(block_bytes, preferred / 16), preferred);
}

// A full block goes in batches of nearly equal size, as many for one lane as for the other.
static int choose_batch(const pw_layout *layout, const pw_fft_shape *shape, int columns) {
    const int bands = sd_share(columns, layout->pool.size, 0).count;
    const int per_lane = divide_up(bands, PW_LANES * bands_per_transform(layout));
    const double block_bytes = (double)columns * layout->slab * sizeof(sd_complex);
    const bool whole_columns = !pw_column_plan_exists(shape->grid[0]);
    const double growth = whole_columns ? (double)shape->grid[0] / shape->planes : 1;
    const double transform_bytes = growth * box_bytes(shape);
    const int fitting = (int)fmax(1, pw_wave_fft_batch_bytes(block_bytes) / transform_bytes);
    return divide_up(per_lane, divide_up(per_lane, fitting));
}

pw_wave_fft pw_wave_fft_create(const pw_layout *layout, pw_fft_shape shape, int columns) {
    const int batch = choose_batch(layout, &shape, columns);
    pw_wave_fft fft = {
        .layout = layout,
        .shape = shape,
        .padded_box = pw_padded_box_create(&shape, batch),
        .columns = pw_columns_create(shape, batch),
        .transposer = pw_transposer_create(layout, columns, batch * bands_per_transform(layout)),
    };
    for (int lane = 0; lane < PW_LANES; lane++) {
        fft.lanes[lane] = pw_lane_create(shape, batch, fft.padded_box);
    }
    return fft;
}

void pw_wave_fft_destroy(pw_wave_fft *fft) {
    for (int lane = 0; lane < PW_LANES; lane++) {
        pw_lane_destroy(&fft->lanes[lane]);
    }
    sd_buffer_free(fft->padded_box);
    pw_columns_destroy(&fft->columns);
    pw_transposer_destroy(&fft->transposer);
}

// Each pass reads and writes its part of the box once. A line of n costs 5 n log2(n) operations.
static void count_work(const pw_wave_fft *fft, sd_matrix block, bool both_ways) {
    const sd_group pool = fft->layout->pool;
    const int bands = sd_share(block.columns, pool.size, pool.rank).count;
    const int *grid = fft->shape.grid;
    const double box = box_bytes(&fft->shape);
    const double sticks = box * fft->shape.rows / grid[1];
    const double whole = box * grid[0] / fft->shape.planes;
    const double band = (double)fft->layout->slab * pool.size * sizeof(sd_complex);
    const double packed = band * bands_per_transform(fft->layout);

    const double inverse_bytes = packed + sticks + 2 * sticks + 2 * box + box;
    const double forward_bytes = box + 2 * box + 2 * sticks + 3 * packed;
    const double levels = sticks * log2(grid[2]) + box * log2(grid[1]) + whole * log2(grid[0]);
    const double transforms = divide_up(bands, bands_per_transform(fft->layout));
    pw_phase_count(transforms * (both_ways ? 10 : 5) * levels / sizeof(sd_complex),
                   transforms * (inverse_bytes + (both_ways ? forward_bytes : 0)));
}

void pw_wave_fft_apply(pw_wave_fft *fft, const pw_stick_map *map, const double *potential,
                       sd_matrix block, sd_matrix result) {
    pw_pipeline_run(&(pw_pipeline){fft, map, {.potential = potential}, block, result});
    count_work(fft, block, true);
}

void pw_wave_fft_add_density(pw_wave_fft *fft, const pw_stick_map *map, double weight,
                             sd_matrix block, double *density) {
    const pw_column_job job = {.density = density, .weight = weight};
    pw_pipeline_run(&(pw_pipeline){.fft = fft, .map = map, .job = job, .block = block});
    count_work(fft, block, false);
}

#include "miniapp/fft/wave_fft.h"

#include "miniapp/fft/packing.h"
#include "miniapp/solver/phases.h"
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

// The eigensolver needs two spare blocks anyway, so batches of that size cost no memory.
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

pw_wave_fft pw_wave_fft_create(const pw_layout *layout, pw_fft_shape shape, int columns,
                               size_t spare_doubles) {
    const int batch = choose_batch(layout, &shape, columns);
    pw_wave_fft fft = {
        .layout = layout,
        .shape = shape,
        .columns = pw_columns_create(shape, batch),
        .bands = pw_layout_alloc_bands(layout, columns),
    };
    for (int lane = 0; lane < PW_LANES; lane++) {
        fft.lanes[lane] = pw_lane_create(shape, batch, spare_doubles);
    }
    return fft;
}

double *pw_wave_fft_spare(const pw_wave_fft *fft, int lane) {
    return (double *)fft->lanes[lane].batch.box;
}

void pw_wave_fft_destroy(pw_wave_fft *fft) {
    for (int lane = 0; lane < PW_LANES; lane++) {
        pw_lane_destroy(&fft->lanes[lane]);
    }
    pw_columns_destroy(&fft->columns);
    sd_buffer_free(fft->bands);
}

// Each pass reads and writes its part of the box once. A line of n costs 5 n log2(n) operations.
static void count_work(const pw_wave_fft *fft, int bands, bool both_ways) {
    const int *grid = fft->shape.grid;
    const double box = box_bytes(&fft->shape);
    const double sticks = box * fft->shape.rows / grid[1];
    const double whole = box * grid[0] / fft->shape.planes;
    const double band = (double)fft->layout->slab * fft->layout->pool.size * sizeof(sd_complex);
    const double packed = band * bands_per_transform(fft->layout);

    const double inverse_bytes = packed + box + 2 * sticks + 2 * box + box;
    const double forward_bytes = box + 2 * box + 2 * sticks + 3 * packed;
    const double levels = sticks * log2(grid[2]) + box * log2(grid[1]) + whole * log2(grid[0]);
    const double transforms = divide_up(bands, bands_per_transform(fft->layout));
    pw_phase_count(transforms * (both_ways ? 10 : 5) * levels / sizeof(sd_complex),
                   transforms * (inverse_bytes + (both_ways ? forward_bytes : 0)));
}

// Takes one batch through each lane, starting at band `first`. Returns the band that comes next.
static int run_round(pw_wave_fft *fft, const pw_packing *packing, int first, pw_column_job job,
                     sd_complex *result) {
    const int per_transform = bands_per_transform(fft->layout);
    int firsts[PW_LANES];
    int busy = 0;
    while (busy < PW_LANES && first < packing->bands.count) {
        pw_lane *lane = &fft->lanes[busy];
        const int left = divide_up(packing->bands.count - first, per_transform);
        pw_lane_begin(lane, left < lane->most_transforms ? left : lane->most_transforms);
        pw_scatter(packing, first, lane->batch);
        pw_lane_transform(lane, SD_FFT_INVERSE);
        firsts[busy++] = first;
        first += lane->batch.transforms * per_transform;
    }

    for (int i = 0; i < busy; i++) {
        sd_stream_wait(fft->lanes[i].stream);
        pw_columns_run(&fft->columns, fft->lanes[i].batch, job);
        if (result != NULL) {
            pw_lane_transform(&fft->lanes[i], SD_FFT_FORWARD);
        }
    }

    for (int i = 0; result != NULL && i < busy; i++) {
        sd_stream_wait(fft->lanes[i].stream);
        pw_gather(packing, firsts[i], fft->lanes[i].batch, result);
    }
    return first;
}

// `result` is NULL for a job that stays in real space.
static void run_job(pw_wave_fft *fft, const pw_stick_map *map, pw_bands bands, pw_column_job job,
                    sd_complex *result) {
    const pw_packing packing = {
        .shape = &fft->shape,
        .map = map,
        .real = fft->layout->scalar == SD_REAL,
        .bands = bands,
        .rows = bands.slab * fft->layout->pool.size,
    };
    int next = 0;
    while (next < bands.count) {
        next = run_round(fft, &packing, next, job, result);
    }
    count_work(fft, bands.count, result != NULL);
}

void pw_wave_fft_apply(pw_wave_fft *fft, const pw_stick_map *map, const double *potential,
                       sd_matrix block, sd_matrix result) {
    const bool alone = fft->layout->pool.size == 1;
    const pw_bands bands = pw_layout_to_bands(fft->layout, block, fft->bands);
    const pw_column_job job = {.potential = potential};
    run_job(fft, map, bands, job, alone ? (sd_complex *)result.data : bands.data);
    pw_layout_to_slabs(fft->layout, bands, result);
}

void pw_wave_fft_add_density(pw_wave_fft *fft, const pw_stick_map *map, double weight,
                             sd_matrix block, double *density) {
    const pw_bands bands = pw_layout_to_bands(fft->layout, block, fft->bands);
    run_job(fft, map, bands, (pw_column_job){.density = density, .weight = weight}, NULL);
}

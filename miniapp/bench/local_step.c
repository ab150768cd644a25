#include "miniapp/bench/bench.h"
#include "miniapp/fft/packing.h"
#include "miniapp/fft/wave_fft.h"
#include "offload/buffer.h"
#include "offload/errors.h"
#include "offload/random.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

enum {
    SAMPLE_BANDS = 8
};

typedef struct {
    pw_basis basis;
    pw_stick_map map;
    pw_wave_fft fft;
    size_t points;
    double *potential;
    sd_matrix block;
    sd_matrix result;
} workbench;

static FILE *create_file(const char *name) {
    FILE *file = fopen(name, "wb");
    if (file == NULL) {
        SD_FAIL(SD_EXIT_FAILURE, "%s can't be written: %s", name, strerror(errno));
    }
    return file;
}

static void close_file(FILE *file, const char *name) {
    if (ferror(file) || fclose(file) != 0) {
        SD_FAIL(SD_EXIT_FAILURE, "%s can't be written: %s", name, strerror(errno));
    }
}

static void write_array(const char *name, const void *data, size_t size, size_t count) {
    FILE *file = create_file(name);
    fwrite(data, size, count, file);
    close_file(file, name);
}

// The sample's bands are spread over the block, so they come from many batches.
static void write_bands(const char *name, sd_matrix block, size_t waves) {
    FILE *file = create_file(name);
    for (int i = 0; i < SAMPLE_BANDS; i++) {
        double *band =
            sd_matrix_columns(block, i * (block.columns - 1) / (SAMPLE_BANDS - 1), 1).data;
        sd_buffer_download(band, waves * sizeof(sd_complex));
        fwrite(band, sizeof(sd_complex), waves, file);
    }
    close_file(file, name);
}

static void write_sample(const workbench *bench) {
    const size_t waves = bench->basis.count;
    write_array("grid", bench->fft.shape.grid, sizeof(int), 3);
    write_array("indices", bench->basis.indices, sizeof *bench->basis.indices, waves);
    write_array("kinetic", bench->map.kinetic, sizeof(double), waves);
    write_array("potential", bench->potential, sizeof(double), bench->points);
    write_bands("bands", bench->block, waves);
    write_bands("result", bench->result, waves);
}

// One full batch, on one lane. Each lap starts from the bands, as repeated transforms overflow.
static void measure_parts(workbench *bench) {
    pw_wave_fft *fft = &bench->fft;
    pw_lane *lane = &fft->lanes[0];
    pw_lane_begin(lane, lane->most_transforms);
    const pw_packing packing = {
        .shape = &fft->shape,
        .map = &bench->map,
        .bands = pw_transposer_bands(&fft->transposer, bench->block, 0),
        .rows = fft->layout->slab,
    };
    const double element = (double)lane->most_transforms * sizeof(sd_complex);
    const double sheet = element * pw_fft_sheet(&fft->shape);
    const double box = sheet * fft->shape.grid[1];
    const double sticks = sheet * fft->shape.rows;
    const double bands = element * bench->basis.count;

    PW_MEASURE("part", "scatter", bands + sticks) {
        pw_scatter(&packing, lane->input);
    }
    PW_MEASURE("part", "two library passes", 2 * (sticks + box)) {
        pw_scatter(&packing, lane->input);
        pw_stopwatch_restart_lap(&watch);
        pw_lane_inverse(lane);
        sd_stream_wait(lane->stream);
    }
    PW_MEASURE("part", "columns", 2 * box) {
        pw_scatter(&packing, lane->input);
        pw_lane_inverse(lane);
        sd_stream_wait(lane->stream);
        pw_stopwatch_restart_lap(&watch);
        pw_columns_run(&fft->columns, lane->batch, (pw_column_job){.potential = bench->potential});
    }
    PW_MEASURE("part", "gather", 3 * bands) {
        pw_gather(&packing, lane->batch, (sd_complex *)bench->result.data);
    }
}

void pw_bench_local_step(const pw_problem *problem) {
    pw_layout layout = pw_layout_create(problem, 1);
    const pw_fft_shape shape = pw_fft_shape_choose(problem, &layout);
    workbench bench = {
        .basis = pw_basis_create(problem, &layout, 0),
        .fft = pw_wave_fft_create(&layout, shape, problem->bands),
        .points = (size_t)shape.grid[0] * shape.grid[1] * shape.grid[2],
        .block = pw_layout_alloc_block(&layout, problem->bands),
        .result = pw_layout_alloc_block(&layout, problem->bands),
    };
    bench.map = pw_stick_map_create(problem, &shape, &bench.basis);
    pw_basis_randomise(&bench.basis, bench.block);
    bench.potential = sd_buffer_alloc(bench.points, sizeof(double));
    for (size_t point = 0; point < bench.points; point++) {
        bench.potential[point] = 2 * sd_random_uniform(1, point) - 1;
    }
    sd_buffer_upload(bench.potential, bench.points * sizeof(double));

    PW_MEASURE("step", problem->real ? "real" : "complex", problem->bands) {
        pw_wave_fft_apply(&bench.fft, &bench.map, bench.potential, bench.block, bench.result);
    }
    if (!problem->real) {
        write_sample(&bench);
        measure_parts(&bench);
    }

    sd_buffer_free(bench.block.data);
    sd_buffer_free(bench.result.data);
    sd_buffer_free(bench.potential);
    pw_wave_fft_destroy(&bench.fft);
    pw_stick_map_destroy(&bench.map);
    pw_basis_destroy(&bench.basis);
    pw_layout_destroy(&layout);
}

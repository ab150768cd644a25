#include "miniapp/fft/columns.h"

#include "miniapp/fft/team_columns.h"
#include "offload/buffer.h"

pw_columns pw_columns_create(pw_fft_shape shape, int most_transforms) {
    pw_columns columns = {
        .shape = shape,
        .teams = sd_platform_team_shape(),
        .most_transforms = most_transforms,
    };
    if (pw_column_plan_exists(shape.grid[0])) {
        columns.plan = pw_column_plan_create(&shape);
        return columns;
    }
    const int count = most_transforms * shape.grid[1] * shape.grid[2];
    const sd_fft_lines lines = {shape.grid[0], count, .stride = count, .distance = 1};
    columns.stream = sd_stream_create();
    columns.fft = sd_fft_plan_lines(columns.stream, lines);
    columns.whole = sd_buffer_alloc((size_t)shape.grid[0] * count, sizeof(sd_complex));
    return columns;
}

void pw_columns_destroy(pw_columns *columns) {
    if (columns->plan != NULL) {
        sd_buffer_free(columns->plan);
        return;
    }
    sd_fft_destroy(columns->fft);
    sd_stream_destroy(columns->stream);
    sd_buffer_free(columns->whole);
}

// The inverse transform copies the box into the whole columns, and the forward one out of them.
static void copy_columns(const pw_columns *columns, pw_fft_batch batch,
                         sd_fft_direction direction) {
    const bool into_box = direction == SD_FFT_FORWARD;
    const int planes = columns->shape.planes;
    const int size2 = columns->shape.grid[2];
    const int plane = columns->shape.grid[1] * size2;
    const int pitch = columns->most_transforms * plane;
    const int elements = (into_box ? planes : columns->shape.grid[0]) * pitch;
    const int size = batch.size;
    const int transforms = batch.transforms;
    sd_complex *box = batch.box;
    sd_complex *whole = columns->whole;
#pragma omp target teams distribute parallel for
    for (int i = 0; i < elements; i++) {
        const int i0 = i / pitch;
        const int transform = i % pitch / plane;
        const int i1 = i % plane / size2;
        if (i0 >= planes || transform >= transforms) {
            whole[i] = (sd_complex){0, 0};
            continue;
        }
        const int in_box = ((i1 * size + transform) * planes + i0) * size2 + i % size2;
        if (into_box) {
            box[in_box] = whole[i];
        } else {
            whole[i] = box[in_box];
        }
    }
}

static void do_job(const pw_columns *columns, int transforms, pw_column_job job) {
    const int plane = columns->shape.grid[1] * columns->shape.grid[2];
    const int points = columns->shape.grid[0] * plane;
    const int pitch = columns->most_transforms * plane;
    const bool multiply = job.potential != NULL;
    const double *potential = job.potential;
    const double weight = job.weight;
    double *density = job.density;
    sd_complex *whole = columns->whole;
#pragma omp target teams distribute parallel for
    for (int point = 0; point < points; point++) {
        const int start = point / plane * pitch + point % plane;
        const double factor = multiply ? potential[point] : 0;
        double sum = 0;
        for (int transform = 0; transform < transforms; transform++) {
            const sd_complex value = whole[start + transform * plane];
            sum += value.re * value.re + value.im * value.im;
            if (multiply) {
                whole[start + transform * plane] =
                    (sd_complex){factor * value.re, factor * value.im};
            }
        }
        if (!multiply) {
            density[point] += weight * sum;
        }
    }
}

static void run_with_library(const pw_columns *columns, pw_fft_batch batch, pw_column_job job) {
    copy_columns(columns, batch, SD_FFT_INVERSE);
    sd_fft_complex(columns->fft, SD_FFT_INVERSE, columns->whole);
    sd_stream_wait(columns->stream);

    do_job(columns, batch.transforms, job);
    if (job.potential != NULL) {
        sd_fft_complex(columns->fft, SD_FFT_FORWARD, columns->whole);
        sd_stream_wait(columns->stream);
        copy_columns(columns, batch, SD_FFT_FORWARD);
    }
}

void pw_columns_run(const pw_columns *columns, pw_fft_batch batch, pw_column_job job) {
    if (PW_TEAM_COLUMNS && columns->plan != NULL) {
        pw_team_columns_run(columns->plan, columns->teams, batch, job);
    } else {
        run_with_library(columns, batch, job);
    }
}

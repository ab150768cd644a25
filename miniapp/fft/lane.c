#include "miniapp/fft/lane.h"

#include "offload/buffer.h"

static size_t elements_in(const pw_fft_shape *shape, int rows, int transforms) {
    return (size_t)rows * transforms * pw_fft_sheet(shape);
}

sd_complex *pw_padded_box_create(const pw_fft_shape *shape, int most_transforms) {
    const size_t elements = elements_in(shape, shape->grid[1], most_transforms);
    const size_t sticks = elements_in(shape, shape->rows, most_transforms);
    sd_complex *box = sd_buffer_alloc(elements, sizeof *box);
    sd_buffer_zero((double *)(box + sticks), 2 * (elements - sticks));
    return box;
}

pw_lane pw_lane_create(pw_fft_shape shape, int most_transforms, sd_complex *padded_box) {
    const size_t elements = elements_in(&shape, shape.grid[1], most_transforms);
    return (pw_lane){
        .shape = shape,
        .stream = sd_stream_create(),
        .most_transforms = most_transforms,
        .zeros = padded_box + elements_in(&shape, shape.rows, most_transforms),
        .batch = {.box = sd_buffer_alloc(elements, sizeof(sd_complex))},
    };
}

void pw_lane_destroy(pw_lane *lane) {
    for (int i = 0; i < PW_BATCH_SIZES; i++) {
        if (lane->plans[i].along_1 != NULL) {
            sd_fft_destroy(lane->plans[i].along_1);
            sd_fft_destroy(lane->plans[i].along_2);
        }
    }
    sd_stream_destroy(lane->stream);
    sd_buffer_free(lane->batch.box);
}

static pw_lane_plans make_plans(const pw_lane *lane, int size) {
    const int *grid = lane->shape.grid;
    const int sticks = lane->shape.rows * size * lane->shape.planes;
    const int lines = size * pw_fft_sheet(&lane->shape);
    const sd_fft_lines along_2 = {grid[2], sticks, .stride = 1, .distance = grid[2]};
    const sd_fft_lines along_1 = {grid[1], lines, .stride = lines, .distance = 1};
    return (pw_lane_plans){
        .along_2 = sd_fft_plan_lines(lane->stream, along_2),
        .along_1 = sd_fft_plan_lines(lane->stream, along_1),
    };
}

void pw_lane_begin(pw_lane *lane, int transforms) {
    int size = lane->most_transforms;
    lane->halvings = 0;
    while (lane->halvings + 1 < PW_BATCH_SIZES && size > 1 && (size + 1) / 2 >= transforms) {
        size = (size + 1) / 2;
        lane->halvings++;
    }
    if (lane->plans[lane->halvings].along_1 == NULL) {
        lane->plans[lane->halvings] = make_plans(lane, size);
    }
    lane->batch.size = size;
    lane->batch.transforms = transforms;
    lane->input = lane->batch;
    lane->input.box = lane->zeros - elements_in(&lane->shape, lane->shape.rows, size);
}

void pw_lane_inverse(const pw_lane *lane) {
    const pw_lane_plans plans = lane->plans[lane->halvings];
    sd_fft_complex(plans.along_2, SD_FFT_INVERSE, lane->input.box);
    sd_fft_complex_into(plans.along_1, SD_FFT_INVERSE, lane->input.box, lane->batch.box);
}

void pw_lane_forward(const pw_lane *lane) {
    const pw_lane_plans plans = lane->plans[lane->halvings];
    sd_fft_complex(plans.along_1, SD_FFT_FORWARD, lane->batch.box);
    sd_fft_complex(plans.along_2, SD_FFT_FORWARD, lane->batch.box);
}

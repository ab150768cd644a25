#include "miniapp/fft/lane.h"

#include "offload/buffer.h"

pw_lane pw_lane_create(pw_fft_shape shape, int most_transforms) {
    const size_t elements = (size_t)shape.grid[1] * most_transforms * pw_fft_sheet(&shape);
    return (pw_lane){
        .shape = shape,
        .stream = sd_stream_create(),
        .most_transforms = most_transforms,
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
}

void pw_lane_transform(const pw_lane *lane, sd_fft_direction direction) {
    const pw_lane_plans plans = lane->plans[lane->halvings];
    const bool inverse = direction == SD_FFT_INVERSE;
    sd_fft_complex(inverse ? plans.along_2 : plans.along_1, direction, lane->batch.box);
    sd_fft_complex(inverse ? plans.along_1 : plans.along_2, direction, lane->batch.box);
}

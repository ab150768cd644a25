#include "miniapp/fft/column_plan.h"

#include "miniapp/fft/butterflies.h"
#include "offload/buffer.h"

#include <limits.h>

enum {
    LOG2_WIDEST_TILE = 5 // a warp
};

#define LIST_ITEM(radix) radix,
static const int all_radices[] = {PW_EACH_RADIX(LIST_ITEM) INT_MAX};

// Finds `count` radices up to `largest`, in falling order and as even as they can be.
static bool factorise(int length, int count, int largest, int *radices) {
    if (count == 0) {
        return length == 1;
    }
    for (int i = 0; all_radices[i] <= largest; i++) {
        const int radix = all_radices[i];
        radices[0] = radix;
        if (length % radix == 0 && factorise(length / radix, count - 1, radix, radices + 1)) {
            return true;
        }
    }
    return false;
}

// Returns the number of stages, which is as small as it can be, or 0.
static int choose_radices(int length, int radices[PW_MOST_STAGES]) {
    for (int count = 2; count <= PW_MOST_STAGES; count++) {
        if (factorise(length, count, PW_LARGEST_RADIX, radices)) {
            return count;
        }
    }
    return 0;
}

bool pw_column_plan_exists(int length) {
    int radices[PW_MOST_STAGES];
    return PW_TEAM_COLUMNS && length <= PW_LONGEST_COLUMN && choose_radices(length, radices) > 0;
}

static void plan_stages(pw_column_plan *plan, int length) {
    int radices[PW_MOST_STAGES];
    plan->stage_count = choose_radices(length, radices);
    int blocks = 1;
    for (int i = 0; i < plan->stage_count; i++) {
        const int butterflies = length / radices[i];
        plan->stages[i] = (pw_stage){radices[i], butterflies, butterflies / blocks, blocks};
        blocks *= radices[i];
    }
}

static int point_at_position(const pw_column_plan *plan, int position) {
    int point = 0;
    for (int i = 0; i < plan->stage_count; i++) {
        const pw_stage stage = plan->stages[i];
        point += position / stage.span % stage.radix * stage.blocks;
    }
    return point;
}

pw_column_plan *pw_column_plan_create(const pw_fft_shape *shape) {
    const int length = shape->grid[0];
    pw_column_plan *plan = sd_buffer_alloc(1, sizeof *plan);
    *plan = (pw_column_plan){.shape = *shape, .log2_tile_width = LOG2_WIDEST_TILE};
    plan_stages(plan, length);
    while (length << plan->log2_tile_width > PW_TILE_ELEMENTS) {
        plan->log2_tile_width--;
    }
    plan->tiles_per_row = 1 + ((shape->grid[2] - 1) >> plan->log2_tile_width);

    for (int k = 0; k < length; k++) {
        const double angle = 2 * M_PI * k / length;
        plan->roots[k] = (sd_complex){cos(angle), sin(angle)};
    }
    const pw_stage last = plan->stages[plan->stage_count - 1];
    for (int butterfly = 0; butterfly < last.butterflies; butterfly++) {
        plan->first_point[butterfly] = point_at_position(plan, butterfly * last.radix);
    }
    sd_buffer_upload(plan, sizeof *plan);
    return plan;
}

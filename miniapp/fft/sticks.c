#include "miniapp/fft/sticks.h"

#include "offload/buffer.h"

#include <string.h>

static int width_of(const pw_kpoint *kpoint, int axis) {
    return kpoint->highest[axis] - kpoint->lowest[axis] + 1;
}

pw_fft_shape pw_fft_shape_choose(const pw_problem *problem, const pw_layout *layout) {
    const int *grid = problem->grid;
    pw_fft_shape shape = {.grid = {grid[0], grid[1], grid[2]}};
    for (int i = 0; i < layout->kpoints.count; i++) {
        const pw_kpoint *kpoint = &problem->kpoints[layout->kpoints.first + i];
        shape.planes = (int)fmax(shape.planes, width_of(kpoint, 0));
        shape.rows = (int)fmax(shape.rows, width_of(kpoint, 1));
    }
    return shape;
}

// `index` is that of a plane wave in the reciprocal lattice, and `sign` is 1 or -1.
static int point_at(const pw_fft_shape *shape, const pw_kpoint *kpoint, const int index[3],
                    int sign) {
    int corner[3];
    for (int axis = 0; axis < 3; axis++) {
        corner[axis] = sign * index[axis] - kpoint->lowest[axis];
    }
    return corner[1] * pw_fft_sheet(shape) + corner[0] * shape->grid[2] + corner[2];
}

static double kinetic_energy(const pw_problem *problem, const pw_kpoint *kpoint,
                             const int index[3]) {
    const pw_vector whole = {{index[0], index[1], index[2]}};
    const pw_vector *reciprocal = problem->crystal.cell.reciprocal;
    const pw_vector q = pw_combine(reciprocal, pw_sum(whole, kpoint->position));
    return pw_dot(q, q) / 2;
}

pw_stick_map pw_stick_map_create(const pw_problem *problem, const pw_fft_shape *shape,
                                 const pw_basis *basis) {
    const pw_kpoint *kpoint = &problem->kpoints[basis->kpoint];
    const size_t waves = basis->count;
    const size_t opposites = problem->real ? waves : 0;
    const size_t points = (size_t)shape->rows * pw_fft_sheet(shape);
    const pw_stick_map map = {
        .wave_count = basis->count,
        .point_of_wave = sd_buffer_alloc(waves, sizeof(int)),
        .point_of_opposite = sd_buffer_alloc(opposites, sizeof(int)),
        .wave_at_point = sd_buffer_alloc(points, sizeof(int)),
        .kinetic = sd_buffer_alloc(waves, sizeof(double)),
    };

    memset(map.wave_at_point, 0, points * sizeof(int));
    for (int wave = 0; wave < basis->count; wave++) {
        const int *index = basis->indices[wave];
        if (problem->real) {
            map.point_of_opposite[wave] = point_at(shape, kpoint, index, -1);
            map.wave_at_point[map.point_of_opposite[wave]] = -(1 + wave);
        }
        map.point_of_wave[wave] = point_at(shape, kpoint, index, 1);
        map.wave_at_point[map.point_of_wave[wave]] = 1 + wave;
        map.kinetic[wave] = kinetic_energy(problem, kpoint, index);
    }

    sd_buffer_upload(map.point_of_wave, waves * sizeof(int));
    sd_buffer_upload(map.point_of_opposite, opposites * sizeof(int));
    sd_buffer_upload(map.wave_at_point, points * sizeof(int));
    sd_buffer_upload(map.kinetic, waves * sizeof(double));
    return map;
}

void pw_stick_map_destroy(pw_stick_map *map) {
    sd_buffer_free(map->point_of_wave);
    sd_buffer_free(map->point_of_opposite);
    sd_buffer_free(map->wave_at_point);
    sd_buffer_free(map->kinetic);
}

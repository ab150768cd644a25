#include "miniapp/base/basis.h"

#include "offload/buffer.h"
#include "offload/errors.h"
#include "offload/random.h"

#include <stdlib.h>

// The second half of the sphere's walk, which starts at G = 0.
static bool in_stored_half(const int index[3]) {
    if (index[1] != 0) {
        return index[1] > 0;
    }
    return index[0] != 0 ? index[0] > 0 : index[2] >= 0;
}

pw_basis pw_basis_create(const pw_problem *problem, const pw_layout *layout, int kpoint) {
    const pw_kpoint *point = &problem->kpoints[kpoint];
    const size_t slab = layout->slab;
    pw_basis basis = {
        .kpoint = kpoint,
        .first = layout->pool.rank * layout->slab,
        .indices = sd_host_alloc(point->plane_waves, sizeof *basis.indices),
        .waves = sd_buffer_alloc(slab, sizeof *basis.waves),
        .kinetic = sd_buffer_alloc(2 * slab, sizeof *basis.kinetic),
    };
    for (size_t row = 0; row < slab; row++) {
        basis.waves[row] = (pw_wave){0};
    }

    pw_sphere sphere = pw_problem_plane_waves(problem, point->position);
    while (pw_sphere_next(&sphere)) {
        if (problem->real && !in_stored_half(sphere.index)) {
            continue;
        }
        const int wave = basis.count++;
        for (int axis = 0; axis < 3; axis++) {
            basis.indices[wave][axis] = sphere.index[axis];
        }
        const int row = wave - basis.first;
        if (row >= 0 && row < layout->slab) {
            basis.waves[row] = (pw_wave){sphere.point, problem->real && wave > 0 ? M_SQRT2 : 1};
        }
    }

    for (size_t i = 0; i < 2 * slab; i++) {
        const pw_vector q = basis.waves[i / 2].q;
        basis.kinetic[i] = pw_dot(q, q) / 2;
    }
    sd_buffer_upload(basis.waves, slab * sizeof *basis.waves);
    sd_buffer_upload(basis.kinetic, 2 * slab * sizeof *basis.kinetic);
    return basis;
}

void pw_basis_destroy(pw_basis *basis) {
    free(basis->indices);
    sd_buffer_free(basis->waves);
    sd_buffer_free(basis->kinetic);
}

void pw_basis_randomise(const pw_basis *basis, sd_matrix block) {
    const size_t rows = sd_matrix_pitch(block);
    const size_t columns = block.columns;
    const size_t first = 2 * (size_t)basis->first;
    const size_t end = 2 * (size_t)basis->count;
    const bool real = block.scalar == SD_REAL;
    const uint64_t key = sd_random_bits(0, basis->kpoint);
    const double *kinetic = basis->kinetic;
    double *bands = block.data;
#pragma omp target teams distribute parallel for collapse(2)
    for (size_t band = 0; band < columns; band++) {
        for (size_t row = 0; row < rows; row++) {
            const size_t place = first + row;
            const bool imaginary_at_origin = real && place == 1;
            const double draw = sd_random_uniform(sd_random_bits(key, band), place) - 0.5;
            const double value = draw / (1 + kinetic[row] * kinetic[row]);
            bands[band * rows + row] = place >= end || imaginary_at_origin ? 0 : value;
        }
    }
}

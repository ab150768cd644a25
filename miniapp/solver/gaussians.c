#include "miniapp/solver/gaussians.h"

pw_gaussian pw_gaussian_on(const pw_crystal *crystal, const pw_atom *atom, int l, int m, int n,
                           double radius) {
    return (pw_gaussian){
        .centre = pw_combine(crystal->cell.edges, atom->position),
        .l = l,
        .m = m,
        .n = n,
        .radius = radius,
        .norm = pw_projector_norm(l, n, radius) / sqrt(crystal->cell.volume),
    };
}

void pw_gaussians_fill(const pw_gaussian *list, const pw_basis *basis, sd_matrix block) {
    const size_t count = block.columns;
    const size_t slab = sd_matrix_pitch(block) / 2;
    const pw_wave *waves = basis->waves;
    sd_complex *vectors = (sd_complex *)block.data;
#pragma omp target teams distribute parallel for collapse(2)
    for (size_t column = 0; column < count; column++) {
        for (size_t row = 0; row < slab; row++) {
            const pw_gaussian *g = &list[column];
            const pw_vector q = waves[row].q;
            const double shape = pw_projector_shape(g->l, g->m, g->n, g->radius, q);
            const double size = waves[row].scale * g->norm * shape;
            // The second term is the factor (-i)^l.
            const double phase = -pw_dot(q, g->centre) - g->l * M_PI_2;
            vectors[column * slab + row] = (sd_complex){size * cos(phase), size * sin(phase)};
        }
    }
}

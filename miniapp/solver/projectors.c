#include "miniapp/solver/projectors.h"

#include "miniapp/solver/blocks.h"
#include "offload/buffer.h"

#include <string.h>

// The radial projectors of one atom, l and m are neighbours in the list, and couple only to
// each other.
struct pw_projector {
    pw_vector centre;
    int l;
    int m;
    int n;
    int partners;
    double radius;
    double norm;
    double coupling[PW_RADIAL_PROJECTORS];
};

static pw_projector *list_atom(const pw_crystal *crystal, const pw_atom *atom, pw_projector *next) {
    for (int l = 0; l < PW_CHANNELS; l++) {
        const pw_channel *channel = &crystal->species[atom->species].channels[l];
        for (int m = 0; m <= 2 * l; m++) {
            for (int n = 0; n < channel->count; n++) {
                *next = (pw_projector){
                    .centre = pw_combine(crystal->cell.edges, atom->position),
                    .l = l,
                    .m = m,
                    .n = n,
                    .partners = channel->count,
                    .radius = channel->radius,
                    .norm = pw_projector_norm(l, n, channel->radius) / sqrt(crystal->cell.volume),
                };
                memcpy(next->coupling, channel->coupling[n], sizeof next->coupling);
                next++;
            }
        }
    }
    return next;
}

static sd_matrix alloc_overlaps(sd_scalar scalar, int projectors, int bands) {
    double *data = sd_buffer_alloc((size_t)projectors * bands, scalar * sizeof(double));
    return sd_matrix_packed(data, scalar, projectors, bands);
}

pw_projectors pw_projectors_create(const pw_problem *problem, const pw_layout *layout,
                                   sd_stream *stream) {
    const pw_crystal *crystal = &problem->crystal;
    const int count = pw_crystal_projectors(crystal);
    const pw_projectors projectors = {
        .pool = layout->pool,
        .stream = stream,
        .list = sd_buffer_alloc(count, sizeof(pw_projector)),
        .vectors = pw_layout_alloc_block(layout, count),
        .kpoint = -1,
        .overlaps = alloc_overlaps(layout->scalar, count, problem->bands),
        .coupled = alloc_overlaps(layout->scalar, count, problem->bands),
    };
    pw_projector *next = projectors.list;
    for (int atom = 0; atom < crystal->atom_count; atom++) {
        next = list_atom(crystal, &crystal->atoms[atom], next);
    }
    sd_buffer_upload(projectors.list, count * sizeof(pw_projector));
    return projectors;
}

void pw_projectors_destroy(pw_projectors *projectors) {
    sd_buffer_free(projectors->list);
    sd_buffer_free(projectors->vectors.data);
    sd_buffer_free(projectors->overlaps.data);
    sd_buffer_free(projectors->coupled.data);
}

void pw_projectors_select(pw_projectors *projectors, const pw_basis *basis) {
    if (projectors->kpoint == basis->kpoint) {
        return;
    }
    projectors->kpoint = basis->kpoint;

    const size_t count = projectors->vectors.columns;
    const size_t slab = sd_matrix_pitch(projectors->vectors) / 2;
    const pw_projector *list = projectors->list;
    const pw_wave *waves = basis->waves;
    sd_complex *vectors = (sd_complex *)projectors->vectors.data;
#pragma omp target teams distribute parallel for collapse(2)
    for (size_t column = 0; column < count; column++) {
        for (size_t row = 0; row < slab; row++) {
            const pw_projector *p = &list[column];
            const pw_vector q = waves[row].q;
            const double shape = pw_projector_shape(p->l, p->m, p->n, p->radius, q);
            const double size = waves[row].scale * p->norm * shape;
            // The second term is the factor (-i)^l.
            const double phase = -pw_dot(q, p->centre) - p->l * M_PI_2;
            vectors[column * slab + row] = (sd_complex){size * cos(phase), size * sin(phase)};
        }
    }
}

static void couple(const pw_projector *list, sd_matrix overlaps, double *coupled) {
    const size_t parts = overlaps.scalar;
    const size_t rows = sd_matrix_pitch(overlaps);
    const size_t count = sd_matrix_doubles(overlaps);
    const double *source = overlaps.data;
#pragma omp target teams distribute parallel for
    for (size_t i = 0; i < count; i++) {
        const pw_projector *p = &list[i % rows / parts];
        const size_t first_partner = i - p->n * parts;
        double sum = 0;
        for (int partner = 0; partner < p->partners; partner++) {
            sum += p->coupling[partner] * source[first_partner + partner * parts];
        }
        coupled[i] = sum;
    }
}

// Fills in `overlaps` and `coupled` for the block, and returns the latter.
static sd_matrix project(const pw_projectors *projectors, sd_matrix block) {
    const sd_matrix overlaps = sd_matrix_columns(projectors->overlaps, 0, block.columns);
    pw_block_multiply(projectors->stream, SD_ADJOINT, 1, projectors->vectors, block, 0, overlaps);
    sd_stream_wait(projectors->stream);

    pw_sum_on_device(projectors->pool, overlaps.data, sd_matrix_doubles(overlaps));
    couple(projectors->list, overlaps, projectors->coupled.data);
    return sd_matrix_columns(projectors->coupled, 0, block.columns);
}

void pw_projectors_add(const pw_projectors *projectors, sd_matrix block, sd_matrix result) {
    if (projectors->vectors.columns == 0) {
        return;
    }
    const sd_matrix coupled = project(projectors, block);
    pw_block_multiply(projectors->stream, SD_PLAIN, 1, projectors->vectors, coupled, 1, result);
    sd_stream_wait(projectors->stream);
}

double pw_projectors_energy(const pw_projectors *projectors, sd_reducer *reducer, sd_matrix block) {
    const sd_matrix coupled = project(projectors, block);
    return sd_reduce_dot(reducer, sd_matrix_doubles(coupled), projectors->overlaps.data,
                         coupled.data, NULL);
}

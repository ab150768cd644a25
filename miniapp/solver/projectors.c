#include "miniapp/solver/projectors.h"

#include "miniapp/base/traffic.h"
#include "miniapp/solver/blocks.h"
#include "offload/buffer.h"

#include <string.h>

// The radial projectors of one atom, l and m are neighbours in the list, and couple only to
// each other.
struct pw_coupling {
    int place; // among its partners
    int partners;
    double strengths[PW_RADIAL_PROJECTORS];
};

// Lists the atom's projectors from `next` on. Returns the number that follows them.
static int list_atom(const pw_crystal *crystal, const pw_atom *atom,
                     const pw_projectors *projectors, int next) {
    for (int l = 0; l < PW_CHANNELS; l++) {
        const pw_channel *channel = &crystal->species[atom->species].channels[l];
        for (int m = 0; m <= 2 * l; m++) {
            for (int n = 0; n < channel->count; n++, next++) {
                projectors->shapes[next] = pw_gaussian_on(crystal, atom, l, m, n, channel->radius);
                pw_coupling *coupling = &projectors->couplings[next];
                *coupling = (pw_coupling){.place = n, .partners = channel->count};
                memcpy(coupling->strengths, channel->coupling[n], sizeof coupling->strengths);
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
        .shapes = sd_buffer_alloc(count, sizeof(pw_gaussian)),
        .couplings = sd_buffer_alloc(count, sizeof(pw_coupling)),
        .vectors = pw_layout_alloc_block(layout, count),
        .kpoint = -1,
        .overlaps = alloc_overlaps(layout->scalar, count, problem->bands),
        .coupled = alloc_overlaps(layout->scalar, count, problem->bands),
    };
    int next = 0;
    for (int atom = 0; atom < crystal->atom_count; atom++) {
        next = list_atom(crystal, &crystal->atoms[atom], &projectors, next);
    }
    sd_buffer_upload(projectors.shapes, count * sizeof(pw_gaussian));
    sd_buffer_upload(projectors.couplings, count * sizeof(pw_coupling));
    return projectors;
}

void pw_projectors_destroy(pw_projectors *projectors) {
    sd_buffer_free(projectors->shapes);
    sd_buffer_free(projectors->couplings);
    sd_buffer_free(projectors->vectors.data);
    sd_buffer_free(projectors->overlaps.data);
    sd_buffer_free(projectors->coupled.data);
}

void pw_projectors_select(pw_projectors *projectors, const pw_basis *basis) {
    if (projectors->kpoint != basis->kpoint) {
        projectors->kpoint = basis->kpoint;
        pw_gaussians_fill(projectors->shapes, basis, projectors->vectors);
    }
}

static void couple(const pw_coupling *list, sd_matrix overlaps, double *coupled) {
    const size_t parts = overlaps.scalar;
    const size_t rows = sd_matrix_pitch(overlaps);
    const size_t count = sd_matrix_doubles(overlaps);
    const double *source = overlaps.data;
#pragma omp target teams distribute parallel for
    for (size_t i = 0; i < count; i++) {
        const pw_coupling *p = &list[i % rows / parts];
        const size_t first_partner = i - p->place * parts;
        double sum = 0;
        for (int partner = 0; partner < p->partners; partner++) {
            sum += p->strengths[partner] * source[first_partner + partner * parts];
        }
        coupled[i] = sum;
    }
}

void pw_projectors_add(const pw_projectors *projectors, sd_matrix block, sd_matrix result) {
    if (projectors->vectors.columns == 0) {
        return;
    }
    const sd_matrix overlaps = sd_matrix_columns(projectors->overlaps, 0, block.columns);
    pw_block_multiply(projectors->stream, SD_ADJOINT, 1, projectors->vectors, block, 0, overlaps);
    sd_stream_wait(projectors->stream);
    pw_sum_on_device(projectors->pool, overlaps.data, sd_matrix_doubles(overlaps));

    const sd_matrix coupled = sd_matrix_columns(projectors->coupled, 0, block.columns);
    couple(projectors->couplings, overlaps, coupled.data);
    pw_block_multiply(projectors->stream, SD_PLAIN, 1, projectors->vectors, coupled, 1, result);
    sd_stream_wait(projectors->stream);
}

// The nonlocal pseudopotential: the sum of |p_i> h_ij <p_j| over atoms and angular momenta.
#ifndef PW_SOLVER_PROJECTORS_H
#define PW_SOLVER_PROJECTORS_H

#include "interop/stream.h"
#include "miniapp/solver/gaussians.h"

typedef struct pw_coupling pw_coupling;

typedef struct {
    sd_group pool;
    sd_stream *stream;
    pw_gaussian *shapes;
    pw_coupling *couplings;
    sd_matrix vectors; // of one k-point at a time: storing all would outweigh the bands
    int kpoint;
    sd_matrix overlaps; // <p|psi>
    sd_matrix coupled;  // h <p|psi>
} pw_projectors;

pw_projectors pw_projectors_create(const pw_problem *problem, const pw_layout *layout,
                                   sd_stream *stream);
void pw_projectors_destroy(pw_projectors *projectors);

// Builds the vectors for this basis, unless they are there already.
void pw_projectors_select(pw_projectors *projectors, const pw_basis *basis);

// result += V_nonlocal * block
void pw_projectors_add(const pw_projectors *projectors, sd_matrix block, sd_matrix result);

#endif

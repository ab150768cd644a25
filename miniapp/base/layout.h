// How the ranks divide the work.
//
// Pools of ranks share out the k-points. Within a pool, a block of wavefunctions is split in one
// of two ways:
//
//   by plane waves   each rank has a slab of rows of every band; for GEMMs and for storage
//   by bands         each rank has every slab of some bands, as [slab][band][row]; for FFTs
//
// All slabs have one length, and zeros fill the spare rows. So the all-to-all between the two
// needs no packing, and on one rank they are the same.
#ifndef PW_BASE_LAYOUT_H
#define PW_BASE_LAYOUT_H

#include "interop/matrix.h"
#include "miniapp/physics/problem.h"
#include "offload/ranks.h"

enum {
    PW_SLAB_MULTIPLE = 8 // so that each band starts on a cache line
};

typedef struct {
    sd_group pool;
    sd_range kpoints; // this pool's
    int slab;         // complex coefficients of each band on this rank
    sd_scalar scalar; // how GEMMs read them
} pw_layout;

// This rank's bands, when a block is split by bands.
typedef struct {
    sd_complex *data;
    int count;
    int slab;
} pw_bands;

static inline size_t pw_bands_index(int count, int slab, int band, int wave) {
    return ((size_t)(wave / slab) * count + band) * slab + wave % slab;
}

// The number of pools, given what the user asked for (0 for no wish). Refuses an impossible one.
int pw_layout_pools(double kpoints, int asked);

pw_layout pw_layout_create(const pw_problem *problem, int pools);
void pw_layout_destroy(pw_layout *layout);

// A new device buffer for a block that is split by plane waves.
sd_matrix pw_layout_alloc_block(const pw_layout *layout, int columns);

#endif

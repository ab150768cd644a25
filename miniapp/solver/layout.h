// How the ranks divide the work, and the messages between them.
//
// Pools of ranks share out the k-points. Within a pool, a block of wavefunctions is split in one
// of two ways:
//
//   by plane waves   each rank has a slab of rows of every band; for GEMMs and for storage
//   by bands         each rank has every slab of some bands, as [slab][band][row]; for FFTs
//
// All slabs have one length, and zeros fill the spare rows. So the all-to-all between the two
// needs no packing, and on one rank they are the same. Messages go through the buffers' host
// copies, so MPI never sees device memory.
#ifndef PW_SOLVER_LAYOUT_H
#define PW_SOLVER_LAYOUT_H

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

// A new device buffer that can hold this rank's share of `columns` bands. NULL on one rank.
sd_complex *pw_layout_alloc_bands(const pw_layout *layout, int columns);

// Splits `block` by bands, into `room`. On one rank the result is the block's own memory.
pw_bands pw_layout_to_bands(const pw_layout *layout, sd_matrix block, sd_complex *room);

// The way back. On one rank it does nothing.
void pw_layout_to_slabs(const pw_layout *layout, pw_bands bands, sd_matrix block);

// Sums over the group, and copies from its rank 0, for device buffers.
void pw_sum_on_device(sd_group group, double *values, size_t count);
void pw_broadcast_on_device(sd_group group, double *values, size_t count);

// The same for host memory.
void pw_sum_on_host(sd_group group, double *values, size_t count);
void pw_broadcast_on_host(sd_group group, void *data, size_t bytes);

// The bytes that this rank has put through the calls above for device buffers. Calls in a group of
// one count too, so that a run on one rank shows what more ranks would exchange.
typedef struct {
    double transposed;
    double summed;
    double broadcast;
    double calls;
} pw_traffic;

pw_traffic pw_layout_traffic(void);

#endif

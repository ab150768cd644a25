// Where plane waves go in a pruned transform.
//
// The sphere of plane waves is half as wide as the grid, so most lines of a 3-D FFT would
// transform zeros. It is moved to the corner of the grid, which in real space is a phase that
// cancels in V * psi and in |psi|^2. A batch then needs only the planes that cut the sphere:
//
//   box[i1][transform][i0 < planes][i2]
//
// The inverse transform has three passes, and nothing is moved between them:
//
//   along axis 2   the sticks with i1 < rows, which come first in the box    by the library
//   along axis 1   the whole box                                             by the library
//   along axis 0   columns, of which the box holds the first half            see columns.h
//
// The second pass writes to another box, so that the zeros past the sticks are written only once.
#ifndef PW_FFT_STICKS_H
#define PW_FFT_STICKS_H

#include "miniapp/base/basis.h"

// The shape of the box, which is large enough for all k-points of the pool.
typedef struct {
    int grid[3];
    int planes;
    int rows;
} pw_fft_shape;

typedef struct {
    sd_complex *box;
    int size;       // the transforms that the box is laid out for
    int transforms; // those in use, which are the first
} pw_fft_batch;

// Device buffers. A point is a place in a box of one transform.
typedef struct {
    int wave_count;
    int *point_of_wave;
    int *point_of_opposite; // where -G goes, for real wavefunctions
    int *wave_at_point;     // for i1 < rows: 1 + the wave, or minus that for its opposite, or 0
    double *kinetic;        // of each wave
} pw_stick_map;

// The elements of one transform with the same i1.
static inline int pw_fft_sheet(const pw_fft_shape *shape) {
    return shape->planes * shape->grid[2];
}

pw_fft_shape pw_fft_shape_choose(const pw_problem *problem, const pw_layout *layout);

pw_stick_map pw_stick_map_create(const pw_problem *problem, const pw_fft_shape *shape,
                                 const pw_basis *basis);
void pw_stick_map_destroy(pw_stick_map *map);

#endif

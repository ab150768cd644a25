// How a column's transform is cut into stages of butterflies.
//
// Each stage splits the column's blocks into `radix` smaller ones, in place. After the last, the
// points are in digit-reversed order. Running the stages backwards undoes that, so they are never
// sorted.
#ifndef PW_FFT_COLUMN_PLAN_H
#define PW_FFT_COLUMN_PLAN_H

#include "miniapp/fft/sticks.h"

enum {
    PW_TILE_ELEMENTS = 2048, // 32 kB, which lets several teams share a multiprocessor
    PW_LONGEST_COLUMN = 512,
    PW_MOST_STAGES = 3,
};

typedef struct {
    int radix;
    int butterflies; // in a column
    int span;        // from one of a butterfly's elements to the next
    int blocks;      // into which the earlier stages have split the column
} pw_stage;

typedef struct {
    pw_fft_shape shape;
    int stage_count;
    pw_stage stages[PW_MOST_STAGES];

    // A tile is a team's work: neighbouring columns, a power of two of them.
    int log2_tile_width;
    int tiles_per_row;

    int first_point[PW_LONGEST_COLUMN / 2]; // i0 of the first result of each last butterfly
    sd_complex roots[PW_LONGEST_COLUMN];    // exp(2 pi i k / length)
} pw_column_plan;

// Whether the build has the kernel, and a column is a short enough product of two or more radices.
bool pw_column_plan_exists(int length);

// Returns a device buffer, with both copies filled in.
pw_column_plan *pw_column_plan_create(const pw_fft_shape *shape);

#endif

// What is done to a batch's columns in real space.
#ifndef PW_FFT_COLUMN_JOB_H
#define PW_FFT_COLUMN_JOB_H

// With a potential, the columns are multiplied by it and transformed back into the box.
// Without one, weight * |psi|^2 is added to the density. Both are given on the grid.
typedef struct {
    const double *potential;
    double *density;
    double weight;
} pw_column_job;

#endif

// The innermost part of a pruned transform: the pass along axis 0, and the job in real space.
#ifndef PW_FFT_COLUMNS_H
#define PW_FFT_COLUMNS_H

#include "interop/fft.h"
#include "interop/platform.h"
#include "miniapp/fft/column_job.h"
#include "miniapp/fft/column_plan.h"

typedef struct {
    pw_fft_shape shape;
    sd_team_shape teams;
    pw_column_plan *plan;

    // For lengths that have no such plan, the library transforms whole columns.
    int most_transforms;
    sd_stream *stream;
    sd_fft *fft;
    sd_complex *whole; // [i0][transform][i1][i2]
} pw_columns;

pw_columns pw_columns_create(pw_fft_shape shape, int most_transforms);
void pw_columns_destroy(pw_columns *columns);

// Has finished when it returns.
void pw_columns_run(const pw_columns *columns, pw_fft_batch batch, pw_column_job job);

#endif

// Takes a block to real space and back, in batches. While one batch is transformed, the next ones
// are on their way in from the other ranks, and the last ones on their way out.
#ifndef PW_FFT_PIPELINE_H
#define PW_FFT_PIPELINE_H

#include "miniapp/fft/workspace.h"

typedef struct {
    pw_wave_fft *fft;
    const pw_stick_map *map;
    pw_column_job job;
    sd_matrix block;
    sd_matrix result; // unused by a job that stays in real space
} pw_pipeline;

// Has finished when it returns.
void pw_pipeline_run(const pw_pipeline *pipeline);

#endif

// Transforms along axis 0 in team memory. A column is read once and written once, and the
// wavefunction in real space never reaches device memory.
#ifndef PW_FFT_TEAM_COLUMNS_H
#define PW_FFT_TEAM_COLUMNS_H

#include "interop/platform.h"
#include "miniapp/fft/column_job.h"
#include "miniapp/fft/column_plan.h"

// Does what pw_columns_run does.
void pw_team_columns_run(const pw_column_plan *plan, sd_team_shape teams, pw_fft_batch batch,
                         pw_column_job job);

#endif

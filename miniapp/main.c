// pwmini: a plane-wave Kohn-Sham solver. docs/pwmini.md is its manual and a guide to this code.
#include "miniapp/base/layout.h"
#include "miniapp/input/structure.h"
#include "miniapp/output/json.h"
#include "miniapp/output/report.h"
#include "offload/buffer.h"
#include "offload/errors.h"
#include "offload/output.h"

#include <stdlib.h>

static void collect_measurements(pw_run *run) {
    pw_phase_switch(PW_PHASE_SETUP);
    for (int phase = 0; phase < PW_PHASES; phase++) {
        run->phase_seconds[phase] = pw_phase_seconds(phase) / sd_world().size;
        run->phase_work[phase] = pw_phase_work(phase);
    }
    sd_group_sum(sd_world(), run->phase_seconds, PW_PHASES);
    for (int phase = 0; phase < PW_PHASES; phase++) {
        run->total_seconds += run->phase_seconds[phase];
    }
    run->traffic = pw_traffic_so_far();
    run->peak_device_bytes = sd_group_max(sd_world(), (double)sd_buffer_peak_bytes());
}

static void solve(pw_run *run) {
    sd_stream *stream = sd_stream_create();
    run->stream_origin = sd_stream_origin(stream);
    pw_report_header(run);

    const pw_scf_controls controls = {
        .tolerance = run->options->tolerance,
        .most_steps = run->options->most_steps,
        .pools = run->pools,
        .transport = run->transport,
        .after_step = pw_report_step,
    };
    run->result = pw_scf_solve(run->problem, &controls, stream);
    sd_stream_destroy(stream);

    const int atoms = run->problem->crystal.atom_count;
    run->verdict = pw_verdict_judge(&run->result, run->options->reference, atoms);
    collect_measurements(run);
    pw_report_summary(run);
}

int main(int argc, char **argv) {
    pw_phase_switch(PW_PHASE_SETUP);
    sd_ranks_start(&argc, &argv);
    const pw_options options = pw_options_parse(argc, argv);
    pw_crystal unit = pw_structure_read(&options);
    if (options.json_path != NULL) {
        pw_json_check_path(&options);
    }

    const pw_sizes sizes = pw_problem_sizes(&unit, &options.settings);
    pw_run run = {.name = pw_structure_name(&options), .options = &options};
    run.pools = pw_layout_pools(sizes.kpoints, options.pools);
    run.platform = sd_platform_open();
    sd_platform_poll_when_waiting();
    run.transport =
        options.transport_is_forced ? options.transport : sd_transport_best(&run.platform);
    run.estimate = pw_memory_estimate(sizes, run.pools, run.transport);
    pw_memory_require(run.name, run.estimate, &run.platform);

    pw_problem problem = pw_problem_create(run.name, &unit, &options.settings);
    run.problem = &problem;
    solve(&run);
    if (options.json_path != NULL) {
        pw_json_write(&run);
    }

    free(run.result.eigenvalues);
    pw_problem_destroy(&problem);
    pw_crystal_free(&unit);
    sd_ranks_stop();
    return sd_output_finish(run.verdict.success ? SD_EXIT_SUCCESS : SD_EXIT_WRONG);
}

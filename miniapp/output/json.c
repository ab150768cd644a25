#include "miniapp/output/json.h"

#include "miniapp/output/whole_file.h"
#include "offload/errors.h"
#include "offload/ranks.h"
#include "offload/shake.h"

#include <errno.h>
#include <inttypes.h>
#include <jansson.h>
#include <string.h>

enum {
    FORMAT_VERSION = 1
};

void pw_json_check_path(const pw_options *options) {
    const char *path = options->json_path;
    struct {
        int error;
        bool is_input;
    } check = {0};
    if (sd_world().rank == 0) {
        check.error = pw_whole_file_check(path);
        check.is_input =
            pw_same_file(path, options->poscar_path) || pw_same_file(path, options->pseudo_path);
    }
    sd_group_broadcast(sd_world(), &check, sizeof check);
    if (check.is_input) {
        sd_refuse("%s: --json would overwrite this input file", path);
    }
    if (check.error != 0) {
        sd_refuse("%s: --json can't be written there: %s", path, strerror(check.error));
    }
}

static json_t *array_of(const double *values, int count) {
    json_t *array = json_array();
    for (int i = 0; i < count; i++) {
        json_array_append_new(array, json_real(values[i]));
    }
    return array;
}

static json_t *object_of(const char *const *names, const double *values, int count) {
    json_t *object = json_object();
    for (int i = 0; i < count; i++) {
        json_object_set_new(object, names[i], json_real(values[i]));
    }
    return object;
}

static json_t *eigenvalues_of(const pw_run *run) {
    const int occupied = run->problem->occupied;
    json_t *array = json_array();
    for (int k = 0; k < run->problem->kpoint_count; k++) {
        const double *values = run->result.eigenvalues + (size_t)k * occupied;
        json_array_append_new(array, array_of(values, occupied));
    }
    return array;
}

static json_t *kpoints_of(const pw_problem *problem) {
    json_t *array = json_array();
    for (int k = 0; k < problem->kpoint_count; k++) {
        const pw_kpoint *kpoint = &problem->kpoints[k];
        json_t *entry = json_object();
        json_object_set_new(entry, "position", array_of(kpoint->position.at, 3));
        json_object_set_new(entry, "weight", json_real(kpoint->weight));
        json_object_set_new(entry, "plane_waves", json_integer(kpoint->plane_waves));
        json_array_append_new(array, entry);
    }
    return array;
}

static json_t *system_of(const pw_problem *problem) {
    const int *grid = problem->grid;
    json_t *object = json_object();
    json_object_set_new(object, "atoms", json_integer(problem->crystal.atom_count));
    json_object_set_new(object, "electrons", json_integer(pw_crystal_electrons(&problem->crystal)));
    json_object_set_new(object, "ecut", json_real(problem->ecut));
    json_object_set_new(object, "grid", json_pack("[iii]", grid[0], grid[1], grid[2]));
    return object;
}

static json_t *timers_of(const pw_run *run) {
    json_t *object = object_of(pw_phase_names, run->phase_seconds, PW_PHASES);
    json_object_set_new(object, "total", json_real(run->total_seconds));
    return object;
}

static json_t *work_of(const pw_run *run) {
    json_t *object = json_object();
    for (int phase = 0; phase < PW_PHASES; phase++) {
        const pw_work work = run->phase_work[phase];
        json_t *entry = json_pack("{sfsf}", "operations", work.operations, "bytes", work.bytes);
        json_object_set_new(object, pw_phase_names[phase], entry);
    }
    return object;
}

static json_t *traffic_of(pw_traffic traffic) {
    return json_pack("{sfsfsfsf}", "transposed", traffic.transposed, "summed", traffic.summed,
                     "broadcast", traffic.broadcast, "calls", traffic.calls);
}

static json_t *platform_of(const pw_run *run) {
    const sd_platform *platform = &run->platform;
    const sd_shake_settings shake = sd_shake_current();
    json_t *object = json_object();
    json_object_set_new(object, "version", json_string(SD_VERSION));
    json_object_set_new(object, "backend", json_string(platform->backend));
    json_object_set_new(object, "device", json_string(platform->device));
    json_object_set_new(object, "architecture", json_string(platform->architecture));
    json_object_set_new(object, "compiler", json_string(platform->compiler));
    json_object_set_new(object, "libraries", json_string(platform->libraries));
    json_object_set_new(object, "mpi", json_string(platform->mpi));
    json_object_set_new(object, "stream", json_string(run->stream_origin));
    json_object_set_new(object, "ranks", json_integer(sd_world().size));
    json_object_set_new(object, "pools", json_integer(run->pools));
    json_object_set_new(object, "transport", json_string(sd_transport_names[run->transport]));
    json_object_set_new(object, "threads", json_integer(platform->threads));
    json_object_set_new(object, "shaken", json_boolean(shake.enabled));
    json_object_set_new(object, "seed",
                        shake.enabled ? json_sprintf("%" PRIu64, shake.seed) : json_null());
    return object;
}

static json_t *document_of(const pw_run *run) {
    const pw_result *result = &run->result;
    json_t *root = json_object();
    json_object_set_new(root, "format_version", json_integer(FORMAT_VERSION));
    json_object_set_new(root, "converged", json_boolean(result->converged));
    json_object_set_new(root, "verdict", json_string(run->verdict.word));
    json_object_set_new(root, "steps", json_integer(result->steps));
    json_object_set_new(root, "residual", json_real(result->residual));
    json_object_set_new(root, "digest", json_sprintf("%016" PRIx64, result->digest));
    json_object_set_new(root, "energy",
                        object_of(pw_energy_names, result->energy, PW_ENERGY_TERMS));
    json_object_set_new(root, "eigenvalues", eigenvalues_of(run));
    json_object_set_new(root, "kpoints", kpoints_of(run->problem));
    json_object_set_new(root, "system", system_of(run->problem));
    json_object_set_new(root, "timers", timers_of(run));
    json_object_set_new(root, "work", work_of(run));
    json_object_set_new(root, "traffic", traffic_of(run->traffic));
    json_object_set_new(root, "figure_of_merit", json_real(result->figure_of_merit));
    json_object_set_new(root, "device_bytes", json_integer((json_int_t)run->peak_device_bytes));
    json_object_set_new(root, "platform", platform_of(run));
    return root;
}

void pw_json_write(const pw_run *run) {
    if (sd_world().rank != 0) {
        return;
    }
    const char *path = run->options->json_path;
    json_t *root = document_of(run);
    char *text = json_dumps(root, JSON_INDENT(2));
    const int error = text == NULL ? ENOMEM : pw_whole_file_write(path, text);
    if (error != 0) {
        SD_FAIL(SD_EXIT_FAILURE, "%s: --json could not be written: %s", path, strerror(error));
    }
    free(text);
    json_decref(root);
}

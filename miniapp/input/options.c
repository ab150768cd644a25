#include "miniapp/input/options.h"

#include "miniapp/input/gth.h"
#include "offload/errors.h"
#include "offload/output.h"
#include "offload/ranks.h"

#include <ctype.h>
#include <getopt.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    DEFAULT_MOST_STEPS = 100,
    LARGEST_COUNT = 100000,
};

static const double default_tolerance = 1e-11;

static const struct option known_options[] = {
    {"case", required_argument, NULL, 'c'},  {"ecut", required_argument, NULL, 'e'},
    {"kgrid", required_argument, NULL, 'k'}, {"supercell", required_argument, NULL, 's'},
    {"grid", required_argument, NULL, 'g'},  {"pseudo", required_argument, NULL, 'p'},
    {"tol", required_argument, NULL, 't'},   {"max-steps", required_argument, NULL, 'm'},
    {"pools", required_argument, NULL, 'P'}, {"transport", required_argument, NULL, 'T'},
    {"json", required_argument, NULL, 'j'},  {"list", no_argument, NULL, 'l'},
    {"help", no_argument, NULL, 'h'},        {0},
};

static void print_help(void) {
    printf("pwmini finds the LDA ground state of a crystal in a plane-wave basis.\n"
           "\n"
           "  pwmini --case NAME            solve a built-in case and check it; try si8\n"
           "  pwmini POSCAR --ecut HA       solve a structure in VASP's format\n"
           "  mpiexec -n 4 pwmini ...       either, on any number of ranks\n"
           "\n"
           "With a POSCAR:\n"
           "  --ecut HA          plane-wave cutoff in hartree\n"
           "  --supercell AxBxC  repeat the cell (default 1x1x1)\n"
           "  --kgrid AxBxC      Gamma-centred k-points of the supercell (default 1x1x1)\n"
           "  --grid AxBxC       FFT grid (default: the smallest fast one for the cutoff)\n"
           "  --pseudo FILE      CP2K's GTH_POTENTIALS, in place of the built-in elements\n"
           "\n"
           "With either:\n"
           "  --tol HA           bound on the density residual's Hartree energy (default %g)\n"
           "  --max-steps N      give up after N self-consistency steps (default %d)\n"
           "  --pools N          groups of ranks to deal k-points to (default: the most possible)\n"
           "  --transport WAY    device: give MPI device addresses; staged: copy through pinned\n"
           "                     memory; auto (default): device if MPI says that it is GPU-aware\n"
           "  --json FILE        also write the result as JSON\n"
           "\n"
           "  --list             show the built-in cases and elements\n"
           "  --help             show this text\n"
           "\n"
           "SHAKEDOWN_SHAKE=1 delays library work and poisons new memory, to expose faults.\n"
           "SHAKEDOWN_SEED=N fixes those delays.\n"
           "\n"
           "Exit status: 0 success, 1 wrong or unconverged, 2 bad usage or input,\n"
           "3 device, library or MPI failure.\n",
           default_tolerance, DEFAULT_MOST_STEPS);
}

static void print_list(void) {
    printf("Cases, for --case:\n");
    for (int i = 0; i < pw_case_count; i++) {
        printf("  %-6s %s\n", pw_cases[i].name, pw_cases[i].description);
    }
    printf("Elements that need no --pseudo:");
    for (int i = 0; i < pw_gth_built_in_count; i++) {
        printf(" %s", pw_gth_built_in[i].symbol);
    }
    printf("\n");
}

static _Noreturn void print_and_exit(void (*print)(void)) {
    if (sd_world().rank == 0) {
        print();
    }
    sd_ranks_stop();
    exit(sd_output_finish(SD_EXIT_SUCCESS));
}

static double parse_energy(const char *option, const char *text) {
    char *end = NULL;
    const double value = strtod(text, &end);
    if (*end != '\0' || !isfinite(value) || value <= 0) {
        sd_refuse("--%s takes a positive, finite number of hartree, not '%s'", option, text);
    }
    return value;
}

// Reads a count and moves `text` past it. Returns 0 if there is none.
static int take_count(char **text) {
    const long value = isdigit((unsigned char)**text) ? strtol(*text, text, 10) : 0;
    return value <= LARGEST_COUNT ? (int)value : 0;
}

static int parse_count(const char *option, char *text) {
    char *rest = text;
    const int count = take_count(&rest);
    if (count == 0 || *rest != '\0') {
        sd_refuse("--%s takes a whole number from 1 to %d, not '%s'", option, LARGEST_COUNT, text);
    }
    return count;
}

static void parse_triple(const char *option, char *text, int triple[3]) {
    char *rest = text;
    for (int axis = 0; axis < 3; axis++) {
        triple[axis] = take_count(&rest);
        const int separator = tolower((unsigned char)*rest++);
        if (triple[axis] == 0 || separator != (axis < 2 ? 'x' : '\0')) {
            sd_refuse("--%s takes three whole numbers from 1 to %d, as in 2x2x2, not '%s'", option,
                      LARGEST_COUNT, text);
        }
    }
}

static void parse_transport(pw_options *options, const char *text) {
    options->transport_is_forced = false;
    for (sd_transport transport = 0; transport < SD_TRANSPORTS; transport++) {
        if (strcmp(text, sd_transport_names[transport]) == 0) {
            options->transport = transport;
            options->transport_is_forced = true;
        }
    }
    if (!options->transport_is_forced && strcmp(text, "auto") != 0) {
        sd_refuse("--transport takes auto, device or staged, not '%s'", text);
    }
}

static void apply_option(pw_options *options, const struct option *option, char *value) {
    switch (option->val) {
    case 'c':
        options->reference = pw_case_find(value);
        if (options->reference == NULL) {
            sd_refuse("there is no case '%s'; pwmini --list shows them", value);
        }
        break;
    case 'e':
        options->settings.ecut = parse_energy(option->name, value);
        break;
    case 'k':
        parse_triple(option->name, value, options->settings.kgrid);
        break;
    case 's':
        parse_triple(option->name, value, options->settings.supercell);
        break;
    case 'g':
        parse_triple(option->name, value, options->settings.grid);
        break;
    case 'p':
        options->pseudo_path = value;
        break;
    case 't':
        options->tolerance = parse_energy(option->name, value);
        break;
    case 'm':
        options->most_steps = parse_count(option->name, value);
        break;
    case 'P':
        options->pools = parse_count(option->name, value);
        break;
    case 'T':
        parse_transport(options, value);
        break;
    case 'j':
        options->json_path = value;
        break;
    default:
        print_and_exit(print_list);
    }
}

// Returns the name of an option that changes the physics, or NULL if there was none.
static const char *read_options(pw_options *options, int argc, char **argv) {
    const char *physical_option = NULL;
    while (true) {
        int index = 0;
        const int code = getopt_long(argc, argv, ":h", known_options, &index);
        if (code == -1) {
            return physical_option;
        }
        if (code == 'h') {
            print_and_exit(print_help);
        }
        if (code == ':') {
            sd_refuse("%s needs a value; see pwmini --help", argv[optind - 1]);
        }
        if (code == '?') {
            // Within a word like -ecut, getopt has not yet moved on.
            const char letter[] = {'-', (char)optopt, '\0'};
            sd_refuse("unknown option '%s'; see pwmini --help",
                      optopt != 0 ? letter : argv[optind - 1]);
        }
        apply_option(options, &known_options[index], optarg);
        if (strchr("eksgp", code) != NULL) {
            physical_option = known_options[index].name;
        }
    }
}

pw_options pw_options_parse(int argc, char **argv) {
    pw_options options = {
        .settings = {.supercell = {1, 1, 1}, .kgrid = {1, 1, 1}},
        .tolerance = default_tolerance,
        .most_steps = DEFAULT_MOST_STEPS,
    };
    const char *physical_option = read_options(&options, argc, argv);

    const int structures = argc - optind + (options.reference != NULL);
    if (structures != 1) {
        sd_refuse("give one POSCAR file or one --case, as in 'pwmini --case si8'; "
                  "see pwmini --help");
    }
    if (options.reference != NULL) {
        if (physical_option != NULL) {
            sd_refuse("--%s can't go with --case, whose reference it would void", physical_option);
        }
        options.settings = options.reference->settings;
    } else {
        options.poscar_path = argv[optind];
        if (options.settings.ecut == 0) {
            sd_refuse("a POSCAR needs a cutoff in hartree, as in --ecut 15");
        }
    }
    return options;
}

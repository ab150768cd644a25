// The command line.
#ifndef PW_INPUT_OPTIONS_H
#define PW_INPUT_OPTIONS_H

#include "interop/exchange.h"
#include "miniapp/input/cases.h"

typedef struct {
    const pw_case *reference; // the built-in case, or NULL where a POSCAR is given
    const char *poscar_path;
    const char *pseudo_path;
    const char *json_path;
    pw_settings settings;
    double tolerance;
    int most_steps;
    int pools; // 0 leaves the choice to pwmini
    bool transport_is_forced;
    sd_transport transport;
} pw_options;

// Refuses bad usage. After --help or --list it ends the program.
pw_options pw_options_parse(int argc, char **argv);

#endif

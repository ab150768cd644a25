// Small programs for the checker to judge. Each has a faulty and a repaired form.
//
// Comments mark what the faulty form must be told: the kind on the line of the later operation,
// after "possible" if it isn't certain, and "earlier" on the other line. A line that is both has
// "earlier, and" before the kind. The suite's hazards have the same marks, also after "FAULT:".
#ifndef SD_VARIANTS_SCENARIO_H
#define SD_VARIANTS_SCENARIO_H

#include <stdbool.h>
#include <stddef.h>

typedef struct scenario {
    const char *name;
    void (*run)(void);
    struct scenario *next;
} scenario;

void add_scenario(scenario *entry);

#define SCENARIO(name)                                                                             \
    static void name(void);                                                                        \
    __attribute__((constructor)) static void add_##name(void) {                                    \
        static scenario entry = {#name, name, NULL};                                               \
        add_scenario(&entry);                                                                      \
    }                                                                                              \
    static void name(void)

extern bool faulty;

// Reads the command line, which is NAME faulty|repaired, or else ends the program.
const scenario *choose_scenario(int argc, char **argv);

#endif

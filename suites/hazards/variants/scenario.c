#include "suites/hazards/variants/scenario.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

bool faulty;

static scenario *scenarios;

void add_scenario(scenario *entry) {
    entry->next = scenarios;
    scenarios = entry;
}

const scenario *choose_scenario(int argc, char **argv) {
    const scenario *chosen = argc == 3 ? scenarios : NULL;
    while (chosen != NULL && strcmp(chosen->name, argv[1]) != 0) {
        chosen = chosen->next;
    }
    if (chosen == NULL) {
        fputs("This takes a scenario's name, and 'faulty' or 'repaired'\n", stderr);
        exit(2);
    }
    faulty = strcmp(argv[2], "faulty") == 0;
    return chosen;
}

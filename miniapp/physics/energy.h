// The terms of the total energy, and the two that depend on the ions alone. All are in hartree.
#ifndef PW_PHYSICS_ENERGY_H
#define PW_PHYSICS_ENERGY_H

#include "miniapp/physics/crystal.h"

typedef enum {
    PW_KINETIC,
    PW_HARTREE,
    PW_XC,
    PW_EWALD,
    PW_PSP_CORE,
    PW_LOCAL,
    PW_NONLOCAL,
    PW_TOTAL,
    PW_ENERGY_TERMS,
} pw_energy_term;

extern const char *const pw_energy_names[PW_ENERGY_TERMS];

// The ions as point charges in a neutralising background.
// Gives one of `parts` terms, which cost about the same and add up to it.
double pw_energy_ewald(const pw_crystal *crystal, int part, int parts);

// The electrons' energy in the mean local potential, which the Hamiltonian leaves out.
double pw_energy_core(const pw_crystal *crystal);

#endif

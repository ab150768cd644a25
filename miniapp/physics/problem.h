// What is to be solved: the crystal, its k-points, the FFT grid and the number of bands.
#ifndef PW_PHYSICS_PROBLEM_H
#define PW_PHYSICS_PROBLEM_H

#include "miniapp/physics/crystal.h"
#include "miniapp/physics/lattice.h"

typedef struct {
    double ecut; // hartree
    int supercell[3];
    int kgrid[3];
    int grid[3]; // zeros leave the choice to pwmini
} pw_settings;

typedef struct {
    pw_vector position; // in fractions of the reciprocal vectors
    double weight;
    int plane_waves;
    int lowest[3]; // the least and greatest indices of those plane waves
    int highest[3];
} pw_kpoint;

typedef struct {
    pw_crystal crystal; // the supercell
    double ecut;
    int grid[3];
    bool real; // Gamma is the only k-point, so wavefunctions are real in space
    int kpoint_count;
    pw_kpoint *kpoints; // Gamma comes first
    int occupied;
    int bands; // the occupied ones, and a few more that speed up their convergence
} pw_problem;

// A problem's sizes, estimated without building anything. They are doubles so as not to overflow.
typedef struct {
    double plane_waves;
    double grid_points;
    int first_axis; // the grid's length along it
    double kpoints;
    double bands;
    double projectors;
    bool real;
} pw_sizes;

pw_sizes pw_problem_sizes(const pw_crystal *unit, const pw_settings *settings);

// Refuses settings that don't suit the crystal. `name` is the input's, for the message.
pw_problem pw_problem_create(const char *name, const pw_crystal *unit, const pw_settings *settings);
void pw_problem_destroy(pw_problem *problem);

// The plane waves at `k` whose kinetic energy is within the cutoff.
pw_sphere pw_problem_plane_waves(const pw_problem *problem, pw_vector k);

#endif

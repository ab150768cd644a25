// Real fields on the FFT grid, and their spectra. Every rank holds them whole.
//
// A field is the sum of spectrum(G) exp(iGr). Spectra are kept zero outside twice the cutoff
// radius and at the Nyquist frequency. The bands can't see those modes, and a C2R transform would
// find them not to be Hermitian.
#ifndef PW_SOLVER_GRID_H
#define PW_SOLVER_GRID_H

#include "interop/fft.h"
#include "miniapp/physics/problem.h"
#include "offload/reduce.h"

typedef struct {
    int size[3];
    int points;
    int modes;
    double volume;
    sd_stream *stream;
    sd_fft *fft;
    sd_reducer reducer;

    // Device buffers. The first has its host copy filled in too.
    double *g2;     // |G|^2 of each mode, or -1 where the mode is kept zero
    double *metric; // for each double of a spectrum, its square's weight in the Hartree energy
    sd_complex *scratch;
} pw_grid;

pw_grid pw_grid_create(const pw_problem *problem, sd_stream *stream);
void pw_grid_destroy(pw_grid *grid);

double *pw_grid_alloc_field(const pw_grid *grid);
sd_complex *pw_grid_alloc_spectrum(const pw_grid *grid);

void pw_grid_to_spectrum(const pw_grid *grid, const double *field, sd_complex *spectrum);

// `spectrum` survives, unless it is the grid's scratch.
void pw_grid_to_field(const pw_grid *grid, const sd_complex *spectrum, double *field);

// The integral of a * b over the cell.
double pw_grid_integral(pw_grid *grid, const double *a, const double *b);

// Half the Coulomb energy between two densities; the Hartree energy where they are the same.
double pw_grid_hartree(pw_grid *grid, const sd_complex *a, const sd_complex *b);

// The spectrum of one spherical function on each atom. `form` gives its Fourier integral.
void pw_grid_sum_over_atoms(const pw_grid *grid, const pw_crystal *crystal,
                            double (*form)(const pw_pseudo *pseudo, double g2),
                            sd_complex *spectrum);

#endif

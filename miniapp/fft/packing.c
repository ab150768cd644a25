#include "miniapp/fft/packing.h"

#include <math.h>
#include <stddef.h>

enum {
    IN_FLIGHT = 4 // transforms whose loads a thread starts before it stores the first
};

static inline int offset_in_box(int point, int sheet, int batch_size) {
    return point / sheet * sheet * batch_size + point % sheet;
}

// What a point holds of bands a and b, where `entry` is the point's in wave_at_point.
static inline sd_complex pair_up(sd_complex a, sd_complex b, int entry) {
    const double scale = entry == 1 ? 1 : M_SQRT1_2;
    const double sign = entry < 0 ? -1 : 1; // -G takes the conjugates
    return (sd_complex){scale * (a.re - sign * b.im), scale * (b.re + sign * a.im)};
}

// The point's value in one transform. `source` is its wave in the first band, of `loaded` bands.
static inline sd_complex value_for(const sd_complex *source, int slab, int loaded, int entry,
                                   bool real, ptrdiff_t transform) {
    const sd_complex zero = {0, 0};
    const ptrdiff_t band = real ? 2 * transform : transform;
    const sd_complex a = band < loaded ? source[band * slab] : zero;
    const sd_complex b = real && band + 1 < loaded ? source[(band + 1) * slab] : zero;
    return real ? pair_up(a, b, entry) : a;
}

void pw_scatter(const pw_packing *packing, pw_fft_batch batch) {
    const int sheet = pw_fft_sheet(packing->shape);
    const int points = packing->shape->rows * sheet;
    const bool real = packing->real;
    const int count = packing->bands.count;
    const int slab = packing->bands.slab;
    const int size = batch.size;
    const int *wave_at_point = packing->map->wave_at_point;
    const sd_complex *bands = packing->bands.data;
    sd_complex *box = batch.box;
#pragma omp target teams distribute parallel for
    for (int point = 0; point < points; point++) {
        const int entry = wave_at_point[point];
        const int wave = entry == 0 ? 0 : (entry < 0 ? -entry : entry) - 1;
        const int loaded = entry == 0 ? 0 : count;
        const sd_complex *source = bands + pw_bands_index(count, slab, 0, wave);
        sd_complex *target = box + offset_in_box(point, sheet, size);
        for (ptrdiff_t done = 0; done < size; done += IN_FLIGHT) {
            sd_complex values[IN_FLIGHT];
            for (int k = 0; k < IN_FLIGHT; k++) {
                values[k] = value_for(source, slab, loaded, entry, real, done + k);
            }
            for (int k = 0; k < IN_FLIGHT; k++) {
                if (done + k < size) {
                    target[(done + k) * sheet] = values[k];
                }
            }
        }
    }
}

static inline sd_complex with_kinetic(double scale, double re, double im, double kinetic,
                                      sd_complex band) {
    return (sd_complex){scale * re + kinetic * band.re, scale * im + kinetic * band.im};
}

void pw_gather(const pw_packing *packing, pw_fft_batch batch, sd_complex *result) {
    const int *grid = packing->shape->grid;
    const double norm = 1 / ((double)grid[0] * grid[1] * grid[2]);
    const int sheet = pw_fft_sheet(packing->shape);
    const bool real = packing->real;
    const int waves = packing->map->wave_count;
    const int rows = packing->rows;
    const int count = packing->bands.count;
    const int slab = packing->bands.slab;
    const int size = batch.size;
    const int elements = batch.transforms * rows;
    const int *point_of_wave = packing->map->point_of_wave;
    const int *point_of_opposite = packing->map->point_of_opposite;
    const double *kinetic = packing->map->kinetic;
    const sd_complex *bands = packing->bands.data;
    const sd_complex *box = batch.box;
#pragma omp target teams distribute parallel for
    for (int i = 0; i < elements; i++) {
        const int transform = i / rows;
        const int wave = i % rows;
        const int band = real ? 2 * transform : transform;
        const bool paired = real && band + 1 < count;
        const size_t at = pw_bands_index(count, slab, band, wave);
        const sd_complex *source = box + (ptrdiff_t)transform * sheet;
        sd_complex a = {0, 0};
        sd_complex b = {0, 0};
        if (wave < waves && real) {
            const sd_complex plus = source[offset_in_box(point_of_wave[wave], sheet, size)];
            const sd_complex minus = source[offset_in_box(point_of_opposite[wave], sheet, size)];
            const sd_complex partner = bands[paired ? at + slab : at];
            const double scale = norm * (wave == 0 ? 0.5 : M_SQRT1_2);
            a = with_kinetic(scale, plus.re + minus.re, plus.im - minus.im, kinetic[wave],
                             bands[at]);
            b = with_kinetic(scale, plus.im + minus.im, minus.re - plus.re, kinetic[wave], partner);
        } else if (wave < waves) {
            const sd_complex value = source[offset_in_box(point_of_wave[wave], sheet, size)];
            a = with_kinetic(norm, value.re, value.im, kinetic[wave], bands[at]);
        }
        result[at] = a;
        if (paired) {
            result[at + slab] = b;
        }
    }
}

#include "offload/reduce.h"

#include "offload/buffer.h"
#include "offload/device.h"

// The first pass turns each tile of a column into LANES partial sums. Neighbouring threads read
// neighbouring elements, and no sum depends on how many threads there are.
enum {
    LANES = 128,
    DEPTH = 128, // terms of a partial sum
    TILE = LANES * DEPTH,
    IN_FLIGHT = 16, // loads that a thread starts before it needs the first
    STRANDS = 8,    // of the check for NaN
    FEW_ENOUGH_FOR_HOST = 4096,
};

static size_t divide_up(size_t total, size_t parts) {
    return (total + parts - 1) / parts;
}

// Loads values[0], values[LANES] and so on, with zeros from `end` on.
static inline void load_terms(const double *values, int end, double terms[IN_FLIGHT]) {
#pragma unroll
    for (int i = 0; i < IN_FLIGHT; i++) {
        const int index = i * LANES;
        terms[i] = index < end ? values[index] : 0;
    }
}

static inline void multiply_terms(double terms[IN_FLIGHT], const double factors[IN_FLIGHT]) {
#pragma unroll
    for (int i = 0; i < IN_FLIGHT; i++) {
        terms[i] *= factors[i];
    }
}

static void sum_tiles(size_t rows, size_t columns, const double *a, const double *b,
                      const double *weights, double *partials) {
    const size_t length = divide_up(rows, TILE) * LANES;
    const size_t count = columns * length;
    const int teams = sd_device_teams(count);
    const bool squared = b == a;
    const bool multiplied = b != NULL;
    const bool weighted = weights != NULL;
#pragma omp target teams distribute parallel for num_teams(teams)
    for (size_t partial = 0; partial < count; partial++) {
        const size_t column = partial / length;
        const size_t start = partial % length / LANES * TILE + partial % LANES;
        const size_t left = start < rows ? rows - start : 0;
        const int end = left < TILE ? (int)left : TILE;
        double sum = 0;
#pragma nounroll
        for (int done = 0; done < end; done += LANES * IN_FLIGHT) {
            const size_t row = start + done;
            double terms[IN_FLIGHT];
            double factors[IN_FLIGHT];
            load_terms(a + column * rows + row, end - done, terms);
            if (squared) {
                multiply_terms(terms, terms);
            } else if (multiplied) {
                load_terms(b + column * rows + row, end - done, factors);
                multiply_terms(terms, factors);
            }
            if (weighted) {
                load_terms(weights + row, end - done, factors);
                multiply_terms(terms, factors);
            }
            for (int i = 0; i < IN_FLIGHT; i++) {
                sum += terms[i];
            }
        }
        partials[partial] = sum;
    }
}

// A later pass has little to read, so it simply adds runs of DEPTH neighbours.
static void sum_runs(size_t rows, size_t columns, const double *terms, double *partials) {
    const size_t length = divide_up(rows, DEPTH);
    const size_t count = columns * length;
#pragma omp target teams distribute parallel for
    for (size_t partial = 0; partial < count; partial++) {
        const size_t start = partial % length * DEPTH;
        const int end = rows - start < DEPTH ? (int)(rows - start) : DEPTH;
        const double *run = terms + partial / length * rows + start;
        double sum = 0;
#pragma unroll IN_FLIGHT
        for (int i = 0; i < end; i++) {
            sum += run[i];
        }
        partials[partial] = sum;
    }
}

static void reserve(sd_reducer *reducer, size_t count) {
    if (count > reducer->capacity) {
        sd_buffer_free(reducer->partials);
        reducer->partials = sd_buffer_alloc(count, sizeof(double));
        reducer->capacity = count;
    }
}

void sd_reducer_destroy(sd_reducer *reducer) {
    sd_buffer_free(reducer->partials);
    *reducer = (sd_reducer){0};
}

void sd_reduce_dots(sd_reducer *reducer, size_t rows, size_t columns, const double *a,
                    const double *b, const double *weights, double *dots) {
    size_t length = divide_up(rows, TILE) * LANES;
    // Each pass at least halves the length, so all of them fit in twice the first.
    reserve(reducer, 2 * length * columns + 1);
    double *partials = reducer->partials;
    sum_tiles(rows, columns, a, b, weights, partials);
    // The last run is added in the same order on either side, so this choice changes no bit.
    while (length > DEPTH || (length > 1 && length * columns > FEW_ENOUGH_FOR_HOST)) {
        double *shorter = partials + length * columns;
        sum_runs(length, columns, partials, shorter);
        partials = shorter;
        length = divide_up(length, DEPTH);
    }

    sd_buffer_download(partials, length * columns * sizeof *partials);
    for (size_t column = 0; column < columns; column++) {
        dots[column] = 0;
        for (size_t i = 0; i < length; i++) {
            dots[column] += partials[column * length + i];
        }
    }
}

double sd_reduce_dot(sd_reducer *reducer, size_t rows, const double *a, const double *b,
                     const double *weights) {
    double dot = 0;
    sd_reduce_dots(reducer, rows, 1, a, b, weights, &dot);
    return dot;
}

bool sd_reduce_all_finite(const double *values, size_t count) {
    const size_t strand = divide_up(count, STRANDS);
    const int teams = sd_device_teams(strand);
    int finite = 1;
#pragma omp target teams distribute parallel for num_teams(teams) map(tofrom : finite)
    for (size_t i = 0; i < strand; i++) {
        // Zero times a number is zero, unless the number is NaN or infinite.
        double zero = 0;
        for (int k = 0; k < STRANDS; k++) {
            const size_t index = i + k * strand;
            zero += 0 * values[index < count ? index : i];
        }
        if (zero != 0) {
#pragma omp atomic write
            finite = 0;
        }
    }
    return finite;
}

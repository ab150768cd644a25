#include "offload/reduce.h"

#include "offload/buffer.h"

// A pass turns each tile of a column into one partial sum for each of its lanes. Neighbouring
// threads read neighbouring elements, and no sum depends on how many threads there are.
enum {
    FIRST_LANES = 32,
    LATER_LANES = 4, // the first pass leaves little to read, so these aim to leave less
    DEPTH = 128,     // terms of a partial sum
    IN_FLIGHT = 8,   // loads that a thread starts before it needs the first
    SHORT_ENOUGH_FOR_HOST = 128,
};

static size_t length_after_pass(size_t rows, size_t lanes) {
    return (rows + lanes * DEPTH - 1) / (lanes * DEPTH) * lanes;
}

// Loads values[0], values[step] and so on, with zeros from `end` on.
static inline void load_terms(const double *values, int step, int end, double terms[IN_FLIGHT]) {
#pragma unroll
    for (int i = 0; i < IN_FLIGHT; i++) {
        const int index = i * step;
        terms[i] = index < end ? values[index] : 0;
    }
}

static inline void multiply_terms(double terms[IN_FLIGHT], const double factors[IN_FLIGHT]) {
#pragma unroll
    for (int i = 0; i < IN_FLIGHT; i++) {
        terms[i] *= factors[i];
    }
}

// Sums products where `b` is given, and the plain values of `a` otherwise.
static void sum_tiles(size_t rows, size_t columns, int lanes, const double *a, const double *b,
                      const double *weights, double *partials) {
    const size_t length = length_after_pass(rows, lanes);
    const bool squared = b == a;
    const bool multiplied = b != NULL;
    const bool weighted = weights != NULL;
#pragma omp target teams distribute parallel for collapse(2)
    for (size_t column = 0; column < columns; column++) {
        for (size_t partial = 0; partial < length; partial++) {
            const size_t start = partial / lanes * lanes * DEPTH + partial % lanes;
            const size_t left = start < rows ? rows - start : 0;
            const int end = left < (size_t)lanes * DEPTH ? (int)left : lanes * DEPTH;
            double sum = 0;
            for (int done = 0; done < end; done += lanes * IN_FLIGHT) {
                const size_t row = start + done;
                double terms[IN_FLIGHT];
                double factors[IN_FLIGHT];
                load_terms(a + column * rows + row, lanes, end - done, terms);
                if (squared) {
                    multiply_terms(terms, terms);
                } else if (multiplied) {
                    load_terms(b + column * rows + row, lanes, end - done, factors);
                    multiply_terms(terms, factors);
                }
                if (weighted) {
                    load_terms(weights + row, lanes, end - done, factors);
                    multiply_terms(terms, factors);
                }
                for (int i = 0; i < IN_FLIGHT; i++) {
                    sum += terms[i];
                }
            }
            partials[column * length + partial] = sum;
        }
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
    size_t length = length_after_pass(rows, FIRST_LANES);
    // Each pass at least halves the length, so all of them fit in twice the first.
    reserve(reducer, 2 * length * columns + 1);
    double *partials = reducer->partials;
    sum_tiles(rows, columns, FIRST_LANES, a, b, weights, partials);
    while (length > SHORT_ENOUGH_FOR_HOST) {
        double *shorter = partials + length * columns;
        sum_tiles(length, columns, LATER_LANES, partials, NULL, NULL, shorter);
        partials = shorter;
        length = length_after_pass(length, LATER_LANES);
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
    const size_t strand = (count + IN_FLIGHT - 1) / IN_FLIGHT;
    int finite = 1;
#pragma omp target teams distribute parallel for map(tofrom : finite)
    for (size_t i = 0; i < strand; i++) {
        // Zero times a number is zero, unless the number is NaN or infinite.
        double zero = 0;
        for (int k = 0; k < IN_FLIGHT; k++) {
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

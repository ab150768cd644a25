// Fourier transforms of up to 16 numbers, with a positive exponent, for use inside a kernel.
// Sizes must be constants: the loops then unroll, and the numbers stay in registers.
#ifndef PW_FFT_BUTTERFLIES_H
#define PW_FFT_BUTTERFLIES_H

#include "interop/matrix.h"

#define PW_INLINE static inline __attribute__((always_inline))
#define PW_UNROLLED _Pragma("unroll")

// Calls ACTION(radix) for each size that pw_butterfly takes.
#define PW_EACH_RADIX(ACTION)                                                                      \
    ACTION(2)                                                                                      \
    ACTION(3)                                                                                      \
    ACTION(4)                                                                                      \
    ACTION(5)                                                                                      \
    ACTION(6)                                                                                      \
    ACTION(7)                                                                                      \
    ACTION(8)                                                                                      \
    ACTION(9)                                                                                      \
    ACTION(10)                                                                                     \
    ACTION(12)                                                                                     \
    ACTION(15)                                                                                     \
    ACTION(16)

enum {
    PW_LARGEST_RADIX = 16
};

// exp(2 pi i k / n) is at[k * step], where n is the size of the transform in hand.
typedef struct {
    const sd_complex *at;
    int step;
} pw_roots;

// Clang 19 can forget the alignment of a struct that a kernel copies, and loads it byte by byte.
PW_INLINE sd_complex pw_read(const sd_complex *array, int index) {
    return (sd_complex){array[index].re, array[index].im};
}

PW_INLINE sd_complex pw_plus(sd_complex a, sd_complex b) {
    return (sd_complex){a.re + b.re, a.im + b.im};
}

PW_INLINE sd_complex pw_minus(sd_complex a, sd_complex b) {
    return (sd_complex){a.re - b.re, a.im - b.im};
}

PW_INLINE sd_complex pw_times(sd_complex a, sd_complex b) {
    return (sd_complex){a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re};
}

PW_INLINE sd_complex pw_times_i(sd_complex a) {
    return (sd_complex){-a.im, a.re};
}

PW_INLINE sd_complex pw_conjugate(sd_complex a) {
    return (sd_complex){a.re, -a.im};
}

PW_INLINE sd_complex pw_add_multiple(sd_complex sum, double factor, sd_complex a) {
    return (sd_complex){sum.re + factor * a.re, sum.im + factor * a.im};
}

PW_INLINE void pw_butterfly_2(sd_complex *x) {
    const sd_complex difference = pw_minus(x[0], x[1]);
    x[0] = pw_plus(x[0], x[1]);
    x[1] = difference;
}

PW_INLINE void pw_butterfly_4(sd_complex *x) {
    const sd_complex even_sum = pw_plus(x[0], x[2]);
    const sd_complex even_difference = pw_minus(x[0], x[2]);
    const sd_complex odd_sum = pw_plus(x[1], x[3]);
    const sd_complex odd_difference = pw_times_i(pw_minus(x[1], x[3]));
    x[0] = pw_plus(even_sum, odd_sum);
    x[1] = pw_plus(even_difference, odd_difference);
    x[2] = pw_minus(even_sum, odd_sum);
    x[3] = pw_minus(even_difference, odd_difference);
}

// Inputs j and size - j share their cosines, and have opposite sines.
PW_INLINE void pw_butterfly_odd(int size, pw_roots roots, sd_complex *x) {
    const int half = size / 2;
    const sd_complex first = x[0];
    sd_complex sums[PW_LARGEST_RADIX / 2];
    sd_complex differences[PW_LARGEST_RADIX / 2];
    PW_UNROLLED for (int j = 1; j <= half; j++) {
        sums[j] = pw_plus(x[j], x[size - j]);
        differences[j] = pw_times_i(pw_minus(x[j], x[size - j]));
        x[0] = pw_plus(x[0], sums[j]);
    }
    PW_UNROLLED for (int k = 1; k <= half; k++) {
        sd_complex cosines = first;
        sd_complex sines = {0, 0};
        PW_UNROLLED for (int j = 1; j <= half; j++) {
            const int power = j * k % size;
            const int index = (power <= half ? power : size - power) * roots.step;
            const sd_complex root = pw_read(roots.at, index);
            cosines = pw_add_multiple(cosines, root.re, sums[j]);
            sines = pw_add_multiple(sines, power <= half ? root.im : -root.im, differences[j]);
        }
        x[k] = pw_plus(cosines, sines);
        x[size - k] = pw_minus(cosines, sines);
    }
}

// For 4 and the primes.
PW_INLINE void pw_butterfly_simple(int size, pw_roots roots, sd_complex *x) {
    if (size == 2) {
        pw_butterfly_2(x);
    } else if (size == 4) {
        pw_butterfly_4(x);
    } else {
        pw_butterfly_odd(size, roots, x);
    }
}

// One Cooley-Tukey step, for a size of outer * inner.
PW_INLINE void pw_butterfly_composite(int outer, int inner, pw_roots roots, sd_complex *x) {
    sd_complex rows[4][PW_LARGEST_RADIX / 2];
    PW_UNROLLED for (int j = 0; j < inner; j++) {
        sd_complex column[4];
        PW_UNROLLED for (int i = 0; i < outer; i++) {
            column[i] = x[i * inner + j];
        }
        pw_butterfly_simple(outer, (pw_roots){roots.at, roots.step * inner}, column);
        PW_UNROLLED for (int i = 0; i < outer; i++) {
            const int index = i * j * roots.step;
            rows[i][j] = i * j == 0 ? column[i] : pw_times(column[i], pw_read(roots.at, index));
        }
    }
    PW_UNROLLED for (int i = 0; i < outer; i++) {
        pw_butterfly_simple(inner, (pw_roots){roots.at, roots.step * outer}, rows[i]);
        PW_UNROLLED for (int j = 0; j < inner; j++) {
            x[i + j * outer] = rows[i][j];
        }
    }
}

// Transforms x[0] to x[size - 1] in place.
PW_INLINE void pw_butterfly(int size, pw_roots roots, sd_complex *x) {
    if (size > 4 && size % 4 == 0) {
        pw_butterfly_composite(4, size / 4, roots, x);
    } else if (size > 4 && size % 2 == 0) {
        pw_butterfly_composite(2, size / 2, roots, x);
    } else if (size > 3 && size % 3 == 0) {
        pw_butterfly_composite(3, size / 3, roots, x);
    } else {
        pw_butterfly_simple(size, roots, x);
    }
}

#endif

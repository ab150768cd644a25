#include "offload/device.h"
#include "offload/ranks.h"
#include "offload/reduce.h"
#include "offload/testing.h"

#include <float.h>

enum {
    COLUMNS = 3
};

static void test_dots(sd_reducer *reducer, size_t rows) {
    double *a = random_buffer(1, rows * COLUMNS);
    double *b = random_buffer(2, rows * COLUMNS);
    double *weights = random_buffer(3, rows);
    double plain[COLUMNS];
    double weighted[COLUMNS];
    double squares[COLUMNS];
    sd_reduce_dots(reducer, rows, COLUMNS, a, a, NULL, squares);
    sd_reduce_dots(reducer, rows, COLUMNS, a, b, NULL, plain);
    sd_reduce_dots(reducer, rows, COLUMNS, a, b, weights, weighted);

    for (size_t column = 0; column < COLUMNS; column++) {
        const size_t start = column * rows;
        long double plain_sum = 0;
        long double weighted_sum = 0;
        long double squares_sum = 0;
        for (size_t row = 0; row < rows; row++) {
            plain_sum += (long double)a[start + row] * b[start + row];
            squares_sum += (long double)a[start + row] * a[start + row];
            weighted_sum += (long double)weights[row] * a[start + row] * b[start + row];
        }
        const double tolerance = 4 * DBL_EPSILON * (double)rows;
        EXPECT_CLOSE(plain[column], (double)plain_sum, tolerance);
        EXPECT_CLOSE(weighted[column], (double)weighted_sum, tolerance);
        // Squares don't cancel, so their error grows with each of the 128 terms of a partial sum.
        EXPECT_CLOSE(squares[column], (double)squares_sum, 128 * DBL_EPSILON * squares[column]);
        EXPECT(sd_reduce_dot(reducer, rows, a + start, b + start, NULL) == plain[column]);
    }
    sd_buffer_free(a);
    sd_buffer_free(b);
    sd_buffer_free(weights);
}

// With many columns the device adds the last partial sums, and with one the host does.
static void test_columns_change_no_bit(sd_reducer *reducer) {
    enum {
        MANY = 40,
        ROWS = 300,
    };
    double *a = random_buffer(5, (size_t)ROWS * MANY);
    double dots[MANY];
    sd_reduce_dots(reducer, ROWS, MANY, a, a, NULL, dots);
    for (size_t column = 0; column < MANY; column++) {
        const double *start = a + column * ROWS;
        EXPECT(dots[column] == sd_reduce_dot(reducer, ROWS, start, start, NULL));
    }
    sd_buffer_free(a);
}

static void test_all_finite(void) {
    const size_t count = 5001;
    const double bad_values[] = {NAN, INFINITY, -INFINITY};
    const size_t places[] = {0, 1234, count - 1};
    for (int i = 0; i < 3; i++) {
        double *values = random_buffer(4, count);
        EXPECT(sd_reduce_all_finite(values, count));
        values[places[i]] = bad_values[i];
        sd_buffer_upload(values, count * sizeof *values);
        EXPECT(!sd_reduce_all_finite(values, count));
        sd_buffer_free(values);
    }
}

int main(int argc, char **argv) {
    sd_ranks_start(&argc, &argv);
    sd_device_start_shaking();
    sd_device_select();

    // Sizes around a team, a round of loads, a tile, and the thresholds of the second and third
    // pass.
    const size_t sizes[] = {0, 1, 127, 129, 1023, 1025, 16383, 16384, 16385, 2100007};
    sd_reducer reducer = {0};
    for (size_t i = 0; i < sizeof sizes / sizeof *sizes; i++) {
        test_dots(&reducer, sizes[i]);
    }
    test_columns_change_no_bit(&reducer);
    sd_reducer_destroy(&reducer);
    test_all_finite();
    sd_ranks_stop();
    return 0;
}

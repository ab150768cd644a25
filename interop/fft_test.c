// Transforms of seeded sizes, against the sums that define them.
#include "interop/fft.h"
#include "interop/platform.h"
#include "offload/ranks.h"
#include "offload/testing.h"

#include <stdlib.h>
#include <string.h>

// Inputs are at most 1, and no sum has more than a few thousand terms.
static const double tolerance = 1e-11;

static void check_line(sd_fft_lines lines, int sign, const sd_complex *input,
                       const sd_complex *output) {
    for (int k = 0; k < lines.length; k++) {
        sd_complex sum = {0, 0};
        for (int j = 0; j < lines.length; j++) {
            const double angle = sign * 2 * M_PI * (j * k % lines.length) / lines.length;
            const sd_complex term = input[(ptrdiff_t)j * lines.stride];
            sum.re += term.re * cos(angle) - term.im * sin(angle);
            sum.im += term.re * sin(angle) + term.im * cos(angle);
        }
        EXPECT_CLOSE(output[(ptrdiff_t)k * lines.stride].re, sum.re, tolerance);
        EXPECT_CLOSE(output[(ptrdiff_t)k * lines.stride].im, sum.im, tolerance);
    }
}

static void check_out_of_place(sd_stream *stream, sd_fft *fft, sd_fft_lines lines, int sign,
                               size_t elements) {
    sd_complex *input = (sd_complex *)random_buffer(1, 2 * elements);
    sd_complex *original = (sd_complex *)random_buffer(1, 2 * elements);
    sd_complex *output = (sd_complex *)random_buffer(2, 2 * elements);
    sd_fft_complex_into(fft, sign < 0 ? SD_FFT_FORWARD : SD_FFT_INVERSE, input, output);
    sd_stream_wait(stream);
    sd_buffer_download(input, elements * sizeof *input);
    sd_buffer_download(output, elements * sizeof *output);
    for (size_t i = 0; i < elements; i++) {
        EXPECT(input[i].re == original[i].re && input[i].im == original[i].im);
    }
    for (ptrdiff_t line = 0; line < lines.count; line++) {
        check_line(lines, sign, input + line * lines.distance, output + line * lines.distance);
    }
    sd_buffer_free(input);
    sd_buffer_free(original);
    sd_buffer_free(output);
}

static void test_lines(sd_stream *stream, int length, int count, bool interleaved) {
    const sd_fft_lines lines = {length, count, interleaved ? count + 1 : 1,
                                interleaved ? 1 : length};
    const size_t elements = (size_t)length * (count + 1);
    sd_complex *data = (sd_complex *)random_buffer(length, 2 * elements);
    sd_complex *input = sd_host_alloc(elements, sizeof *input);
    sd_fft *fft = sd_fft_plan_lines(stream, lines);
    for (int sign = -1; sign <= 1; sign += 2) {
        memcpy(input, data, elements * sizeof *data);
        sd_fft_complex(fft, sign < 0 ? SD_FFT_FORWARD : SD_FFT_INVERSE, data);
        sd_stream_wait(stream);
        sd_buffer_download(data, elements * sizeof *data);
        for (ptrdiff_t line = 0; line < count; line++) {
            check_line(lines, sign, input + line * lines.distance, data + line * lines.distance);
        }
        EXPECT(data[elements - 1].re == input[elements - 1].re);
        check_out_of_place(stream, fft, lines, sign, elements);
    }
    sd_fft_destroy(fft);
    free(input);
    sd_buffer_free(data);
}

static void check_mode(const int size[3], const double *box, const sd_complex *spectrum, int mode) {
    const int half = size[2] / 2 + 1;
    const int k[3] = {mode / half / size[1], mode / half % size[1], mode % half};
    sd_complex sum = {0, 0};
    for (int point = 0; point < size[0] * size[1] * size[2]; point++) {
        const int j[3] = {point / size[2] / size[1], point / size[2] % size[1], point % size[2]};
        double angle = 0;
        for (int axis = 0; axis < 3; axis++) {
            angle -= 2 * M_PI * (j[axis] * k[axis] % size[axis]) / size[axis];
        }
        sum.re += box[point] * cos(angle);
        sum.im += box[point] * sin(angle);
    }
    EXPECT_CLOSE(spectrum[mode].re, sum.re, tolerance);
    EXPECT_CLOSE(spectrum[mode].im, sum.im, tolerance);
}

static void test_box(sd_stream *stream, const int size[3]) {
    const int points = size[0] * size[1] * size[2];
    const int modes = size[0] * size[1] * (size[2] / 2 + 1);
    double *box = random_buffer(points, points);
    double *back = sd_buffer_alloc(points, sizeof *back);
    sd_complex *spectrum = sd_buffer_alloc(modes, sizeof *spectrum);
    sd_fft *fft = sd_fft_plan_box(stream, size);

    sd_fft_to_spectrum(fft, box, spectrum);
    sd_stream_wait(stream);
    sd_buffer_download(box, points * sizeof *box);
    sd_buffer_download(spectrum, modes * sizeof *spectrum);
    for (int mode = 0; mode < modes; mode++) {
        check_mode(size, box, spectrum, mode);
    }

    sd_fft_from_spectrum(fft, spectrum, back);
    sd_stream_wait(stream);
    sd_buffer_download(back, points * sizeof *back);
    for (int point = 0; point < points; point++) {
        EXPECT_CLOSE(back[point] / points, box[point], tolerance);
    }
    sd_fft_destroy(fft);
    sd_buffer_free(box);
    sd_buffer_free(back);
    sd_buffer_free(spectrum);
}

int main(int argc, char **argv) {
    sd_ranks_start(&argc, &argv);
    sd_platform_open();
    sd_stream *stream = sd_stream_create();
    test_lines(stream, 1, 1, true);
    test_box(stream, (int[]){1, 3, 1});
    for (int trial = 0; trial < 8; trial++) {
        test_lines(stream, random_between(1, trial, 2, 130), random_between(2, trial, 1, 9),
                   trial % 2 == 0);
        test_box(stream, (int[]){random_between(3, trial, 1, 13), random_between(4, trial, 1, 13),
                                 random_between(5, trial, 1, 13)});
    }
    sd_stream_destroy(stream);
    sd_ranks_stop();
    return 0;
}

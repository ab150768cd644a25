#include "interop/fft.h"

#include "interop/host/queue.h"
#include "offload/buffer.h"
#include "offload/errors.h"

#include <fftw3.h>
#include <pthread.h>
#include <stdlib.h>

typedef struct {
    fftw_plan forward;
    fftw_plan inverse;
} plan_pair;

struct sd_fft {
    sd_stream *stream;
    plan_pair in_place; // of lines only
    plan_pair out_of_place;
};

typedef struct {
    fftw_plan plan;
    void *input;
    void *output;
} transform;

// A measured plan would depend on timing, and so would the result's bits.
static const unsigned planning = FFTW_ESTIMATE;

// Only FFTW's execute functions are thread-safe.
static pthread_mutex_t planner_lock = PTHREAD_MUTEX_INITIALIZER;

// An estimating planner touches no data. It notes the alignment, and whether the arrays differ.
static _Alignas(16) fftw_complex sample_spectrum[1];
static _Alignas(16) fftw_complex sample_output[1];
static _Alignas(16) double sample_box[2];

static plan_pair checked_pair(fftw_plan forward, fftw_plan inverse) {
    if (forward == NULL || inverse == NULL) {
        SD_FAIL(SD_EXIT_FAILURE, "FFTW could not plan the transform");
    }
    return (plan_pair){forward, inverse};
}

static sd_fft *create(sd_stream *stream, plan_pair in_place, plan_pair out_of_place) {
    sd_fft *fft = sd_host_alloc(1, sizeof *fft);
    *fft = (sd_fft){stream, in_place, out_of_place};
    return fft;
}

static fftw_plan plan_lines(sd_fft_lines lines, int sign, fftw_complex *output) {
    return fftw_plan_many_dft(1, &lines.length, lines.count, sample_spectrum, NULL, lines.stride,
                              lines.distance, output, NULL, lines.stride, lines.distance, sign,
                              planning);
}

static plan_pair plan_both_ways(sd_fft_lines lines, fftw_complex *output) {
    return checked_pair(plan_lines(lines, FFTW_FORWARD, output),
                        plan_lines(lines, FFTW_BACKWARD, output));
}

sd_fft *sd_fft_plan_lines(sd_stream *stream, sd_fft_lines lines) {
    pthread_mutex_lock(&planner_lock);
    const plan_pair in_place = plan_both_ways(lines, sample_spectrum);
    const plan_pair out_of_place = plan_both_ways(lines, sample_output);
    pthread_mutex_unlock(&planner_lock);
    return create(stream, in_place, out_of_place);
}

sd_fft *sd_fft_plan_box(sd_stream *stream, const int size[3]) {
    pthread_mutex_lock(&planner_lock);
    fftw_plan forward = fftw_plan_dft_r2c(3, size, sample_box, sample_spectrum, planning);
    fftw_plan inverse = fftw_plan_dft_c2r(3, size, sample_spectrum, sample_box, planning);
    pthread_mutex_unlock(&planner_lock);
    return create(stream, (plan_pair){0}, checked_pair(forward, inverse));
}

static void destroy_pair(plan_pair plans) {
    if (plans.forward != NULL) {
        fftw_destroy_plan(plans.forward);
        fftw_destroy_plan(plans.inverse);
    }
}

void sd_fft_destroy(sd_fft *fft) {
    sd_stream_wait(fft->stream);
    pthread_mutex_lock(&planner_lock);
    destroy_pair(fft->in_place);
    destroy_pair(fft->out_of_place);
    pthread_mutex_unlock(&planner_lock);
    free(fft);
}

static void run_complex(void *arguments) {
    const transform *job = arguments;
    fftw_execute_dft(job->plan, job->input, job->output);
}

static void run_to_spectrum(void *arguments) {
    const transform *job = arguments;
    fftw_execute_dft_r2c(job->plan, job->input, job->output);
}

static void run_from_spectrum(void *arguments) {
    const transform *job = arguments;
    fftw_execute_dft_c2r(job->plan, job->input, job->output);
}

static void submit(sd_fft *fft, void (*run)(void *), fftw_plan plan, const void *input,
                   void *output) {
    const transform job = {plan, sd_buffer_device_address(input), sd_buffer_device_address(output)};
    sd_queue_submit(sd_stream_begin_work(fft->stream), run, &job, sizeof job);
}

static fftw_plan plan_for(plan_pair plans, sd_fft_direction direction) {
    return direction == SD_FFT_FORWARD ? plans.forward : plans.inverse;
}

void sd_fft_complex(sd_fft *fft, sd_fft_direction direction, sd_complex *data) {
    submit(fft, run_complex, plan_for(fft->in_place, direction), data, data);
}

void sd_fft_complex_into(sd_fft *fft, sd_fft_direction direction, const sd_complex *input,
                         sd_complex *output) {
    submit(fft, run_complex, plan_for(fft->out_of_place, direction), input, output);
}

void sd_fft_to_spectrum(sd_fft *fft, const double *box, sd_complex *spectrum) {
    submit(fft, run_to_spectrum, fft->out_of_place.forward, box, spectrum);
}

void sd_fft_from_spectrum(sd_fft *fft, sd_complex *spectrum, double *box) {
    submit(fft, run_from_spectrum, fft->out_of_place.inverse, spectrum, box);
}

// About what a core's cache holds from one pass to the next.
size_t sd_fft_preferred_batch_bytes(void) {
    return (size_t)1 << 20;
}

#include "interop/fft.h"

#include "interop/cuda/check.h"
#include "interop/cuda/queue.h"
#include "offload/buffer.h"

#include <cufft.h>
#include <stdlib.h>

struct sd_fft {
    sd_stream *stream;
    int handle_count;
    cufftHandle handles[2]; // Z2Z alone, or D2Z and Z2D
    void *work;             // shared by the handles, which is safe on one stream
};

static sd_fft *create(sd_stream *stream, int handle_count) {
    sd_fft *fft = sd_host_alloc(1, sizeof *fft);
    fft->stream = stream;
    fft->handle_count = handle_count;
    for (int i = 0; i < handle_count; i++) {
        CHECK_CUFFT(cufftCreate(&fft->handles[i]));
        // Our own work area is counted, poisoned and guarded like any other buffer.
        CHECK_CUFFT(cufftSetAutoAllocation(fft->handles[i], 0));
    }
    return fft;
}

static void attach_work_and_stream(sd_fft *fft, size_t work_bytes) {
    fft->work = sd_buffer_alloc(work_bytes, 1);
    for (int i = 0; i < fft->handle_count; i++) {
        CHECK_CUFFT(cufftSetWorkArea(fft->handles[i], sd_buffer_device_address(fft->work)));
        CHECK_CUFFT(cufftSetStream(fft->handles[i], sd_stream_queue(fft->stream)->stream));
    }
}

sd_fft *sd_fft_plan_lines(sd_stream *stream, sd_fft_lines lines) {
    sd_fft *fft = create(stream, 1);
    // cuFFT ignores the strides unless it is also given the storage sizes.
    int *storage = &lines.length;
    size_t work_bytes = 0;
    CHECK_CUFFT(cufftMakePlanMany(fft->handles[0], 1, &lines.length, storage, lines.stride,
                                  lines.distance, storage, lines.stride, lines.distance, CUFFT_Z2Z,
                                  lines.count, &work_bytes));
    attach_work_and_stream(fft, work_bytes);
    return fft;
}

sd_fft *sd_fft_plan_box(sd_stream *stream, const int size[3]) {
    sd_fft *fft = create(stream, 2);
    size_t forward = 0;
    size_t inverse = 0;
    CHECK_CUFFT(cufftMakePlan3d(fft->handles[0], size[0], size[1], size[2], CUFFT_D2Z, &forward));
    CHECK_CUFFT(cufftMakePlan3d(fft->handles[1], size[0], size[1], size[2], CUFFT_Z2D, &inverse));
    attach_work_and_stream(fft, forward > inverse ? forward : inverse);
    return fft;
}

void sd_fft_destroy(sd_fft *fft) {
    sd_stream_wait(fft->stream);
    for (int i = 0; i < fft->handle_count; i++) {
        CHECK_CUFFT(cufftDestroy(fft->handles[i]));
    }
    sd_buffer_free(fft->work);
    free(fft);
}

static void execute_complex(sd_fft *fft, sd_fft_direction direction, cufftDoubleComplex *input,
                            cufftDoubleComplex *output) {
    const int sign = direction == SD_FFT_FORWARD ? CUFFT_FORWARD : CUFFT_INVERSE;
    sd_stream_begin_work(fft->stream);
    CHECK_CUFFT(cufftExecZ2Z(fft->handles[0], input, output, sign));
}

void sd_fft_complex(sd_fft *fft, sd_fft_direction direction, sd_complex *data) {
    cufftDoubleComplex *lines = sd_buffer_device_address(data);
    execute_complex(fft, direction, lines, lines);
}

void sd_fft_complex_into(sd_fft *fft, sd_fft_direction direction, const sd_complex *input,
                         sd_complex *output) {
    execute_complex(fft, direction, sd_buffer_device_address(input),
                    sd_buffer_device_address(output));
}

void sd_fft_to_spectrum(sd_fft *fft, const double *box, sd_complex *spectrum) {
    double *input = sd_buffer_device_address(box);
    cufftDoubleComplex *output = sd_buffer_device_address(spectrum);
    sd_stream_begin_work(fft->stream);
    CHECK_CUFFT(cufftExecD2Z(fft->handles[0], input, output));
}

void sd_fft_from_spectrum(sd_fft *fft, sd_complex *spectrum, double *box) {
    cufftDoubleComplex *input = sd_buffer_device_address(spectrum);
    double *output = sd_buffer_device_address(box);
    sd_stream_begin_work(fft->stream);
    CHECK_CUFFT(cufftExecZ2D(fft->handles[1], input, output));
}

// Enough that launching the kernels costs little beside running them.
size_t sd_fft_preferred_batch_bytes(void) {
    return (size_t)1 << 30;
}

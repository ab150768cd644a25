#include "miniapp/solver/blocks.h"

#include "miniapp/base/basis.h"
#include "miniapp/bench/bench.h"
#include "offload/buffer.h"
#include "offload/errors.h"
#include "offload/reduce.h"

#include <omp.h>
#include <stdlib.h>

enum {
    LARGEST_SQUARE = 4096,
    MOST_LINK_BYTES = 1 << 27,
};

// Three blocks of random bands, and tables with an entry for each band.
typedef struct {
    pw_basis basis;
    sd_matrix a;
    sd_matrix b;
    sd_matrix c;
    size_t count; // of doubles in each
    double bytes;
    double *ones;
    double *sums;
} workbench;

// Zeros would flatter the GPU, which draws less power to multiply them.
static void measure_gemm(const workbench *bench, sd_stream *stream) {
    const int n = (int)fmin(LARGEST_SQUARE, sqrt((double)bench->count));
    PW_MEASURE("ceiling", "dgemm", 2.0 * n * n * n) {
        sd_gemm(stream, SD_PLAIN, 1, sd_matrix_packed(bench->a.data, SD_REAL, n, n),
                sd_matrix_packed(bench->b.data, SD_REAL, n, n), 0,
                sd_matrix_packed(bench->c.data, SD_REAL, n, n));
        sd_stream_wait(stream);
    }
}

// The two shapes of the subspace and projector phases.
static void measure_products(const workbench *bench, sd_stream *stream) {
    const int bands = bench->a.columns;
    const double operations = 2.0 * (double)bench->count * bands;
    const sd_matrix small = sd_matrix_packed(bench->c.data, SD_REAL, bands, bands);
    PW_MEASURE("product", "overlap", operations) {
        sd_gemm(stream, SD_ADJOINT, 1, bench->a, bench->b, 0, small);
        sd_stream_wait(stream);
    }
    PW_MEASURE("product", "combination", operations) {
        sd_gemm(stream, SD_PLAIN, 1, bench->a, small, 0, bench->b);
        sd_stream_wait(stream);
    }
}

static void measure_ceilings(const workbench *bench, sd_stream *stream) {
    const int device = omp_get_default_device();
    const size_t bytes = bench->count * sizeof(double);
    void *source = sd_buffer_device_address(bench->a.data);
    void *target = sd_buffer_device_address(bench->c.data);
    PW_MEASURE("ceiling", "copy", 2 * bench->bytes) {
        if (omp_target_memcpy(target, source, bytes, 0, 0, device, device) != 0) {
            SD_FAIL(SD_EXIT_FAILURE, "omp_target_memcpy failed");
        }
    }
    PW_MEASURE("latency", "an empty region", 1) {
        sd_buffer_zero(bench->c.data, 1);
    }
    PW_MEASURE("ceiling", "dot", 2 * bench->bytes) {
        sd_dot(stream, (int)bench->count, bench->a.data, bench->b.data);
    }
    const size_t link_bytes = bytes < MOST_LINK_BYTES ? bytes : MOST_LINK_BYTES;
    PW_MEASURE("ceiling", "link", 2.0 * (double)link_bytes) {
        sd_buffer_download(bench->c.data, link_bytes);
        sd_buffer_upload(bench->c.data, link_bytes);
    }
}

static void measure_streaming(const workbench *bench) {
    PW_MEASURE("streaming", "zero", bench->bytes) {
        sd_buffer_zero(bench->c.data, bench->count);
    }
    PW_MEASURE("streaming", "copy", 2 * bench->bytes) {
        pw_block_copy(bench->c.data, bench->a);
    }
    PW_MEASURE("streaming", "add columns", 3 * bench->bytes) {
        pw_block_add(bench->c.data, bench->a, 1, bench->ones, bench->b.data);
    }
    PW_MEASURE("streaming", "precondition", 2 * bench->bytes) {
        pw_block_precondition(bench->a, bench->basis.kinetic, bench->ones, bench->c.data);
    }
}

static void measure_reductions(const workbench *bench) {
    const size_t rows = sd_matrix_pitch(bench->a);
    const size_t bands = bench->a.columns;
    const double *a = bench->a.data;
    sd_reducer reducer = {0};
    PW_MEASURE("reduction", "dot product", 2 * bench->bytes) {
        sd_reduce_dot(&reducer, bench->count, a, bench->b.data, NULL);
    }
    PW_MEASURE("reduction", "norms of bands", bench->bytes) {
        sd_reduce_dots(&reducer, rows, bands, a, a, NULL, bench->sums);
    }
    PW_MEASURE("reduction", "kinetic energies", bench->bytes) {
        sd_reduce_dots(&reducer, rows, bands, a, a, bench->basis.kinetic, bench->sums);
    }
    PW_MEASURE("reduction", "check for NaN", bench->bytes) {
        sd_reduce_all_finite(bench->a.data, bench->count);
    }
    sd_reducer_destroy(&reducer);
}

static sd_matrix random_block(const pw_layout *layout, const pw_basis *basis, int bands) {
    const sd_matrix block = pw_layout_alloc_block(layout, bands);
    pw_basis_randomise(basis, block);
    return block;
}

void pw_bench_blocks(const pw_problem *problem, sd_stream *stream) {
    const int bands = problem->bands;
    pw_layout layout = pw_layout_create(problem, 1);
    workbench bench = {
        .basis = pw_basis_create(problem, &layout, 0),
        .ones = sd_host_alloc(bands, sizeof(double)),
        .sums = sd_host_alloc(bands, sizeof(double)),
    };
    bench.a = random_block(&layout, &bench.basis, bands);
    bench.b = random_block(&layout, &bench.basis, bands);
    bench.c = random_block(&layout, &bench.basis, bands);
    bench.count = sd_matrix_doubles(bench.a);
    bench.bytes = (double)bench.count * sizeof(double);
    for (int band = 0; band < bands; band++) {
        bench.ones[band] = 1;
    }

    measure_ceilings(&bench, stream);
    measure_streaming(&bench);
    measure_reductions(&bench);
    measure_gemm(&bench, stream);
    measure_products(&bench, stream);

    sd_buffer_free(bench.a.data);
    sd_buffer_free(bench.b.data);
    sd_buffer_free(bench.c.data);
    free(bench.ones);
    free(bench.sums);
    pw_basis_destroy(&bench.basis);
    pw_layout_destroy(&layout);
}

#include "miniapp/solver/memory.h"

#include "miniapp/fft/wave_fft.h"
#include "miniapp/solver/eigensolver.h"
#include "miniapp/solver/mixing.h"
#include "offload/errors.h"
#include "offload/ranks.h"

pw_memory pw_memory_estimate(pw_sizes sizes, int pools, sd_transport transport) {
    const int pool_ranks = sd_world().size / pools;
    const double kpoints = ceil(sizes.kpoints / pools);
    const double element = sizes.real ? sizeof(double) : sizeof(sd_complex);
    const double band =
        sizes.plane_waves * element / pool_ranks + PW_SLAB_MULTIPLE * sizeof(sd_complex);
    const double block = band * sizes.bands;
    const double field = sizes.grid_points * sizeof(double);

    // Stored bands; the eigensolver's work; partial sums; the split by bands.
    const double blocks = (kpoints + PW_WORK_BLOCKS + 0.1 + (pool_ranks > 1)) * block;
    const double overlaps = element * sizes.bands * sizes.projectors;
    const double projectors = band * sizes.projectors + 2 * overlaps;
    // The Hamiltonian in the first guess, and four times that for its solver.
    const double square = element * pow(PW_GUESS_BLOCKS * sizes.bands, 2);
    const double dense = 5 * square;
    const double fields = (2 * PW_MIXING_DEPTH + 12) * field;
    // A transform's box is about as large as a field. Some grids also need whole columns.
    const double transforms = ceil(sizes.bands / pool_ranks / (sizes.real ? 2 : 1) / PW_LANES);
    const double batch = fmax(fmin(field * transforms, pw_wave_fft_batch_bytes(block)), field);
    const bool whole_columns = !pw_column_plan_exists(sizes.first_axis);
    const double boxes = PW_LANES + 1 + (whole_columns ? 2 : 0);
    const double fft = boxes * batch;
    const double maps = field / 8 + 2 * sizes.plane_waves * sizeof(double);
    const double tables = kpoints * (3 * band + maps) + sizeof(pw_column_plan);

    const double largest_sum = sd_world().size > 1 ? fmax(fmax(square, overlaps), field) : 0;
    // Each exchange stages both what it sends and what it receives.
    const double batch_bands = batch / field * (sizes.real ? 2 : 1) * pool_ranks;
    const double in_flight = fmin(PW_BATCHES_IN_FLIGHT * batch_bands * band, block);
    const double exchanged = largest_sum + (pool_ranks > 1 ? PW_WAYS * in_flight : 0);
    const double pinned = transport == SD_TRANSPORT_STAGED ? 2 * exchanged : 0;
    return (pw_memory){
        .device = blocks + projectors + dense + fields + fft + tables + largest_sum,
        .host = pinned + 5 * field + 2 * tables,
    };
}

static void require(const char *name, const char *kind, double needed, double available) {
    const double least_available = -sd_group_max(sd_world(), -available);
    if (!(needed <= least_available)) {
        sd_refuse("%s: the job can't fit in memory: it needs about %.4g GB of %s for each "
                  "of %d ranks, and %.4g GB are available",
                  name, needed / 1e9, kind, sd_world().size, least_available / 1e9);
    }
}

// A buffer has an address on the host too, though its pages there may never be touched.
static double addresses(pw_memory needed, const sd_platform *platform) {
    const double buffers = needed.device + needed.host;
    if (!platform->device_is_host) {
        return buffers;
    }
    const double blas_scratch = 128 << 20;
    const double stack_and_arena = (8 + 64) << 20;
    return buffers + needed.device + blas_scratch + (platform->threads + 1) * stack_and_arena;
}

void pw_memory_require(const char *name, pw_memory needed, const sd_platform *platform) {
    if (platform->device_is_host) {
        require(name, "host memory", needed.device + needed.host, platform->host_bytes);
    } else {
        require(name, "device memory", needed.device, platform->device_bytes);
        require(name, "host memory", needed.host, platform->host_bytes);
    }
    require(name, "address space (see ulimit -v and -d)", addresses(needed, platform),
            platform->address_bytes);
}

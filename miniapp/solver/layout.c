#include "miniapp/solver/layout.h"

#include "miniapp/solver/phases.h"
#include "offload/buffer.h"
#include "offload/errors.h"

static pw_traffic traffic;

int pw_layout_pools(double kpoints, int asked) {
    // Pools hardly talk to one another, so the more the better.
    const int most = (int)fmin(kpoints, sd_world().size);
    if (asked > most) {
        sd_refuse("--pools %d is too many for %d ranks and %.0f k-points", asked, sd_world().size,
                  kpoints);
    }
    return asked > 0 ? asked : most;
}

static int pool_of_rank(int rank, int pools) {
    int pool = pools - 1;
    while (sd_share(sd_world().size, pools, pool).first > rank) {
        pool--;
    }
    return pool;
}

pw_layout pw_layout_create(const pw_problem *problem, int pools) {
    const int pool = pool_of_rank(sd_world().rank, pools);
    pw_layout layout = {
        .pool = sd_group_split(sd_world(), pool),
        .kpoints = sd_share(problem->kpoint_count, pools, pool),
        .scalar = problem->real ? SD_REAL : SD_COMPLEX,
    };
    for (int i = 0; i < layout.kpoints.count; i++) {
        const int waves = problem->kpoints[layout.kpoints.first + i].plane_waves;
        const int stored = problem->real ? (waves + 1) / 2 : waves;
        const int slab = sd_share(stored, layout.pool.size, 0).count;
        layout.slab = slab > layout.slab ? slab : layout.slab;
    }
    layout.slab = (layout.slab + PW_SLAB_MULTIPLE - 1) / PW_SLAB_MULTIPLE * PW_SLAB_MULTIPLE;
    return layout;
}

void pw_layout_destroy(pw_layout *layout) {
    sd_group_free(&layout->pool);
}

sd_matrix pw_layout_alloc_block(const pw_layout *layout, int columns) {
    double *data = sd_buffer_alloc((size_t)layout->slab * columns, sizeof(sd_complex));
    const int rows = layout->scalar == SD_REAL ? 2 * layout->slab : layout->slab;
    return sd_matrix_packed(data, layout->scalar, rows, columns);
}

sd_complex *pw_layout_alloc_bands(const pw_layout *layout, int columns) {
    const int ranks = layout->pool.size;
    if (ranks == 1) {
        return NULL;
    }
    const size_t most_bands = sd_share(columns, ranks, 0).count;
    return sd_buffer_alloc(most_bands * ranks * layout->slab, sizeof(sd_complex));
}

typedef enum {
    TO_BANDS,
    TO_SLABS,
} transpose_direction;

static void transpose(const pw_layout *layout, sd_matrix block, pw_bands bands,
                      transpose_direction direction) {
    const sd_group pool = layout->pool;
    const size_t block_bytes = sd_matrix_doubles(block) * sizeof(double);
    traffic.transposed += (double)block_bytes;
    traffic.calls++;
    if (pool.size == 1) {
        return;
    }

    const pw_phase outer = pw_phase_switch(PW_PHASE_MPI);
    sd_range in_block[pool.size];
    sd_range in_bands[pool.size];
    for (int rank = 0; rank < pool.size; rank++) {
        in_block[rank] = sd_share(block.columns, pool.size, rank);
        in_bands[rank] = (sd_range){.first = rank * bands.count, .count = bands.count};
    }

    const int item_doubles = 2 * layout->slab;
    const size_t band_bytes = (size_t)pool.size * bands.count * item_doubles * sizeof(double);
    if (direction == TO_BANDS) {
        sd_buffer_download(block.data, block_bytes);
        sd_group_exchange(pool, item_doubles, block.data, in_block, (double *)bands.data, in_bands);
        sd_buffer_upload(bands.data, band_bytes);
    } else {
        sd_buffer_download(bands.data, band_bytes);
        sd_group_exchange(pool, item_doubles, (double *)bands.data, in_bands, block.data, in_block);
        sd_buffer_upload(block.data, block_bytes);
    }
    pw_phase_switch(outer);
}

pw_bands pw_layout_to_bands(const pw_layout *layout, sd_matrix block, sd_complex *room) {
    const sd_group pool = layout->pool;
    const int count = sd_share(block.columns, pool.size, pool.rank).count;
    const pw_bands bands = {pool.size == 1 ? (sd_complex *)block.data : room, count, layout->slab};
    transpose(layout, block, bands, TO_BANDS);
    return bands;
}

void pw_layout_to_slabs(const pw_layout *layout, pw_bands bands, sd_matrix block) {
    transpose(layout, block, bands, TO_SLABS);
}

// Work that a rank does by itself is no message on any number of ranks.
static void count_message(sd_group group, double *bytes, size_t doubles) {
    if (group.comm != sd_self().comm) {
        *bytes += (double)doubles * sizeof(double);
        traffic.calls++;
    }
}

void pw_sum_on_device(sd_group group, double *values, size_t count) {
    count_message(group, &traffic.summed, count);
    if (group.size == 1) {
        return;
    }
    const pw_phase outer = pw_phase_switch(PW_PHASE_MPI);
    sd_buffer_download(values, count * sizeof *values);
    sd_group_sum(group, values, count);
    sd_buffer_upload(values, count * sizeof *values);
    pw_phase_switch(outer);
}

void pw_broadcast_on_device(sd_group group, double *values, size_t count) {
    count_message(group, &traffic.broadcast, count);
    if (group.size == 1) {
        return;
    }
    const pw_phase outer = pw_phase_switch(PW_PHASE_MPI);
    if (group.rank == 0) {
        sd_buffer_download(values, count * sizeof *values);
    }
    sd_group_broadcast(group, values, count * sizeof *values);
    if (group.rank != 0) {
        sd_buffer_upload(values, count * sizeof *values);
    }
    pw_phase_switch(outer);
}

void pw_sum_on_host(sd_group group, double *values, size_t count) {
    const pw_phase outer = pw_phase_switch(PW_PHASE_MPI);
    sd_group_sum(group, values, count);
    pw_phase_switch(outer);
}

void pw_broadcast_on_host(sd_group group, void *data, size_t bytes) {
    const pw_phase outer = pw_phase_switch(PW_PHASE_MPI);
    sd_group_broadcast(group, data, bytes);
    pw_phase_switch(outer);
}

pw_traffic pw_layout_traffic(void) {
    return traffic;
}

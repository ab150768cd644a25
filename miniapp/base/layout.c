#include "miniapp/base/layout.h"

#include "offload/buffer.h"
#include "offload/errors.h"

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

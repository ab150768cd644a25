#include "miniapp/fft/transpose.h"

#include "miniapp/base/phases.h"
#include "miniapp/base/traffic.h"
#include "offload/buffer.h"

pw_transposer pw_transposer_create(const pw_layout *layout, int columns, int batch_bands) {
    const int ranks = layout->pool.size;
    pw_transposer transposer = {.layout = layout, .batch_columns = ranks * batch_bands};
    if (ranks == 1) {
        return transposer;
    }
    const size_t most_bands = sd_share(columns, ranks, 0).count;
    transposer.room = sd_buffer_alloc(most_bands * ranks * layout->slab, sizeof(sd_complex));
    for (int way = 0; way < PW_WAYS; way++) {
        for (int i = 0; i < PW_BATCHES_IN_FLIGHT; i++) {
            transposer.exchanges[way][i] = pw_traffic_new_exchange();
        }
    }
    return transposer;
}

void pw_transposer_destroy(pw_transposer *transposer) {
    if (transposer->layout->pool.size == 1) {
        return;
    }
    for (int way = 0; way < PW_WAYS; way++) {
        for (int i = 0; i < PW_BATCHES_IN_FLIGHT; i++) {
            sd_exchange_destroy(transposer->exchanges[way][i]);
        }
    }
    sd_buffer_free(transposer->room);
}

int pw_transposer_batches(const pw_transposer *transposer, sd_matrix block) {
    return (block.columns + transposer->batch_columns - 1) / transposer->batch_columns;
}

static sd_matrix columns_of(const pw_transposer *transposer, sd_matrix block, int batch) {
    const int most = transposer->batch_columns;
    const int left = block.columns - batch * most;
    return sd_matrix_columns(block, batch * most, left < most ? left : most);
}

pw_bands pw_transposer_bands(const pw_transposer *transposer, sd_matrix block, int batch) {
    const sd_group pool = transposer->layout->pool;
    const int slab = transposer->layout->slab;
    const sd_matrix columns = columns_of(transposer, block, batch);
    const size_t before = (size_t)batch * transposer->batch_columns * slab;
    return (pw_bands){
        .data = pool.size == 1 ? (sd_complex *)columns.data : transposer->room + before,
        .count = sd_share(columns.columns, pool.size, pool.rank).count,
        .slab = slab,
    };
}

static sd_exchange *exchange_of(const pw_transposer *transposer, pw_way way, int batch) {
    return transposer->exchanges[way][batch % PW_BATCHES_IN_FLIGHT];
}

void pw_transpose_start(const pw_transposer *transposer, pw_way way, int batch, sd_matrix block) {
    const sd_group pool = transposer->layout->pool;
    const sd_matrix columns = columns_of(transposer, block, batch);
    pw_traffic_count_transpose(sd_matrix_doubles(columns));
    if (pool.size == 1) {
        return;
    }

    const pw_bands bands = pw_transposer_bands(transposer, block, batch);
    const size_t slab = sd_matrix_pitch(columns);
    sd_part in_block[pool.size];
    sd_part in_bands[pool.size];
    for (int rank = 0; rank < pool.size; rank++) {
        const sd_range share = sd_share(columns.columns, pool.size, rank);
        in_block[rank] = (sd_part){slab * share.first, slab * share.count};
        in_bands[rank] = (sd_part){slab * bands.count * rank, slab * bands.count};
    }
    const sd_all_to_all plans[PW_WAYS] = {
        [PW_TO_BANDS] = {pool, columns.data, in_block, (double *)bands.data, in_bands},
        [PW_TO_SLABS] = {pool, (double *)bands.data, in_bands, columns.data, in_block},
    };
    const pw_phase outer = pw_phase_switch(PW_PHASE_MPI);
    sd_exchange_start(exchange_of(transposer, way, batch), &plans[way]);
    pw_phase_switch(outer);
}

static void go_on(void (*step)(sd_exchange *), sd_exchange *exchange) {
    if (exchange != NULL) {
        const pw_phase outer = pw_phase_switch(PW_PHASE_MPI);
        step(exchange);
        pw_phase_switch(outer);
    }
}

void pw_transpose_advance(const pw_transposer *transposer, pw_way way, int batch) {
    go_on(sd_exchange_advance, exchange_of(transposer, way, batch));
}

void pw_transpose_finish(const pw_transposer *transposer, pw_way way, int batch) {
    go_on(sd_exchange_finish, exchange_of(transposer, way, batch));
}

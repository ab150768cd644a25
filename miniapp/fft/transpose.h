// Moves batches of a block between the two splits of layout.h, while other batches are transformed.
// On one rank nothing moves.
#ifndef PW_FFT_TRANSPOSE_H
#define PW_FFT_TRANSPOSE_H

#include "interop/exchange.h"
#include "miniapp/base/layout.h"

enum {
    PW_BATCHES_IN_FLIGHT = 3 // each way: one for each leg of an exchange
};

typedef enum {
    PW_TO_BANDS,
    PW_TO_SLABS,
    PW_WAYS,
} pw_way;

typedef struct {
    const pw_layout *layout;
    int batch_columns; // of all ranks together
    sd_complex *room;  // for this rank's bands, batch after batch
    sd_exchange *exchanges[PW_WAYS][PW_BATCHES_IN_FLIGHT];
} pw_transposer;

// For blocks of up to `columns` bands, of which a batch gives each rank up to `batch_bands`.
pw_transposer pw_transposer_create(const pw_layout *layout, int columns, int batch_bands);
void pw_transposer_destroy(pw_transposer *transposer);

int pw_transposer_batches(const pw_transposer *transposer, sd_matrix block);

// Where this rank's bands of a batch are, when split by bands. On one rank that is in the block.
pw_bands pw_transposer_bands(const pw_transposer *transposer, sd_matrix block, int batch);

// These do for a batch what exchange.h says.
void pw_transpose_start(const pw_transposer *transposer, pw_way way, int batch, sd_matrix block);
void pw_transpose_advance(const pw_transposer *transposer, pw_way way, int batch);
void pw_transpose_finish(const pw_transposer *transposer, pw_way way, int batch);

#endif

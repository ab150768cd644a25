// Exchanges of seeded sizes by one transport, several at a time, against what each rank sent.
#include "interop/exchange.h"
#include "offload/testing.h"

enum {
    TRIALS = 6,
    IN_FLIGHT = 3,
    MOST_RANKS = 8,
    LONGEST = 40000, // beyond what MPI sends eagerly
    SLOT = LONGEST + 1,
};

typedef struct {
    uint64_t key;
    double *source;
    double *target;
    sd_part sent[MOST_RANKS];
    sd_part received[MOST_RANKS];
} job;

// One message in three is empty.
static size_t length_of(uint64_t key, int sender, int receiver) {
    const int drawn = random_between(key, sender * MOST_RANKS + receiver, -LONGEST / 2, LONGEST);
    return drawn < 0 ? 0 : drawn;
}

static job start_job(sd_exchange *exchange, uint64_t key) {
    const sd_group world = sd_world();
    const size_t count = (size_t)world.size * SLOT;
    job started = {
        key, random_buffer(key + world.rank, count), random_buffer(0, count), {{0}}, {{0}}};
    for (int rank = 0; rank < world.size; rank++) {
        started.sent[rank] = (sd_part){(size_t)rank * SLOT, length_of(key, world.rank, rank)};
        started.received[rank] = (sd_part){(size_t)rank * SLOT, length_of(key, rank, world.rank)};
    }
    sd_exchange_start(exchange, &(sd_all_to_all){world, started.source, started.sent,
                                                 started.target, started.received});
    return started;
}

// What lies between the parts must be as it was.
static void check_job(const job *done) {
    const sd_group world = sd_world();
    sd_buffer_download(done->target, (size_t)world.size * SLOT * sizeof(double));
    for (int sender = 0; sender < world.size; sender++) {
        for (size_t i = 0; i < SLOT; i++) {
            const size_t here = (size_t)sender * SLOT + i;
            const size_t there = (size_t)world.rank * SLOT + i;
            const double draw = i < done->received[sender].count
                                    ? sd_random_uniform(done->key + sender, there)
                                    : sd_random_uniform(0, here);
            EXPECT(done->target[here] == 2 * draw - 1);
        }
    }
    sd_buffer_free(done->source);
    sd_buffer_free(done->target);
}

// Each is advanced a different number of times before it is finished.
static void test_transport(sd_transport transport) {
    sd_exchange *exchanges[IN_FLIGHT];
    job jobs[IN_FLIGHT];
    for (int i = 0; i < IN_FLIGHT; i++) {
        exchanges[i] = sd_exchange_create(transport);
    }
    for (int trial = 1; trial <= TRIALS; trial++) {
        for (int i = 0; i < IN_FLIGHT; i++) {
            jobs[i] = start_job(exchanges[i], 1000 * trial + 100 * i);
            for (int advances = (trial + i) % 4; advances > 0; advances--) {
                sd_exchange_advance(exchanges[i]);
            }
        }
        for (int i = 0; i < IN_FLIGHT; i++) {
            sd_exchange_finish(exchanges[i]);
            check_job(&jobs[i]);
        }
    }
    for (int i = 0; i < IN_FLIGHT; i++) {
        sd_exchange_destroy(exchanges[i]);
    }
}

int main(int argc, char **argv) {
    sd_ranks_start(&argc, &argv);
    const sd_platform platform = sd_platform_open();
    EXPECT(sd_world().size <= MOST_RANKS);
    test_transport(SD_TRANSPORT_STAGED);
    if (sd_transport_best(&platform) == SD_TRANSPORT_DEVICE) {
        test_transport(SD_TRANSPORT_DEVICE);
    }
    sd_ranks_stop();
    return 0;
}

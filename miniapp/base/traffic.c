#include "miniapp/base/traffic.h"

#include "miniapp/base/phases.h"
#include "offload/buffer.h"

static pw_traffic traffic;
static sd_transport chosen_transport;

// For sums and broadcasts.
static sd_exchange *exchange;
static double *terms;
static size_t terms_capacity;

void pw_traffic_start(sd_transport transport) {
    chosen_transport = transport;
    exchange = sd_world().size > 1 ? pw_traffic_new_exchange() : NULL;
}

void pw_traffic_stop(void) {
    if (exchange != NULL) {
        sd_exchange_destroy(exchange);
    }
    sd_buffer_free(terms);
    terms = NULL;
    terms_capacity = 0;
}

sd_exchange *pw_traffic_new_exchange(void) {
    return sd_exchange_create(chosen_transport);
}

static void count_call(double *bytes, size_t doubles) {
    *bytes += (double)doubles * sizeof(double);
    traffic.calls++;
}

static void exchange_now(sd_all_to_all plan) {
    sd_exchange_start(exchange, &plan);
    sd_exchange_finish(exchange);
}

// Each rank looks after one slice of the values.
static sd_part slice_of(size_t count, sd_group group, int rank) {
    const size_t first = count * rank / group.size;
    return (sd_part){first, count * (rank + 1) / group.size - first};
}

static void share_slices(sd_group group, double *values, size_t count) {
    sd_part sent[group.size];
    sd_part received[group.size];
    for (int rank = 0; rank < group.size; rank++) {
        const bool own = rank == group.rank;
        sent[rank] = own ? (sd_part){0} : slice_of(count, group, group.rank);
        received[rank] = own ? (sd_part){0} : slice_of(count, group, rank);
    }
    exchange_now((sd_all_to_all){group, values, sent, values, received});
}

// Brings every rank's terms of this rank's slice to `terms`, one rank after another.
static void collect_terms(sd_group group, const double *values, size_t count) {
    const size_t length = slice_of(count, group, group.rank).count;
    if (terms == NULL || length * group.size > terms_capacity) {
        sd_buffer_free(terms);
        terms_capacity = length * group.size;
        terms = sd_buffer_alloc(terms_capacity, sizeof *terms);
    }
    sd_part sent[group.size];
    sd_part received[group.size];
    for (int rank = 0; rank < group.size; rank++) {
        sent[rank] = slice_of(count, group, rank);
        received[rank] = (sd_part){rank * length, length};
    }
    exchange_now((sd_all_to_all){group, values, sent, terms, received});
}

static void add_terms(const double *all_terms, int ranks, size_t length, double *sums) {
#pragma omp target teams distribute parallel for
    for (size_t i = 0; i < length; i++) {
        double sum = all_terms[i];
        for (int rank = 1; rank < ranks; rank++) {
            sum += all_terms[rank * length + i];
        }
        sums[i] = sum;
    }
}

// MPI's own sum would add in an order of its choosing, and most libraries add on the host.
void pw_sum_on_device(sd_group group, double *values, size_t count) {
    count_call(&traffic.summed, count);
    if (group.size == 1) {
        return;
    }
    const pw_phase outer = pw_phase_switch(PW_PHASE_MPI);
    const sd_part slice = slice_of(count, group, group.rank);
    collect_terms(group, values, count);
    add_terms(terms, group.size, slice.count, values + slice.first);
    share_slices(group, values, count);
    pw_phase_switch(outer);
}

// Rank 0 deals out slices, so that it sends the values once and not to every rank.
void pw_broadcast_on_device(sd_group group, double *values, size_t count) {
    count_call(&traffic.broadcast, count);
    if (group.size == 1) {
        return;
    }
    const pw_phase outer = pw_phase_switch(PW_PHASE_MPI);
    sd_part sent[group.size];
    sd_part received[group.size];
    for (int rank = 0; rank < group.size; rank++) {
        const bool to_other = group.rank == 0 && rank != 0;
        const bool from_first = group.rank != 0 && rank == 0;
        sent[rank] = to_other ? slice_of(count, group, rank) : (sd_part){0};
        received[rank] = from_first ? slice_of(count, group, group.rank) : (sd_part){0};
    }
    exchange_now((sd_all_to_all){group, values, sent, values, received});
    share_slices(group, values, count);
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

void pw_traffic_count_transpose(size_t doubles) {
    count_call(&traffic.transposed, doubles);
}

pw_traffic pw_traffic_so_far(void) {
    return traffic;
}

#include "interop/exchange.h"

#include "interop/backend.h"
#include "interop/stream.h"
#include "offload/buffer.h"
#include "offload/errors.h"

#include <stdlib.h>
#include <string.h>

const char *const sd_transport_names[SD_TRANSPORTS] = {
    [SD_TRANSPORT_DEVICE] = "device",
    [SD_TRANSPORT_STAGED] = "staged",
};

typedef enum {
    AT_REST,
    DIRECT,
    DOWNLOADING,
    BETWEEN_HOSTS,
    UPLOADING,
} journey_leg;

// Pinned memory that holds the other ranks' parts, end to end.
typedef struct {
    double *data;
    size_t capacity;
    sd_part *parts;
} staging_area;

struct sd_exchange {
    sd_transport transport;
    journey_leg leg;
    sd_messages messages;

    // For staging.
    sd_stream *stream;
    staging_area outgoing;
    staging_area incoming;
    sd_group group;
    double *target; // the device's address
    sd_part *received;
};

sd_transport sd_transport_best(const sd_platform *platform) {
    const bool needs_staging = !platform->device_is_host && !sd_mpi_is_gpu_aware();
    return sd_group_max(sd_world(), needs_staging) > 0 ? SD_TRANSPORT_STAGED : SD_TRANSPORT_DEVICE;
}

sd_exchange *sd_exchange_create(sd_transport transport) {
    sd_exchange *exchange = sd_host_alloc(1, sizeof *exchange);
    exchange->transport = transport;
    if (transport == SD_TRANSPORT_STAGED) {
        exchange->stream = sd_stream_create();
        exchange->outgoing.parts = sd_host_alloc(sd_world().size, sizeof(sd_part));
        exchange->incoming.parts = sd_host_alloc(sd_world().size, sizeof(sd_part));
        exchange->received = sd_host_alloc(sd_world().size, sizeof(sd_part));
    }
    return exchange;
}

void sd_exchange_destroy(sd_exchange *exchange) {
    if (exchange->transport == SD_TRANSPORT_STAGED) {
        sd_stream_destroy(exchange->stream);
        sd_pinned_free(exchange->outgoing.data);
        sd_pinned_free(exchange->incoming.data);
        free(exchange->outgoing.parts);
        free(exchange->incoming.parts);
        free(exchange->received);
    }
    free(exchange);
}

static void make_room(staging_area *area, sd_group group, const sd_part *parts) {
    size_t total = 0;
    for (int rank = 0; rank < group.size; rank++) {
        area->parts[rank] = (sd_part){total, rank == group.rank ? 0 : parts[rank].count};
        total += area->parts[rank].count;
    }
    if (total > area->capacity) {
        sd_pinned_free(area->data);
        area->data = sd_pinned_alloc(total);
        area->capacity = total;
    }
}

static void download(sd_exchange *exchange, const sd_all_to_all *plan) {
    exchange->group = plan->group;
    exchange->target = plan->target;
    memcpy(exchange->received, plan->received, plan->group.size * sizeof(sd_part));
    make_room(&exchange->outgoing, plan->group, plan->sent);
    make_room(&exchange->incoming, plan->group, plan->received);

    sd_queue *queue = sd_stream_begin_work(exchange->stream);
    for (int rank = 0; rank < plan->group.size; rank++) {
        const sd_part part = exchange->outgoing.parts[rank];
        if (part.count > 0) {
            sd_queue_copy(queue, exchange->outgoing.data + part.first,
                          plan->source + plan->sent[rank].first, part.count);
        }
    }
    exchange->leg = DOWNLOADING;
}

static void send_between_hosts(sd_exchange *exchange) {
    const staging_area *out = &exchange->outgoing;
    const staging_area *in = &exchange->incoming;
    const sd_all_to_all plan = {exchange->group, out->data, out->parts, in->data, in->parts};
    sd_messages_start(&exchange->messages, &plan);
    exchange->leg = BETWEEN_HOSTS;
}

static void upload(sd_exchange *exchange) {
    sd_queue *queue = sd_stream_begin_work(exchange->stream);
    for (int rank = 0; rank < exchange->group.size; rank++) {
        const sd_part part = exchange->incoming.parts[rank];
        if (part.count > 0) {
            sd_queue_copy(queue, exchange->target + exchange->received[rank].first,
                          exchange->incoming.data + part.first, part.count);
        }
    }
    exchange->leg = UPLOADING;
}

void sd_exchange_start(sd_exchange *exchange, const sd_all_to_all *plan) {
    const sd_part own = plan->sent[plan->group.rank];
    double *own_target = plan->target + plan->received[plan->group.rank].first;
    if (own.count > 0) {
        sd_buffer_copy(own_target, plan->source + own.first, own.count);
    }

    sd_all_to_all on_device = *plan;
    on_device.source = sd_buffer_device_address(plan->source);
    on_device.target = sd_buffer_device_address(plan->target);
    if (exchange->transport == SD_TRANSPORT_STAGED) {
        download(exchange, &on_device);
    } else {
        sd_messages_start(&exchange->messages, &on_device);
        exchange->leg = DIRECT;
    }
}

void sd_exchange_advance(sd_exchange *exchange) {
    if (exchange->leg == DIRECT) {
        sd_messages_poll(&exchange->messages);
    } else if (exchange->leg == DOWNLOADING) {
        sd_stream_wait(exchange->stream);
        send_between_hosts(exchange);
    } else if (exchange->leg == BETWEEN_HOSTS) {
        sd_messages_wait(&exchange->messages);
        upload(exchange);
    }
}

void sd_exchange_finish(sd_exchange *exchange) {
    while (exchange->leg == DOWNLOADING || exchange->leg == BETWEEN_HOSTS) {
        sd_exchange_advance(exchange);
    }
    if (exchange->leg == DIRECT) {
        sd_messages_wait(&exchange->messages);
    } else if (exchange->leg == UPLOADING) {
        sd_stream_wait(exchange->stream);
    }
    exchange->leg = AT_REST;
}

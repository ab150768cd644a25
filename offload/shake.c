#include "offload/shake.h"

#include "offload/random.h"
#include "offload/timer.h"

#include <ctype.h>
#include <errno.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

// A hundred times what a target region needs to start.
static const double shortest_delay = 2e-3;
static const double longest_delay = 6e-3;

// A multiple of the libraries' widest alignment, on which their choice of kernel depends.
static const unsigned guard_bytes = 512;

static sd_shake_settings current;
static uint64_t delay_key;
static double stretch = 1;
static atomic_uint_fast64_t delays_drawn;
static atomic_uint round_number;
static atomic_int gates_queued;

static bool parse_seed(const char *text, uint64_t *seed) {
    char *end = NULL;
    errno = 0;
    *seed = strtoull(text, &end, 10);
    return isdigit((unsigned char)text[0]) && *end == '\0' && errno == 0;
}

const char *sd_shake_read_environment(sd_shake_settings *settings) {
    const char *shake = getenv("SHAKEDOWN_SHAKE");
    settings->enabled = shake != NULL && strcmp(shake, "1") == 0;
    if (shake != NULL && shake[0] != '\0' && !settings->enabled && strcmp(shake, "0") != 0) {
        return "SHAKEDOWN_SHAKE must be 0 or 1";
    }

    const char *seed = getenv("SHAKEDOWN_SEED");
    if (seed == NULL || seed[0] == '\0') {
        settings->seed = (uint32_t)sd_random_bits(getpid(), (uint64_t)(1e9 * sd_seconds()));
    } else if (!parse_seed(seed, &settings->seed)) {
        return "SHAKEDOWN_SEED must be a whole number from 0 to 2^64 - 1";
    }
    return NULL;
}

void sd_shake_start(sd_shake_settings settings, int rank) {
    current = settings;
    delay_key = sd_random_bits(settings.seed, rank);
    stretch = 1;
    delays_drawn = 0;
    round_number = 0;
}

sd_shake_settings sd_shake_current(void) {
    return current;
}

void sd_shake_next_round(void) {
    round_number++;
}

double sd_shake_delay(sd_shake_side side) {
    const sd_shake_side held = round_number % 2 == 0 ? SD_HOLD_LIBRARY : SD_HOLD_REGION;
    if (!current.enabled || side != held) {
        return 0;
    }
    // An atomic increment could order a hazard's threads. Two that meet here just draw alike.
    const uint64_t drawn = atomic_load_explicit(&delays_drawn, memory_order_relaxed);
    atomic_store_explicit(&delays_drawn, drawn + 1, memory_order_relaxed);
    const double draw = sd_random_uniform(delay_key, drawn);
    return stretch * (shortest_delay + (longest_delay - shortest_delay) * draw);
}

void sd_shake_stretch(double factor) {
    stretch = factor;
}

unsigned sd_shake_guard_bytes(void) {
    return current.enabled ? guard_bytes : 0;
}

void sd_gate_init(sd_gate *gate) {
    *gate = (sd_gate){.lock = PTHREAD_MUTEX_INITIALIZER, .opened = PTHREAD_COND_INITIALIZER};
}

void sd_gate_destroy(sd_gate *gate) {
    pthread_cond_destroy(&gate->opened);
    pthread_mutex_destroy(&gate->lock);
}

bool sd_gate_shut(sd_gate *gate, double deadline) {
    pthread_mutex_lock(&gate->lock);
    const bool needs_pass = !gate->queued;
    gates_queued += needs_pass;
    gate->queued = true;
    gate->deadline = deadline;
    pthread_mutex_unlock(&gate->lock);
    return needs_pass;
}

static bool other_gate_is_queued(sd_gate *gate) {
    pthread_mutex_lock(&gate->lock);
    const bool other = gates_queued > gate->queued;
    pthread_mutex_unlock(&gate->lock);
    return other;
}

bool sd_gate_hold(sd_gate *gate) {
    const double delay = sd_shake_delay(SD_HOLD_LIBRARY);
    if (delay == 0 || other_gate_is_queued(gate)) {
        return false;
    }
    return sd_gate_shut(gate, sd_seconds() + delay);
}

void sd_gate_open(sd_gate *gate) {
    pthread_mutex_lock(&gate->lock);
    gate->deadline = 0;
    pthread_cond_broadcast(&gate->opened);
    pthread_mutex_unlock(&gate->lock);
}

void sd_gate_pass(void *argument) {
    sd_gate *gate = argument;
    pthread_mutex_lock(&gate->lock);
    while (sd_seconds() < gate->deadline) {
        const struct timespec deadline = sd_deadline(gate->deadline);
        pthread_cond_timedwait(&gate->opened, &gate->lock, &deadline);
    }
    gates_queued--;
    gate->queued = false;
    pthread_mutex_unlock(&gate->lock);
}

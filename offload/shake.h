// Shaking: decides what is held back and for how long, and what new memory holds.
// It uses neither OpenMP nor MPI, so that a preloaded library can share it.
#ifndef SD_OFFLOAD_SHAKE_H
#define SD_OFFLOAD_SHAKE_H

#include <pthread.h>
#include <stdbool.h>
#include <stdint.h>

// Repeated through memory, this word reads as NaN in single and in double precision.
#define SD_SHAKE_POISON 0x7ff8deadU

typedef struct {
    bool enabled;
    uint64_t seed;
} sd_shake_settings;

// Holding one side back hides the other side's faults, so rounds alternate between the two.
typedef enum {
    SD_HOLD_LIBRARY, // exposes a consumer that doesn't wait for the stream
    SD_HOLD_REGION,  // exposes a library call that doesn't wait for a `target nowait`
} sd_shake_side;

// Reads SHAKEDOWN_SHAKE and SHAKEDOWN_SEED, and draws a seed if none is given.
// Returns NULL, or what is wrong with them.
const char *sd_shake_read_environment(sd_shake_settings *settings);

// Starts round 0, which holds the library side. Each `rank` draws its own delays.
void sd_shake_start(sd_shake_settings settings, int rank);

sd_shake_settings sd_shake_current(void);
void sd_shake_next_round(void);

// Seconds for which to hold back the next piece of work on `side`; 0 lets it go.
double sd_shake_delay(sd_shake_side side);

// Makes the delays `factor` times as long, for a consumer that is slow to arrive, such as one
// behind an MPI barrier on a crowded node.
void sd_shake_stretch(double factor);

// The length in bytes of the guard at each end of a buffer; 0 when not shaking.
unsigned sd_shake_guard_bytes(void);

// A gate holds up a stream until a deadline. Waiting for the stream opens it early, since a delay
// can expose nothing after that. Correct code therefore runs at nearly full speed.
typedef struct {
    pthread_mutex_t lock;
    pthread_cond_t opened;
    double deadline;
    bool queued; // a call of sd_gate_pass is in the stream
} sd_gate;

void sd_gate_init(sd_gate *gate);
void sd_gate_destroy(sd_gate *gate);

// Keeps the gate shut until `deadline`, a time given by sd_seconds(). Returns true if the caller
// must now queue sd_gate_pass on the stream, and false if one is there already.
bool sd_gate_shut(sd_gate *gate, double deadline);

// As sd_gate_shut, for a seeded delay, in the rounds that hold library work. It does nothing while
// another gate is in a stream: CUDA may run host functions one at a time, so a second gate would
// make its stream wait for the first, and hide a race between the two.
bool sd_gate_hold(sd_gate *gate);

void sd_gate_open(sd_gate *gate);

// Returns once the sd_gate at `argument` is open or its deadline has passed.
void sd_gate_pass(void *argument);

#endif

#include "offload/shake.h"
#include "offload/testing.h"
#include "offload/timer.h"

#include <stdlib.h>

static bool accepts(const char *shake, const char *seed, sd_shake_settings *settings) {
    setenv("SHAKEDOWN_SHAKE", shake, 1);
    setenv("SHAKEDOWN_SEED", seed, 1);
    return sd_shake_read_environment(settings) == NULL;
}

static void test_environment(void) {
    sd_shake_settings settings;
    EXPECT(accepts("1", "42", &settings) && settings.enabled && settings.seed == 42);
    EXPECT(accepts("0", "0", &settings) && !settings.enabled && settings.seed == 0);
    EXPECT(accepts("", "", &settings) && !settings.enabled);
    EXPECT(accepts("1", "18446744073709551615", &settings) && settings.seed == UINT64_MAX);
    EXPECT(!accepts("yes", "1", &settings));
    EXPECT(!accepts("1", "-1", &settings));
    EXPECT(!accepts("1", "12x", &settings));
    EXPECT(!accepts("1", "18446744073709551616", &settings));
}

static double first_delay(bool enabled, uint64_t seed, int rank) {
    sd_shake_start((sd_shake_settings){enabled, seed}, rank);
    return sd_shake_delay(SD_HOLD_LIBRARY);
}

static void test_delays_follow_the_seed(void) {
    const double delay = first_delay(true, 7, 0);
    EXPECT(delay > 0 && sd_shake_delay(SD_HOLD_LIBRARY) != delay);
    EXPECT(first_delay(true, 7, 0) == delay);
    EXPECT(first_delay(true, 8, 0) != delay);
    EXPECT(first_delay(true, 7, 1) != delay);
    EXPECT(first_delay(false, 7, 0) == 0 && sd_shake_guard_bytes() == 0);
}

static void test_delays_stretch(void) {
    const double delay = first_delay(true, 7, 0);
    sd_shake_start((sd_shake_settings){true, 7}, 0);
    sd_shake_stretch(4);
    EXPECT(sd_shake_delay(SD_HOLD_LIBRARY) == 4 * delay);
    EXPECT(first_delay(true, 7, 0) == delay);
}

static void test_rounds_hold_one_side_each(void) {
    sd_shake_start((sd_shake_settings){true, 1}, 0);
    for (int round = 0; round < 4; round++) {
        EXPECT((sd_shake_delay(SD_HOLD_LIBRARY) > 0) == (round % 2 == 0));
        EXPECT((sd_shake_delay(SD_HOLD_REGION) > 0) == (round % 2 == 1));
        sd_shake_next_round();
    }
}

static void test_gate(void) {
    sd_gate gate;
    sd_gate other;
    sd_gate_init(&gate);
    sd_gate_init(&other);
    const double deadline = sd_seconds() + 0.01;
    EXPECT(sd_gate_shut(&gate, deadline));
    EXPECT(!sd_gate_shut(&gate, deadline));
    sd_shake_start((sd_shake_settings){true, 1}, 0);
    EXPECT(!sd_gate_hold(&other));
    sd_gate_pass(&gate);
    EXPECT(sd_seconds() >= deadline);
    EXPECT(sd_gate_hold(&other));
    sd_gate_pass(&other);

    // If opening didn't work, this would hang.
    EXPECT(sd_gate_shut(&gate, sd_seconds() + 1e6));
    sd_gate_open(&gate);
    sd_gate_pass(&gate);
    sd_gate_destroy(&gate);
    sd_gate_destroy(&other);
}

int main(void) {
    test_environment();
    test_delays_follow_the_seed();
    test_delays_stretch();
    test_rounds_hold_one_side_each();
    test_gate();
    return 0;
}

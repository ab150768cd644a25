#include "checker/sources/openmp/turns.h"

#include "checker/ledger/ledger.h"
#include "checker/process/lock.h"
#include "offload/timer.h"

#include <pthread.h>

static pthread_mutex_t turn = PTHREAD_MUTEX_INITIALIZER;
static int threads_in_line;
static _Thread_local bool has_turn;

void ck_turn_begin(void) {
    threads_in_line++;
    has_turn = pthread_mutex_trylock(&turn) == 0;
    if (!has_turn) {
        const struct timespec deadline = sd_deadline(sd_seconds() + CK_LONGEST_TURN_SECONDS);
        has_turn = CK_UNLOCKED(pthread_mutex_timedlock(&turn, &deadline)) == 0;
    }
}

void ck_turn_end(void) {
    threads_in_line--;
    if (has_turn) {
        pthread_mutex_unlock(&turn);
    }
}

bool ck_turn_is_taken(void) {
    return threads_in_line > 0;
}

// What a process tells `shakedown check`: lines of tab-separated fields, in a file of its own.
// Each is written at once, since the program may crash.
#ifndef CK_PROCESS_LOG_H
#define CK_PROCESS_LOG_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

// Ends the process if the folder isn't there. With `stacks_only`, nothing is written until needed.
void ck_log_start(void);

// It takes no lock and allocates nothing. So a signal handler may call it, for strings and
// integers.
void ck_log(const char *format, ...) __attribute__((format(printf, 1, 2)));

// Whether a growing count is to be logged. A process that crashes leaves a small count exact, and a
// large one within a factor of two.
static inline bool ck_log_is_due(uint64_t count) {
    return count <= 64 || (count & (count - 1)) == 0;
}

// A stream to FOLDER/HOST.PID.`suffix`, which keeps no descriptor. `suffix` must last.
FILE *ck_log_create(const char *suffix);

// Adds to FOLDER/HOST.PID.`suffix` at once.
void ck_log_save(const char *suffix, const char *contents, size_t bytes);

// Writes out what such a file holds back, or else lets the command know.
void ck_log_flush(FILE *file);

// In the child of a fork.
void ck_log_start_anew(void);

#endif

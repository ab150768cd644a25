// What a process tells `shakedown check`: lines of tab-separated fields, in a file of its own.
// Each is written at once, since the program may crash.
#ifndef CK_PROCESS_LOG_H
#define CK_PROCESS_LOG_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

void ck_log(const char *format, ...) __attribute__((format(printf, 1, 2)));

// Whether a growing count is to be logged. A process that crashes leaves a small count exact, and a
// large one within a factor of two.
static inline bool ck_log_is_due(uint64_t count) {
    return count <= 64 || (count & (count - 1)) == 0;
}

// Creates FOLDER/HOST.PID.`suffix`. Returns NULL if it can't, and the command then knows.
FILE *ck_log_create(const char *suffix);

// Writes out what such a file holds back, or else lets the command know.
void ck_log_flush(FILE *file);

// In the child of a fork.
void ck_log_start_anew(void);

#endif

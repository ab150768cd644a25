// What a process tells `shakedown check`: lines of tab-separated fields, in a file of its own.
// Each is written at once, since the program may crash.
#ifndef CK_CORE_LOG_H
#define CK_CORE_LOG_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

void ck_log(const char *format, ...) __attribute__((format(printf, 1, 2)));

// Whether a growing count is to be logged. A process that crashes leaves a small count exact, and a
// large one within a factor of two.
static inline bool ck_log_is_due(uint64_t count) {
    return count <= 1024 || (count & (count - 1)) == 0;
}

// Creates FOLDER/HOST.PID.`suffix`, or stops the process.
FILE *ck_log_create(const char *suffix);

// The rank that the launcher gave this process, or 0.
int ck_rank(void);

// The full path of a module, whose name is empty for the program itself. Valid until the next call.
const char *ck_module_path(const char *name);

#endif

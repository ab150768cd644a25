#include "offload/errors.h"

#include "offload/world.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    MESSAGE_BYTES = 2048
};

static void (*on_failure)(sd_exit status);

void sd_on_failure(void (*last_words)(sd_exit status)) {
    on_failure = last_words;
}

void sd_fail_at(const char *file, int line, sd_exit status, const char *format, ...) {
    char message[MESSAGE_BYTES];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);

    fflush(stdout);
    fprintf(stderr, "%s: %s (rank %d, %s:%d)\n", program_invocation_short_name, message,
            sd_world().rank, file, line);
    if (on_failure != NULL) {
        on_failure(status);
    }
    sd_ranks_abort(status);
}

void sd_refuse(const char *format, ...) {
    char message[MESSAGE_BYTES];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);

    if (sd_world().rank == 0) {
        fprintf(stderr, "%s: %s\n", program_invocation_short_name, message);
    }
    if (on_failure != NULL) {
        on_failure(SD_EXIT_USAGE);
    }
    MPI_Finalize();
    // Under a tight `ulimit -v`, OpenBLAS's exit handler waits for threads that can never start.
    fflush(NULL);
    _Exit(SD_EXIT_USAGE);
}

void *sd_host_alloc(size_t count, size_t size) {
    void *memory = calloc(count > 0 ? count : 1, size);
    if (memory == NULL) {
        SD_FAIL(SD_EXIT_FAILURE, "out of host memory for %zu items of %zu bytes", count, size);
    }
    return memory;
}

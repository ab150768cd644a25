// Exit codes, and the two ways a program stops early.
#ifndef SD_OFFLOAD_ERRORS_H
#define SD_OFFLOAD_ERRORS_H

#include <stddef.h>

typedef enum {
    SD_EXIT_SUCCESS = 0,
    SD_EXIT_WRONG = 1,   // a wrong or unconverged result
    SD_EXIT_USAGE = 2,   // bad usage or input
    SD_EXIT_FAILURE = 3, // a device, library or MPI failure
} sd_exit;

// Ends every rank with `status`, naming this rank, file and line. Any one rank may call it.
#define SD_FAIL(status, ...) sd_fail_at(__FILE__, __LINE__, status, __VA_ARGS__)

__attribute__((format(printf, 4, 5))) _Noreturn void
sd_fail_at(const char *file, int line, sd_exit status, const char *format, ...);

// Rejects the user's input with one message and SD_EXIT_USAGE. Every rank must call it.
__attribute__((format(printf, 1, 2))) _Noreturn void sd_refuse(const char *format, ...);

// Has both of those call `last_words` after their message, with the status.
void sd_on_failure(void (*last_words)(sd_exit status));

// Zeroed host memory for `count` items of `size` bytes. Never NULL; release it with free().
__attribute__((returns_nonnull)) void *sd_host_alloc(size_t count, size_t size);

#endif

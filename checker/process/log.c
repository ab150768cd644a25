#include "checker/process/log.h"

#include "checker/process/settings.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

static char stem[PATH_MAX / 2]; // FOLDER/HOST.PID
static char log_path[PATH_MAX];
static char promise_path[PATH_MAX];
static int rank;
static atomic_bool has_begun;
static atomic_bool has_failed;

// The command leaves a file that says so long as it is there that no line was lost. Removing it
// works on a full disk too. Nothing more is written then, so that only the last line can be torn.
static void admit_failure(void) {
    has_failed = true;
    unlink(promise_path);
}

// The file is open only meanwhile: the program may close any descriptor, and be given it again. The
// C library's own routines could cancel the thread. Returns 0 or an error's number.
static int append(const char *path, const char *text, size_t bytes) {
    if (has_failed) {
        return 0;
    }
    const int programs_error = errno;
    const int flags = O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC;
    const long file = syscall(SYS_openat, AT_FDCWD, path, flags, 0666);
    int error = file < 0 ? errno : 0;
    if (file >= 0) {
        const bool is_written = syscall(SYS_write, file, text, bytes) == (long)bytes;
        error = syscall(SYS_close, file) == 0 && is_written ? 0 : EIO;
    }
    if (error != 0) {
        admit_failure();
    }
    errno = programs_error;
    return error;
}

static int begin(void) {
    char line[32];
    const bool is_first = !atomic_exchange(&has_begun, true);
    return is_first ? append(log_path, line, snprintf(line, sizeof line, "rank\t%d\n", rank)) : 0;
}

void ck_log(const char *format, ...) {
    begin();
    va_list arguments;
    va_start(arguments, format);
    const int length = vsnprintf(NULL, 0, format, arguments);
    va_end(arguments);
    char line[length + 1];
    va_start(arguments, format);
    vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    line[length] = '\n';
    append(log_path, line, sizeof line);
}

void ck_log_save(const char *suffix, const char *contents, size_t bytes) {
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s.%s", stem, suffix);
    append(path, contents, bytes);
}

static ssize_t write_to(void *suffix, const char *text, size_t bytes) {
    ck_log_save(suffix, text, bytes);
    return (ssize_t)bytes;
}

FILE *ck_log_create(const char *suffix) {
    return fopencookie((void *)suffix, "a", (cookie_io_functions_t){.write = write_to});
}

void ck_log_flush(FILE *file) {
    if (fflush(file) != 0) {
        admit_failure();
    }
}

void ck_log_start_anew(void) {
    char host[HOST_NAME_MAX + 1] = "";
    gethostname(host, sizeof host);
    snprintf(stem, sizeof stem, "%s/%s.%d", ck_options.folder, host, getpid());
    snprintf(log_path, sizeof log_path, "%s.log", stem);
    has_begun = false;
}

void ck_log_start(void) {
    snprintf(promise_path, sizeof promise_path, "%s/whole", ck_options.folder);
    rank = ck_rank();
    ck_log_start_anew();
    const int error = ck_options.stacks_only ? 0 : begin();
    if (error == ENOENT || error == EACCES) {
        fprintf(stderr, "shakedown check: %s: %s. All nodes must share that folder.\n", log_path,
                strerror(error));
        _Exit(3);
    }
}

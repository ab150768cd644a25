#include "checker/process/log.h"

#include "checker/process/settings.h"

#include <errno.h>
#include <limits.h>
#include <stdarg.h>
#include <stdlib.h>
#include <unistd.h>

static FILE *own_file;
static bool is_opened;

// The command leaves a file that says so long as it is there that no line was lost. Removing it
// works on a full disk too.
static void admit_loss(void) {
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/whole", ck_options.folder);
    unlink(path);
}

FILE *ck_log_create(const char *suffix) {
    char host[HOST_NAME_MAX + 1] = "";
    char path[PATH_MAX];
    gethostname(host, sizeof host);
    snprintf(path, sizeof path, "%s/%s.%d.%s", ck_options.folder, host, getpid(), suffix);
    FILE *file = fopen(path, "ae");
    if (file == NULL && (errno == ENOENT || errno == EACCES)) {
        fprintf(stderr, "shakedown check: %s: %m. All nodes must share that folder.\n", path);
        _Exit(3);
    }
    if (file == NULL) {
        admit_loss();
    }
    return file;
}

void ck_log_flush(FILE *file) {
    if (fflush(file) != 0 || ferror(file)) {
        admit_loss();
    }
}

// After a failure nothing more is written, so that only the last line can be torn.
void ck_log(const char *format, ...) {
    if (!is_opened) {
        is_opened = true;
        own_file = ck_log_create("log");
        ck_log("rank\t%d", ck_rank());
    }
    if (own_file == NULL || ferror(own_file)) {
        return;
    }
    va_list arguments;
    va_start(arguments, format);
    vfprintf(own_file, format, arguments);
    va_end(arguments);
    fputc('\n', own_file);
    ck_log_flush(own_file);
}

void ck_log_start_anew(void) {
    is_opened = false;
}

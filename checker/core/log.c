#include "checker/core/log.h"

#include "checker/core/settings.h"

#include <limits.h>
#include <stdarg.h>
#include <stdlib.h>
#include <unistd.h>

FILE *ck_log_create(const char *suffix) {
    char host[HOST_NAME_MAX + 1] = "";
    char path[PATH_MAX];
    gethostname(host, sizeof host);
    snprintf(path, sizeof path, "%s/%s.%d.%s", ck_options.folder, host, getpid(), suffix);
    FILE *file = fopen(path, "ae");
    if (file == NULL) {
        fprintf(stderr, "shakedown check: %s: %m. All nodes must share that folder.\n", path);
        _Exit(3);
    }
    return file;
}

int ck_rank(void) {
    const char *const names[] = {"PMI_RANK", "PMIX_RANK", "OMPI_COMM_WORLD_RANK", "SLURM_PROCID"};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
        const char *value = getenv(names[i]);
        if (value != NULL) {
            return (int)strtol(value, NULL, 10);
        }
    }
    return 0;
}

void ck_log(const char *format, ...) {
    static FILE *file;
    if (file == NULL) {
        file = ck_log_create("log");
        fprintf(file, "rank\t%d\n", ck_rank());
    }
    va_list arguments;
    va_start(arguments, format);
    vfprintf(file, format, arguments);
    va_end(arguments);
    fputc('\n', file);
    fflush(file);
}

const char *ck_module_path(const char *name) {
    static char path[PATH_MAX];
    return realpath(name[0] == '\0' ? "/proc/self/exe" : name, path) != NULL ? path : name;
}

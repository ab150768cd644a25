// replay LOG: runs a recorded event log through every analysis, and prints each finding.
#include "checker/analyses/analyses.h"
#include "checker/engine/index.h"
#include "checker/events/event_log.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    uint64_t number;
    char operation[128];
} site;

static ck_index sites;

static site *site_of(int number) {
    return ck_index_get(&sites, number, sizeof(site));
}

static void print_finding(uint64_t key, const ck_finding *finding, const ck_allocation *buffer) {
    (void)key;
    (void)buffer;
    printf("%s%s\t%s\t%s\n", finding->certain ? "" : "possible ", finding->kind,
           site_of(finding->later.site)->operation, site_of(finding->earlier.site)->operation);
}

static void ignore_count(uint64_t key, uint64_t count, bool is_final) {
    (void)key;
    (void)count;
    (void)is_final;
}

static bool take_line(const char *line) {
    if (strncmp(line, "site ", 5) == 0) {
        char *name = NULL;
        site *named = site_of((int)strtol(line + 5, &name, 10));
        return sscanf(name, " %127[^\n]", named->operation) == 1;
    }
    ck_event event;
    const bool whole = ck_event_read(line, &event);
    if (whole) {
        ck_analyse(&event);
    }
    return whole;
}

int main(int argc, char **argv) {
    FILE *file = argc == 2 ? freopen(argv[1], "r", stdin) : NULL;
    char *line = NULL;
    size_t room = 0;
    if (file == NULL || getline(&line, &room, file) < 0 || strcmp(line, CK_EVENT_LOG_HEADER) != 0) {
        fputs("replay takes one file, which starts with: " CK_EVENT_LOG_HEADER, stderr);
        return 2;
    }
    ck_findings_go_to((ck_findings_reader){print_finding, ignore_count});
    for (int number = 2; getline(&line, &room, file) >= 0; number++) {
        if (!take_line(line)) {
            fprintf(stderr, "%s:%d: this is no event\n", argv[1], number);
            return 2;
        }
    }
    ck_analyses_finish();
    free(line);
    return 0;
}

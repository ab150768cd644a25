// replay LOG: runs a recorded event log through the engine, and prints each conflict that it finds.
#include "checker/order/event_log.h"

#include <string.h>

static const char *direction(const ck_access *access) {
    return access->writes ? "writes" : "reads";
}

int main(int argc, char **argv) {
    FILE *file = argc == 2 ? freopen(argv[1], "r", stdin) : NULL;
    char line[512];
    if (file == NULL || !fgets(line, sizeof line, file) || strcmp(line, CK_EVENT_LOG_HEADER) != 0) {
        fputs("replay takes one file, which starts with: " CK_EVENT_LOG_HEADER, stderr);
        return 2;
    }
    ck_order *order = ck_order_create();
    for (int number = 2; fgets(line, sizeof line, file); number++) {
        ck_event event;
        if (!ck_event_read(line, &event)) {
            fprintf(stderr, "%s:%d: this is no event\n", argv[1], number);
            return 2;
        }
        const ck_accesses found = ck_order_apply(order, &event);
        for (int i = 0; i < found.count; i++) {
            printf("line %d: %s %s what a stream %s\n", number,
                   event.stream == CK_HOST ? "the host" : "another stream",
                   direction(&event.access), direction(&found.items[i]));
        }
    }
    ck_order_destroy(order);
    return 0;
}

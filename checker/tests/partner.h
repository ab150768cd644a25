// A second process, which runs another scenario of this program.
#ifndef CK_TESTS_PARTNER_H
#define CK_TESTS_PARTNER_H

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

// It reads `message` from its standard input. Returns once it has ended.
template <typename T> void run_partner(const char *name, const T &message) {
    char command[128];
    snprintf(command, sizeof command, "/proc/%d/exe %s repaired", getpid(), name);
    fflush(stdout);
    FILE *partner = popen(command, "w");
    if (fwrite(&message, sizeof message, 1, partner) != 1 || pclose(partner) != 0) {
        exit(1);
    }
}

template <typename T> T message_from_partner() {
    T message;
    if (fread(&message, sizeof message, 1, stdin) != 1) {
        exit(1);
    }
    return message;
}

#endif

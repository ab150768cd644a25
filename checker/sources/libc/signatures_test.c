// Holds the table of signatures against the kernel's own list of calls.
#include "checker/sources/libc/signatures.h"

#include <stdio.h>
#include <string.h>
#include <sys/syscall.h>

enum {
    LAST_LISTED = 450 // in Linux 6.1. A later call gets the widest signature.
};

static const char *const names[] = {
#include "system_call_names.inc"
};

static int failures;

static void expect(const char *what, const char *found, const char *wanted) {
    if (found != wanted && (found == NULL || wanted == NULL || strcmp(found, wanted) != 0)) {
        printf("%s has '%s', and not '%s'\n", what, found ?: "nothing", wanted ?: "nothing");
        failures++;
    }
}

int main(void) {
    ck_signatures_number();
    int listed = 0;
    const int count = sizeof names / sizeof *names;
    for (int number = 0; number < count && number <= LAST_LISTED; number++) {
        if (names[number] != NULL) {
            expect(names[number], ck_signature_of(names[number]), ck_signature_of_number(number));
            listed++;
        }
    }
    expect("SYS_read", ck_signature_of_number(SYS_read), "-W");
    expect("a later call", ck_signature_of_number(100000), "aaaaaa");
    expect("__pread64_chk", ck_signature_of("__pread64_chk"), "-W");
    expect("__open64_2", ck_signature_of("__open64_2"), "r");
    expect("__fread_chk", ck_signature_of("__fread_chk"), "G");
    expect("__xstat64", ck_signature_of("__xstat64"), "-rw");
    expect("rea", ck_signature_of("rea"), NULL);
    expect("__read", ck_signature_of("__read"), NULL);
    printf("%d calls\n", listed);
    return failures > 0 || listed < 250;
}

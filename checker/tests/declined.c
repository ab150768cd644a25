// Correct programs, which the checker must not harm, but can't check in full.
#include "checker/tests/unharmed.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

static void compute(void) {
    double *x = present(1);
    add_on_device(x, 1);
#pragma omp target update from(x[0 : LONG])
    printf("%g\n", x[0]);
}

SCENARIO(forked_worker_offloads) {
    compute();
    fflush(stdout);
    if (fork() == 0) {
        compute();
    } else {
        wait(NULL);
    }
}

SCENARIO(ring_is_entered) {
    compute();
    syscall(SYS_io_uring_enter, -1, 0, 0, 0, NULL, 0);
    compute();
}

static long most_pieces(void) {
    char text[32] = "";
    const ssize_t length =
        read(open("/proc/sys/vm/max_map_count", O_RDONLY), text, sizeof text - 1);
    return length > 0 ? strtol(text, NULL, 10) : 0;
}

static int make_pieces(long count) {
    int failures = 0;
    for (long i = 0; i < count; i++) {
        const int rights = i % 2 == 0 ? PROT_NONE : PROT_READ;
        failures += mmap(NULL, 1, rights, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0) == MAP_FAILED;
    }
    return failures;
}

SCENARIO(address_space_has_few_pieces_left) {
    int failures = make_pieces(most_pieces() - 2000);
    for (int i = 0; i < 1000; i++) {
        present(1);
    }
    failures += make_pieces(500);
    printf("%d\n", failures);
    compute();
}

SCENARIO(array_is_one_of_very_many_small_ones) {
    double *x = NULL;
    for (int i = 0; i < 20000; i++) {
        x = filled(40, 1);
    }
    close_pages(x, 40 * sizeof *x, 0);
    puts("mapped");
}

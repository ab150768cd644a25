// Correct programs whose arrays are watched. They print what they find, and the checker must change
// none of it and find nothing.
#include "suites/hazards/variants/arrays.h"

#include <fcntl.h>
#include <mpi.h>
#include <pthread.h>
#include <setjmp.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/uio.h>
#include <sys/wait.h>
#include <unistd.h>

// Its pages are closed.
static double *newer_on_device(void) {
    double *x = present(1);
    add_on_device(x, 1);
    return x;
}

static void print_from_device(double *x) {
#pragma omp target update from(x[0 : LONG])
    printf("%g\n", sum_of(x, LONG));
}

SCENARIO(cuda_uploads_an_array_to_its_own_mapping) {
    double *x = present(1);
    memset(x, 0, LONG_BYTES);
    cudaMemcpyAsync(on_device(x), x, LONG_BYTES, TO_DEVICE, streams[0]);
    printf("%g\n", sum_of(x, LONG));
    cudaStreamSynchronize(streams[0]);
    add_on_device(x, 1);
    print_from_device(x);
}

SCENARIO(files_are_read_into_and_written_from) {
    FILE *file = tmpfile();
    double *x = newer_on_device();
    print_from_device(x);
    printf("%zu\n", fwrite(x, sizeof *x, LONG, file));
    printf("%d\n", fseek(file, 0, SEEK_SET));
    add_on_device(x, 1);
    printf("%zu\n", fread(x, sizeof *x, LONG, file));
#pragma omp target update to(x[0 : LONG])
    add_on_device(x, 1);
    printf("%zd\n", preadv(fileno(file), &(struct iovec){x, LONG_BYTES}, 1, 0));
    printf("%zd %g\n", pwrite(fileno(file), x, LONG_BYTES, 0), sum_of(x, LONG));
}

SCENARIO(path_shares_a_page_with_a_result) {
    struct job {
        char path[400];
        double result;
    } *job = calloc(1, sizeof *job);
    strcpy(job->path, "/dev/null");
#pragma omp target data map(to : job[0 : 1])
    {
#pragma omp target
        job->result = 2;
        printf("%d\n", close(open(job->path, O_RDONLY)));
    }
}

SCENARIO(messages_go_from_and_into_them) {
    double *inbox = newer_on_device();
    double *outbox = newer_on_device();
    print_from_device(outbox);
    MPI_Sendrecv(outbox, LONG, MPI_DOUBLE, 0, 0, inbox, LONG, MPI_DOUBLE, 0, 0, MPI_COMM_SELF,
                 MPI_STATUS_IGNORE);
    printf("%g\n", sum_of(inbox, LONG));
}

static void *use_the_stack(void *unused) {
    double x[LONG] = {0};
#pragma omp target data map(tofrom : x)
    add_on_device(x, 2);
    printf("%g\n", sum_of(x, LONG));
    return unused;
}

// The thread's stack is an allocation.
SCENARIO(arrays_are_on_stacks) {
    const size_t bytes = 1 << 22;
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstack(&attributes, aligned_alloc(4096, bytes), bytes);
    pthread_t thread;
    pthread_create(&thread, &attributes, use_the_stack, NULL);
    pthread_join(thread, NULL);
    use_the_stack(NULL);
}

SCENARIO(child_writes_and_reads) {
    double *x = present(1);
    double *y = newer_on_device();
    int status = 0;
    if (fork() == 0) {
        const int zeros = open("/dev/zero", O_RDONLY);
        x[0] = y[0] = 7;
        _exit(read(zeros, y + 1, LONG_BYTES - 8) == LONG_BYTES - 8 ? (int)(x[0] + y[0]) : 1);
    }
    wait(&status);
    printf("%d\n", status);
    print_from_device(y);
}

static sigjmp_buf recovery;
static double *volatile touched_by_handler;

static void recover(int number) {
    touched_by_handler[0] = number;
    siglongjmp(recovery, 1);
}

static void fault_at(volatile char *address) {
    if (sigsetjmp(recovery, 1) == 0) {
        *address = 1;
        puts("no fault");
    }
}

SCENARIO(program_handles_its_own_faults) {
    static char small_stack[1 << 14];
    struct sigaction action = {.sa_handler = recover, .sa_flags = SA_ONSTACK};
    touched_by_handler = newer_on_device();
    sigaltstack(&(stack_t){.ss_sp = small_stack, .ss_size = sizeof small_stack}, NULL);
    sigfillset(&action.sa_mask);
    sigaction(SIGSEGV, &action, NULL);
    fault_at(mmap(NULL, 1, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));

    double *guarded = aligned_alloc(4096, 4096 * sizeof *guarded);
    memset(guarded, 0, 4096 * sizeof *guarded);
#pragma omp target enter data map(to : guarded[0 : 4096])
    mprotect(guarded, 4096, PROT_READ);
#pragma omp target update to(guarded[0 : 4096])
    fault_at((char *)guarded);

    double *x = newer_on_device();
    print_from_device(x);
    x[0] = 3;
    printf("%g %d\n", touched_by_handler[0], signal(SIGSEGV, SIG_DFL) == recover);
}

static void *write_with_signals_blocked(void *array) {
    sigset_t all;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, NULL);
    return memset(array, 0, LONG_BYTES);
}

SCENARIO(thread_blocks_all_signals) {
    double *x = newer_on_device();
    pthread_t thread;
    pthread_create(&thread, NULL, write_with_signals_blocked, x);
    pthread_join(thread, NULL);
    printf("%g\n", sum_of(x, LONG));
}

SCENARIO(scratch_is_freed_and_its_memory_used_again) {
    for (int round = 0; round < 3; round++) {
        double *scratch = malloc(LONG_BYTES);
#pragma omp target map(alloc : scratch[0 : LONG])
        for (int i = 0; i < LONG; i++) {
            scratch[i] = i + 1;
        }
        free(round == 0 ? realloc(scratch, 2L * LONG_BYTES) : scratch);
        double *zeros = calloc(LONG, sizeof *zeros);
        printf("%g\n", sum_of(zeros, LONG));
        free(zeros);
    }
}

SCENARIO(both_copies_are_set_alike) {
    double *x = present(1);
#pragma omp target
    for (int i = 0; i < LONG; i++) {
        x[i] = 0;
    }
    memset(x, 0, LONG_BYTES);
    add_on_device(x, 0);
    printf("%g\n", sum_of(x, LONG));
}

SCENARIO(only_halos_are_updated) {
    double *x = present(1);
    for (int step = 0; step < 20; step++) {
        add_on_device(x, 1);
#pragma omp target update from(x[1 : 1])
#pragma omp target update from(x[LONG - 2 : 1])
        x[0] = x[LONG - 2] + step;
        x[LONG - 1] = x[1];
#pragma omp target update to(x[0 : 1])
#pragma omp target update to(x[LONG - 1 : 1])
    }
    print_from_device(x);
}

SCENARIO(structures_have_padding_and_attached_pointers) {
    struct field {
        double *values;
        struct cell {
            double value;
            char flag;
        } cells[300];
        int count;
    } *field = calloc(1, sizeof *field);
    struct cell *cells = malloc(sizeof field->cells);
#pragma omp target enter data map(to : field[0 : 1]) map(alloc : cells[0 : 300])
    field->values = filled(LONG, 1);
#pragma omp target enter data map(to : field->values[0 : LONG])
#pragma omp target
    for (int i = 0; i < 300; i++) {
        cells[i].value = field->values[i];
        cells[i].flag = 1;
    }
#pragma omp target
    for (int i = 0; i < 300; i++) {
        field->cells[i] = cells[i];
    }
    printf("%g %d\n", field->values[0], field->count);
}

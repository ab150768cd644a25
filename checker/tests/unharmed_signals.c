// Signal handlers, and threads that the C library starts, among protected pages.
#include "checker/tests/unharmed.h"

#include <fcntl.h>
#include <pthread.h>
#include <semaphore.h>
#include <setjmp.h>
#include <signal.h>
#include <string.h>
#include <sys/time.h>
#include <threads.h>
#include <time.h>
#include <unistd.h>

static double *array;
static int file;
static sem_t done;
static volatile sig_atomic_t calls;
static volatile sig_atomic_t failures;

static void every_millisecond(void (*handler)(int), int flags) {
    sigaction(SIGALRM, &(struct sigaction){.sa_handler = handler, .sa_flags = flags}, NULL);
    setitimer(ITIMER_REAL, &(struct itimerval){{0, 1000}, {0, 1000}}, NULL);
}

// The signals land in malloc, and in the checker.
static void keep_busy(int until) {
    double *other = present(0);
    while (calls < until) {
        add_on_device(other, 1);
#pragma omp target update from(other[0 : LONG])
        for (int i = 0; i < 100; i++) {
            void *volatile scratch = malloc(100 + 50 * i);
            free(scratch);
        }
    }
    setitimer(ITIMER_REAL, &(struct itimerval){0}, NULL);
    printf("%d failures\n", failures);
}

static void restore_and_save(int number) {
    failures += pread(file, array, LONG_BYTES, 0) != LONG_BYTES;
    array[LONG / 2] = number;
    memmove(array, array + LONG / 2, calls % 100 * sizeof *array);
    failures += pwrite(file, array, LONG_BYTES, 0) != LONG_BYTES;
    failures += sem_post(&done) != 0;
    calls++;
}

SCENARIO(handler_reads_and_writes_an_array_and_a_file) {
    array = present(1);
    file = fileno(tmpfile());
    failures += write(file, array, LONG_BYTES) != LONG_BYTES;
    sem_init(&done, 0, 0);
    every_millisecond(restore_and_save, SA_NODEFER | SA_RESTART);
    keep_busy(150);
}

static void set_all(int number) {
    for (int i = 0; i < LONG; i++) {
        array[i] = number;
    }
}

// Were its writes lost, the reads would seem to be of an old copy.
SCENARIO(handler_overwrites_an_old_copy) {
    sigset_t others;
    array = present(1);
    add_on_device(array, 1);
    sigfillset(&others);
    pthread_sigmask(SIG_BLOCK, &others, NULL);
    signal(SIGUSR1, set_all);
    raise(SIGUSR1);
    sigdelset(&others, SIGUSR1);
    sigsuspend(&others);
    printf("%g %d\n", sum_of(array, LONG), signal(SIGUSR1, SIG_DFL) == set_all);
}

static void count_once(int number) {
    (void)number;
    calls++;
    sigaction(SIGALRM, &(struct sigaction){.sa_handler = count_once, .sa_flags = SA_RESETHAND},
              NULL);
    setitimer(ITIMER_REAL, &(struct itimerval){.it_value = {0, calls < 150 ? 300 : 0}}, NULL);
}

SCENARIO(handler_is_reset_each_time) {
    count_once(0);
    keep_busy(150);
}

static sigjmp_buf timed_out;

static void give_up(int number) {
    siglongjmp(timed_out, number);
}

// A thread of CUDA's driver must not get the signal, as it would jump into this one's stack.
static void every_millisecond_on_this_thread(void (*handler)(int)) {
    struct sigevent event = {.sigev_notify = SIGEV_THREAD_ID, .sigev_signo = SIGALRM};
    event._sigev_un._tid = gettid();
    timer_t timer = NULL;
    sigaction(SIGALRM, &(struct sigaction){.sa_handler = handler}, NULL);
    timer_create(CLOCK_MONOTONIC, &event, &timer);
    timer_settime(timer, 0, &(struct itimerspec){{0, 1000000}, {0, 1000000}}, NULL);
}

SCENARIO(handler_jumps_out_of_a_system_call) {
    array = present(1);
    file = open("/dev/zero", O_RDONLY);
    sigset_t alarm;
    sigemptyset(&alarm);
    sigaddset(&alarm, SIGALRM);
    pthread_sigmask(SIG_BLOCK, &alarm, NULL);
    every_millisecond_on_this_thread(give_up);
    sigsetjmp(timed_out, 1);
    if (++calls < 100) {
        pthread_sigmask(SIG_UNBLOCK, &alarm, NULL);
        while (read(file, array, LONG_BYTES) == LONG_BYTES) {
        }
    }
#pragma omp target update to(array[0 : LONG])
    add_on_device(array, 1);
    printf("%d\n", calls);
}

static void end_at_once(int number) {
    _exit(write(STDOUT_FILENO, array, 6) == 6 ? 0 : number);
}

SCENARIO(handler_ends_the_process) {
    array = filled(LONG, 0);
    snprintf((char *)array, 8, "ended\n");
    close_pages(array, LONG_BYTES, 8);
    every_millisecond(end_at_once, 0);
    keep_busy(1);
}

static void set_all_on_a_thread(union sigval value) {
    set_all(value.sival_int);
    sem_post(&done);
}

SCENARIO(timers_thread_writes_an_array) {
    array = present(1);
    sem_init(&done, 0, 0);
    struct sigevent event = {.sigev_notify = SIGEV_THREAD, .sigev_value.sival_int = 3};
    event.sigev_notify_function = set_all_on_a_thread;
    timer_t timer = NULL;
    timer_create(CLOCK_MONOTONIC, &event, &timer);
    timer_settime(timer, 0, &(struct itimerspec){.it_value.tv_nsec = 1000}, NULL);
    sem_wait(&done);
    printf("%g\n", sum_of(array, LONG));
}

static int set_all_to_two(void *unused) {
    (void)unused;
    set_all(2);
    return 0;
}

SCENARIO(c11_thread_inherits_a_full_mask) {
    sigset_t all;
    thrd_t thread;
    array = present(1);
    sigfillset(&all);
    sigprocmask(SIG_BLOCK, &all, NULL);
    thrd_create(&thread, set_all_to_two, NULL);
    thrd_join(thread, NULL);
    printf("%g\n", sum_of(array, LONG));
}

static void count(int number) {
    calls += number;
}

SCENARIO(stack_for_signals_is_in_a_mapped_structure) {
    struct {
        char stack[1 << 16];
        double x[LONG];
    } *state = calloc(1, sizeof *state);
    sigaltstack(&(stack_t){.ss_sp = state->stack, .ss_size = sizeof state->stack}, NULL);
    sigaction(SIGUSR1, &(struct sigaction){.sa_handler = count, .sa_flags = SA_ONSTACK}, NULL);
    close_pages(state, sizeof *state, sizeof state->stack);
    raise(SIGUSR1);
    printf("%d\n", calls);
}

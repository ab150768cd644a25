// The kernel and the C library use members of a structure whose pages are protected.
#include "checker/tests/unharmed.h"

#include <aio.h>
#include <errno.h>
#include <link.h>
#include <linux/futex.h>
#include <malloc.h>
#include <omp.h>
#include <poll.h>
#include <pthread.h>
#include <sched.h>
#include <semaphore.h>
#include <signal.h>
#include <spawn.h>
#include <stdatomic.h>
#include <string.h>
#include <sys/epoll.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

typedef struct {
    pthread_mutex_t mutex;
    pthread_cond_t condition;
    pthread_barrier_t barrier;
    sem_t semaphore;
    omp_lock_t lock;
    atomic_int word;
    int files[2];
    int status;
    struct timespec time;
    struct rusage usage;
    struct epoll_event event;
    struct pollfd readable;
    struct aiocb request;
    cpu_set_t processors;
    char text[512];
    double x[LONG];
} state;

static state *shared;
static atomic_int arrivals;

// The device writes only `x`, which starts in the page that has the rest.
static state *close_state(void) {
    close_pages(shared, sizeof *shared, offsetof(state, x));
#pragma omp target exit data map(release : shared[0 : 1])
    return shared;
}

#define SHOW(call) (close_state(), printf("%s: %ld\n", #call, (long)(call)))

SCENARIO(system_calls_use_members) {
    state *own = shared = calloc(1, sizeof *shared);
    const int poller = epoll_create1(0);
    int files[2];
    socketpair(AF_UNIX, SOCK_DGRAM, 0, files);
    own->event.events = EPOLLIN;
    strcpy(own->text, "true");
    SHOW(nanosleep(&own->time, &own->time));
    SHOW(clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &own->time));
    SHOW(syscall(SYS_clock_gettime, CLOCK_MONOTONIC, &own->time));
    SHOW(sched_getaffinity(0, sizeof own->processors, &own->processors));
    SHOW(pipe(own->files));
    SHOW(epoll_ctl(poller, EPOLL_CTL_ADD, files[0], &own->event));
    SHOW(sendmsg(files[1], &(struct msghdr){.msg_iov = &(struct iovec){own->text, 5}, 1}, 0));
    SHOW(epoll_wait(poller, &own->event, 1, 0));
    SHOW(getsockopt(files[0], SOL_SOCKET, SO_TYPE, &own->status, &(socklen_t){sizeof(int)}));
    SHOW(posix_spawnp(&(pid_t){0}, own->text, NULL, NULL, (char *[]){own->text, NULL}, environ));
    SHOW(wait4(-1, &own->status, 0, &own->usage) > 0);
}

static void *wait_in_turn(void *turn) {
    arrivals++;
    if (turn == &shared->mutex) {
        pthread_mutex_lock(&shared->mutex);
        pthread_mutex_unlock(&shared->mutex);
    } else if (turn == &shared->condition) {
        static pthread_mutex_t own = PTHREAD_MUTEX_INITIALIZER;
        pthread_mutex_lock(&own);
        while (arrivals > 0) {
            pthread_cond_wait(&shared->condition, &own);
        }
    } else if (turn == &shared->barrier) {
        pthread_barrier_wait(&shared->barrier);
    } else if (turn == &shared->semaphore) {
        sem_wait(&shared->semaphore);
    } else if (turn == &shared->lock) {
        omp_set_lock(&shared->lock);
        omp_unset_lock(&shared->lock);
    } else if (turn == &shared->word) {
        return syscall(SYS_futex, &shared->word, FUTEX_WAIT_PRIVATE, 0, NULL) != 0 ? turn : NULL;
    } else {
        while (poll(&shared->readable, 1, -1) != 1) {
            if (errno != EINTR) {
                return turn;
            }
        }
    }
    return NULL;
}

static void end_wait(const void *turn) {
    arrivals = 0;
    if (turn == &shared->mutex) {
        pthread_mutex_unlock(&shared->mutex);
    } else if (turn == &shared->condition) {
        pthread_cond_broadcast(&shared->condition);
    } else if (turn == &shared->barrier) {
        pthread_barrier_wait(&shared->barrier);
    } else if (turn == &shared->semaphore) {
        sem_post(&shared->semaphore);
    } else if (turn == &shared->lock) {
        omp_unset_lock(&shared->lock);
    } else if (turn == &shared->word) {
        while (syscall(SYS_futex, &shared->word, FUTEX_WAKE_PRIVATE, 1) == 0) {
            sched_yield();
        }
    } else {
        printf("%zd\n", write(shared->files[1], "text", 4));
    }
}

static void ignore(int number) {
    (void)number;
}

// Each wait begins before its page is protected. After a signal, the kernel looks there again.
SCENARIO(threads_wait_for_members) {
    state *own = shared = calloc(1, sizeof *shared);
    signal(SIGUSR1, ignore);
    pthread_barrier_init(&own->barrier, NULL, 2);
    omp_init_lock(&own->lock);
    omp_set_lock(&own->lock);
    pthread_mutex_lock(&own->mutex);
    printf("%d\n", pipe(own->files));
    own->readable = (struct pollfd){own->files[0], POLLIN};
    void *const turns[] = {&own->mutex, &own->condition, &own->barrier, &own->semaphore,
                           &own->lock,  &own->word,      &own->readable};
    for (size_t i = 0; i < sizeof turns / sizeof *turns; i++) {
        pthread_t thread;
        void *failure = NULL;
        pthread_create(&thread, NULL, wait_in_turn, turns[i]);
        while (arrivals == 0) {
            sched_yield();
        }
        usleep(20000);
        close_state();
        pthread_kill(thread, SIGUSR1);
        usleep(20000);
        end_wait(turns[i]);
        pthread_join(thread, &failure);
        printf("%d\n", failure != NULL);
    }
}

SCENARIO(streams_buffer_is_a_member) {
    shared = calloc(1, sizeof *shared);
    FILE *file = tmpfile();
    if (file == NULL) {
        abort();
    }
    setvbuf(file, shared->text, _IOFBF, sizeof shared->text);
    fputs("a", file);
    fputs("text", file);
    SHOW(fflush(file));
    SHOW(fseek(file, 0, SEEK_SET));
    SHOW(fgetc(file));
    fclose(file);
}

SCENARIO(asynchronous_read_goes_into_a_mapped_array) {
    int files[2];
    shared = calloc(1, sizeof *shared);
    double *x = present(1);
    printf("%d\n", pipe(files));
    shared->request = (struct aiocb){files[0], .aio_buf = x, .aio_nbytes = sizeof *x};
    shared->request.aio_sigevent.sigev_notify = SIGEV_NONE;
    add_on_device(x, 1);
    SHOW(aio_read(&shared->request));
    SHOW(write(files[1], &(double){7}, sizeof *x));
    aio_suspend((const struct aiocb *[]){&shared->request}, 1, NULL);
    SHOW(aio_return(&shared->request));
    printf("%g\n", x[0]);
}

SCENARIO(all_usable_bytes_of_an_allocation_are_mapped) {
    char *bytes = malloc(5000);
    const size_t usable = malloc_usable_size(bytes);
    close_pages(memset(bytes, 0, usable), usable, 0);
    printf("%d\n", usable >= 5000);
}

static int allocate(struct dl_phdr_info *info, size_t size, void *unused) {
    (void)info;
    (void)unused;
    void *volatile memory = malloc(100 * size);
    free(memory);
    return 0;
}

static void *list_modules(void *unused) {
    while (arrivals == 0) {
        dl_iterate_phdr(allocate, NULL);
        usleep(10);
    }
    return unused;
}

SCENARIO(loaders_callback_allocates) {
    pthread_t thread;
    double *x = present(1);
    pthread_create(&thread, NULL, list_modules, NULL);
    for (int step = 0; step < 100; step++) {
        add_on_device(x, 1);
#pragma omp target update from(x[0 : LONG])
    }
    arrivals = 1;
    pthread_join(thread, NULL);
    printf("%g\n", x[0]);
}

#ifndef ON_GPU
// A GPU's driver would lose its own.
SCENARIO(descriptors_are_closed_and_given_again) {
    double *x = present(1);
    FILE *files[8];
    for (int file = 3; file < 64; file++) {
        close(file);
    }
    for (int i = 0; i < 8; i++) {
        files[i] = tmpfile();
    }
    add_on_device(x, 1);
    for (int i = 0; i < 8; i++) {
        printf("%d %ld\n", fileno(files[i]), (long)lseek(fileno(files[i]), 0, SEEK_END));
    }
}

// Nor would the driver's threads end.
SCENARIO(main_thread_exits_first) {
    add_on_device(present(1), 1);
    puts("flushed at the end");
    pthread_exit(NULL);
}
#endif

// One thread's region opens the page while another's is being stopped there.
SCENARIO(many_threads_regions_read_one_page) {
    double *x = calloc(LONG, sizeof *x);
    double sum = 0;
    x[0] = 1;
#pragma omp target data map(to : x[0 : LONG])
#pragma omp parallel for num_threads(16) reduction(+ : sum)
    for (int i = 0; i < 2000; i++) {
        double value = 0;
#pragma omp target map(from : value)
        value = x[0];
        sum += value;
    }
    printf("%g\n", sum);
    free(x);
}

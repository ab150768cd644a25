#include "interop/host/queue.h"

#include "offload/errors.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

typedef struct queue_job {
    struct queue_job *next;
    void (*function)(void *);
    void *argument;
    max_align_t copied_arguments[];
} queue_job;

struct sd_queue {
    pthread_t worker;
    pthread_mutex_t lock;
    pthread_cond_t changed;
    queue_job *first; // stays in the list while it runs
    queue_job *last;
    bool closing;
    bool blocking; // as CUDA_LAUNCH_BLOCKING makes a GPU's launches
};

static void *work(void *argument) {
    sd_queue *queue = argument;
    pthread_mutex_lock(&queue->lock);
    while (queue->first != NULL || !queue->closing) {
        queue_job *job = queue->first;
        if (job == NULL) {
            pthread_cond_wait(&queue->changed, &queue->lock);
            continue;
        }
        pthread_mutex_unlock(&queue->lock);
        job->function(job->argument);
        pthread_mutex_lock(&queue->lock);
        queue->first = job->next;
        free(job);
        if (queue->first == NULL) {
            pthread_cond_broadcast(&queue->changed);
        }
    }
    pthread_mutex_unlock(&queue->lock);
    return NULL;
}

sd_queue *sd_queue_create(void) {
    sd_queue *queue = sd_host_alloc(1, sizeof *queue);
    *queue = (sd_queue){.lock = PTHREAD_MUTEX_INITIALIZER, .changed = PTHREAD_COND_INITIALIZER};
    const char *blocking = getenv("CUDA_LAUNCH_BLOCKING");
    queue->blocking = blocking != NULL && strcmp(blocking, "1") == 0;
    const int status = pthread_create(&queue->worker, NULL, work, queue);
    if (status != 0) {
        SD_FAIL(SD_EXIT_FAILURE, "pthread_create failed: %s", strerror(status));
    }
    return queue;
}

void sd_queue_destroy(sd_queue *queue) {
    pthread_mutex_lock(&queue->lock);
    queue->closing = true;
    pthread_cond_broadcast(&queue->changed);
    pthread_mutex_unlock(&queue->lock);
    pthread_join(queue->worker, NULL);
    pthread_cond_destroy(&queue->changed);
    pthread_mutex_destroy(&queue->lock);
    free(queue);
}

const char *sd_queue_origin(const sd_queue *queue) {
    (void)queue;
    return "a worker thread";
}

static void append(sd_queue *queue, queue_job *job) {
    pthread_mutex_lock(&queue->lock);
    if (queue->first == NULL) {
        queue->first = job;
    } else {
        queue->last->next = job;
    }
    queue->last = job;
    pthread_cond_broadcast(&queue->changed);
    pthread_mutex_unlock(&queue->lock);
}

void sd_queue_call(sd_queue *queue, void (*function)(void *), void *argument) {
    queue_job *job = sd_host_alloc(1, sizeof *job);
    job->function = function;
    job->argument = argument;
    append(queue, job);
}

void sd_queue_submit(sd_queue *queue, void (*function)(void *), const void *arguments,
                     size_t bytes) {
    queue_job *job = sd_host_alloc(1, sizeof *job + bytes);
    job->function = function;
    job->argument = memcpy(job->copied_arguments, arguments, bytes);
    append(queue, job);
    if (queue->blocking) {
        sd_queue_wait(queue);
    }
}

void sd_queue_wait(sd_queue *queue) {
    pthread_mutex_lock(&queue->lock);
    while (queue->first != NULL) {
        pthread_cond_wait(&queue->changed, &queue->lock);
    }
    pthread_mutex_unlock(&queue->lock);
}

typedef struct {
    double *target;
    const double *source;
    size_t count;
} copy_call;

static void run_copy(void *arguments) {
    const copy_call *call = arguments;
    memcpy(call->target, call->source, call->count * sizeof(double));
}

void sd_queue_copy(sd_queue *queue, double *target, const double *source, size_t count) {
    const copy_call call = {target, source, count};
    sd_queue_submit(queue, run_copy, &call, sizeof call);
}

double *sd_pinned_alloc(size_t count) {
    return sd_host_alloc(count, sizeof(double));
}

void sd_pinned_free(double *memory) {
    free(memory);
}

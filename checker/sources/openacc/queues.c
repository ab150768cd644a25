#include "checker/sources/openacc/queues.h"

#include "checker/engine/index.h"
#include "checker/sources/cuda/streams.h"

typedef struct {
    uint64_t key;
    ck_timeline timeline;
    void *stream; // or NULL
} queue_record;

static ck_index queues;
static ck_timeline all_work[CK_MOST_DEVICES]; // marks

static queue_record *record_of(int device, int queue) {
    const uint64_t key = (uint64_t)device << 32 | (uint32_t)queue;
    queue_record *own = ck_index_get(&queues, key, sizeof *own);
    own->timeline = own->timeline ?: ck_new_numbers(1);
    all_work[device] = all_work[device] ?: ck_new_numbers(1);
    return own;
}

static ck_timeline begin_work(int device, int queue) {
    const ck_timeline timeline = record_of(device, queue)->timeline;
    ck_emit_join(ck_task_now().timeline, timeline);
    return timeline;
}

static void end_work(int device, int queue) {
    const queue_record *own = record_of(device, queue);
    ck_emit_join(own->timeline, all_work[device]);
    ck_streams_follow_queue(own->timeline, own->stream);
}

void ck_queues_run(ck_call *call, ck_acc_list *list, ck_acc_work *work) {
    const int device = list->maps.device;
    list->maps.construct = list;
    if (device < 0 || list->queue < CK_DEFAULT_QUEUE) {
        work(call, &list->maps);
        return;
    }
    ck_task task = ck_task_now();
    task.site = ck_site_of(&call->operation);
    task.timeline = begin_work(device, list->queue);
    task.number = ck_new_numbers(1);
    call->operation.is_in_queue = true;
    const ck_task host = ck_task_switch(task);
    work(call, &list->maps);
    ck_task_switch(host);
    end_work(device, list->queue);
}

static void follow(int device, int waiting, ck_timeline awaited) {
    if (waiting < CK_DEFAULT_QUEUE) {
        ck_emit_join(awaited, ck_task_now().timeline);
    } else {
        ck_emit_join(awaited, begin_work(device, waiting));
        end_work(device, waiting);
    }
}

void ck_queue_follow(int device, int waiting, int awaited) {
    if (device >= 0 && awaited >= CK_DEFAULT_QUEUE) {
        follow(device, waiting, record_of(device, awaited)->timeline);
    }
}

void ck_queue_follow_all(int device, int waiting) {
    if (device >= 0 && all_work[device] != 0) {
        follow(device, waiting, all_work[device]);
    }
}

void ck_queue_share(int device, int queue, void *stream) {
    if (device >= 0 && queue >= CK_DEFAULT_QUEUE && stream != NULL) {
        record_of(device, queue)->stream = stream;
        end_work(device, queue);
    }
}

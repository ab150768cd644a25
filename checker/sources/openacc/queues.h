// OpenACC's activity queues, as timelines. They have the order that the standard gives them, and
// not that of the CUDA streams behind them, which would hide a missing `wait`.
#ifndef CK_SOURCES_OPENACC_QUEUES_H
#define CK_SOURCES_OPENACC_QUEUES_H

#include "checker/sources/openacc/runtime.h"

typedef void ck_acc_work(ck_call *call, const ck_map_list *maps);

// Runs a construct or a routine as work of the list's queue, if it has one.
void ck_queues_run(ck_call *call, ck_acc_list *list, ck_acc_work *work);

// `waiting` is CK_NO_QUEUE for the host.
void ck_queue_follow(int device, int waiting, int awaited);
void ck_queue_follow_all(int device, int waiting);

// The program has this CUDA stream of the queue's, for work of its own.
void ck_queue_share(int device, int queue, void *stream);

#endif

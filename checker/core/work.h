// Checks a call whose use of memory is known exactly.
#ifndef CK_CORE_WORK_H
#define CK_CORE_WORK_H

#include "checker/core/call.h"
#include "checker/order/order.h"

enum {
    CK_MOST_OPERANDS = 12
};

typedef struct {
    ck_span span;
    bool reads;
    bool writes;
    bool partial;
    bool scratch;
    bool destroys; // what it writes is of no use
    bool anywhere; // it may be in host memory
    int real_bytes;
} ck_operand;

// Work for a stream.
typedef struct {
    int stream;
    int device;    // CUDA's number for that of the handle or plan, or -1
    bool computes; // unlike a copy, it needs its input to have been written
    bool blocks;   // it has finished when the call returns
    ck_operand operands[CK_MOST_OPERANDS];
    int count;
} ck_work;

void ck_work_add(ck_work *work, ck_operand operand);

// Makes the call. Returns whether the work was queued.
bool ck_work_submit(ck_call *call, const ck_work *work);

// From now on, a pointer to another GPU is no fault.
void ck_work_allow_peers(void);

// An access that the host, or a deferred construct, makes at once. `does` is its verb.
void ck_host_access(ck_call *call, ck_span span, bool writes, const char *does);

#endif

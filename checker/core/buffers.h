// The device memory that the program has, and which host memory OpenMP has mapped to it.
#ifndef CK_CORE_BUFFERS_H
#define CK_CORE_BUFFERS_H

#include "checker/order/memory.h"
#include "checker/order/span.h"

enum {
    CK_MOST_DEVICES = 64
};

typedef struct {
    int64_t start;
    int64_t end;
} ck_range;

typedef struct {
    ck_range range;
    int device; // OpenMP's number, or -1 where CUDA allocated it
    int site;
    char name[80]; // as the compiler spells the mapped item, in a build with -g

    ck_range written;     // holds all that may have been written
    uint64_t unseen_work; // ck_unseen_work() when it was allocated
    bool holds_pointers;  // and so differs from run to run

    // The input of a C2R transform, until something writes to the buffer.
    ck_span destroyed;
    int destroyed_by;

    // A devInfo that tells of a failure, until something may have read it.
    int64_t failed_info;
    int failed_by;
} ck_buffer;

typedef struct {
    ck_range host;
    int64_t device_start;
    bool owns_buffer;          // not so after omp_target_associate_ptr
    CK_LIST(int64_t) attached; // device addresses that pointers in it were set to
} ck_mapping;

// Both replace any entry that overlaps the new one.
ck_buffer *ck_buffer_add(int64_t start, int64_t bytes, int device, int site);
ck_mapping *ck_mapping_add(int device, int64_t host, int64_t bytes, int64_t device_start);

// NULL where the address lies in none.
ck_buffer *ck_buffer_at(int64_t address);
ck_mapping *ck_mapping_at(int device, int64_t host);
ck_mapping *ck_mapping_on_any_device(int64_t host);

// One that has any of these bytes.
ck_mapping *ck_mapping_within(int device, int64_t host, int64_t bytes);

void ck_buffer_remove(ck_buffer *buffer);
void ck_mapping_remove(int device, ck_mapping *mapping);

ck_span ck_span_of_range(ck_range range);

// Counts kernels that were launched without OpenMP, which may have written to any buffer.
void ck_note_unseen_work(void);
uint64_t ck_unseen_work(void);

#endif

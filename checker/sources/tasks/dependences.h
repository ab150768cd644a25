// The order that `depend` clauses make among the children of one task.
#ifndef CK_SOURCES_TASKS_DEPENDENCES_H
#define CK_SOURCES_TASKS_DEPENDENCES_H

#include "checker/engine/memory.h"
#include "checker/sources/operation.h"

typedef enum {
    CK_DEPEND_OUT, // also inout, and mutexinoutset, which orders its tasks as they happen to run
    CK_DEPEND_IN,
    CK_DEPEND_SET,
    CK_DEPEND_ALL, // omp_all_memory
} ck_depend_kind;

typedef struct {
    int64_t address;
    ck_depend_kind kind;
} ck_dependence;

// Starts as {0}.
typedef CK_LIST(ck_dependence) ck_dependences;

typedef struct ck_siblings ck_siblings;

// The parent holds these until it drops them, and each child until it is removed.
ck_siblings *ck_siblings_create(void);
void ck_siblings_drop(ck_siblings *siblings);
void ck_siblings_add(ck_siblings *siblings, const ck_dependences *list);
void ck_siblings_remove(ck_siblings *siblings, const ck_dependences *list, bool is_construct);

void ck_siblings_acquire(ck_siblings *siblings, const ck_dependences *list, ck_timeline timeline);
void ck_siblings_release(ck_siblings *siblings, const ck_dependences *list, ck_timeline timeline);

// A number from the time when the last child that is no construct was removed.
uint64_t ck_siblings_last_end(const ck_siblings *siblings);

// These two take NULL too. The second tells whether a new child would have to wait.
bool ck_siblings_are_finished(const ck_siblings *siblings);
bool ck_siblings_block(const ck_siblings *siblings, const ck_dependences *list);

#endif

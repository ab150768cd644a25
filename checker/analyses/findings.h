// What the analyses have found. `shakedown check` puts it into words.
#ifndef CK_ANALYSES_FINDINGS_H
#define CK_ANALYSES_FINDINGS_H

#include "checker/events/event.h"

// One of the operations in a finding. Its strings may be NULL.
typedef struct {
    int site;
    const char *verb; // what it does to the memory
    const char *operand;
    uint64_t operation;
    bool is_thread; // of a kernel, which the rest names
    int block;
    int thread;
} ck_party;

// What makes a certain finding only possible, if the machine code shows it.
enum {
    CK_UNLESS_IT_WAITED = 1 << 0,     // the later one, by a flag, an atomic, a pipe or the like
    CK_UNLESS_MEMORY_IS_OWN = 1 << 1, // to the one thread that ran both
    CK_UNLESS_VALUE_IS_UNUSED = 1 << 2,
};

typedef struct {
    const char *kind; // a string literal, which cli/shakedown/check/wording.py knows
    bool certain;
    ck_party later;
    ck_party earlier; // its site is 0 where there is none
    ck_range bytes;   // it starts in the buffer concerned, and is empty where only that is known
    int64_t number;   // a status or a size, by kind
    int unless;
    int64_t stray; // the farthest byte outside the buffer, or 0
} ck_finding;

typedef struct {
    // `buffer` may be NULL.
    void (*describe)(uint64_t key, const ck_finding *finding, const ck_allocation *buffer);
    void (*count)(uint64_t key, uint64_t count, bool is_final);
} ck_findings_reader;

void ck_findings_go_to(ck_findings_reader chosen);

// A repeat is only counted, once for each pair of operations.
void ck_report(ck_finding finding);

// The same in two steps. The first gives NULL where there is none, and turns bytes of the host's
// copy into those of the mapping.
const ck_allocation *ck_buffer_of_finding(ck_finding *finding);
void ck_report_in(ck_finding finding, const ck_allocation *buffer);

// Whether the line is in a certain finding of a `nowait` construct that nothing waited for.
bool ck_has_raced_with_construct(int site);

// Tells the reader the final counts.
void ck_findings_finish(void);

const char *ck_verb_of(ck_mode mode);
ck_party ck_party_of(const ck_access *access);

#endif

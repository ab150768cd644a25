// The way from the sources to the analyses.
//
// A kernel's footprint arrives long after its launch. Its place is kept meanwhile, and later events
// queue up behind it, so the analyses see everything in the program's order.
#ifndef CK_PROCESS_QUEUE_H
#define CK_PROCESS_QUEUE_H

#include "checker/analyses/findings.h"

typedef struct ck_place ck_place;

void ck_emit(const ck_event *event);

ck_place *ck_place_keep(void);
void ck_place_add(ck_place *place, const ck_event *event);
void ck_place_close(ck_place *place);

// The number of events that are held up.
int64_t ck_queue_length(void);

// Whether the analyses have yet to hear of something.
bool ck_queue_is_held_up(void);

// Starts a record of findings in the log.
void ck_queue_start(void);

// Gives a kernel's site the instruction that touched `bytes`, which are in `buffer` or next to it.
typedef int (*ck_line_finder)(ck_party party, ck_range bytes, ck_range buffer);
void ck_queue_find_lines_with(ck_line_finder finder);

#endif

// What has happened to each buffer, and the misuse that this shows: reading memory that nothing
// wrote, reading the input that C2R destroyed, and never reading a failing devInfo.
#ifndef CK_ANALYSES_HISTORY_H
#define CK_ANALYSES_HISTORY_H

#include "checker/analyses/buffers.h"

void ck_history_begin(ck_buffer *buffer);

// Unless `settled`, a construct may be about to write the memory, which is another fault.
void ck_history_see_access(const ck_access *access, bool settled);

void ck_history_see_possible_write(const ck_access *access);

// A number that changes whenever something may have written the buffer with no event of its own.
uint64_t ck_history_unseen_writes(const ck_buffer *buffer);

void ck_history_see_fact(const ck_fact *fact);
void ck_history_escape(ck_escape escape);

#endif

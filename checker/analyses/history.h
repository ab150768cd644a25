// What has happened to each buffer, and the misuse that this shows: reading memory that nothing
// wrote, reading the input that C2R destroyed, and never reading a failing devInfo.
#ifndef CK_ANALYSES_HISTORY_H
#define CK_ANALYSES_HISTORY_H

#include "checker/analyses/buffers.h"

void ck_history_begin(ck_buffer *buffer);

// Unless `settled`, a construct may be about to write the memory, which is another fault.
void ck_history_see_access(const ck_access *access, bool settled);

void ck_history_see_fact(const ck_fact *fact);
void ck_history_escape(ck_escape escape);

#endif

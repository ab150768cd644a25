// Misuse of what a library has left in a buffer: reading the input that C2R destroyed, and never
// reading a failing devInfo.
#ifndef CK_ANALYSES_HISTORY_H
#define CK_ANALYSES_HISTORY_H

#include "checker/analyses/buffers.h"

void ck_history_see_access(const ck_access *access);
void ck_history_see_possible_write(const ck_access *access);
void ck_history_see_fact(const ck_fact *fact);

// Whether a kernel's use of the buffer could be such a fault, or could clear one.
bool ck_history_is_at_risk(const ck_buffer *buffer);

#endif

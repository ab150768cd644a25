// For --trace: each operation's time, and what its arrays held before and after it. Equal contents
// are logged once, under their checksum. Both let go of the lock.
#ifndef CK_SOURCES_CONTENTS_TRACE_H
#define CK_SOURCES_CONTENTS_TRACE_H

#include "checker/sources/contents/operands.h"

void ck_trace_before(ck_operands *operands);
void ck_trace_after(ck_operands *operands);

#endif

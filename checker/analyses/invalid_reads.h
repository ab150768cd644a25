// Reads of bytes that aren't valid: which are findings, of what kind, and how sure they are.
#ifndef CK_ANALYSES_INVALID_READS_H
#define CK_ANALYSES_INVALID_READS_H

#include "checker/analyses/buffers.h"

// Without a buffer, it is a read of the host's copy.
void ck_invalid_reads_judge(const ck_access *read, const ck_buffer *buffer);

#endif

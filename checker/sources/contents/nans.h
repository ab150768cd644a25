// For --first-nan: screens each operation's arrays, and has the probe look where that is worth it.
// sightings.h has the method. All of these let go of the lock.
#ifndef CK_SOURCES_CONTENTS_NANS_H
#define CK_SOURCES_CONTENTS_NANS_H

#include "checker/sources/contents/operands.h"

void ck_nans_before(ck_operands *operands);
void ck_nans_after(const ck_operands *operands);

// Between the two, for a kernel: the probe's argument, or 0 if the screen is enough.
// The kernels of a graph share `is_watching`.
uint64_t ck_nans_look(const ck_operands *operands, bool *is_watching);

// Logs what the GPUs have told of.
void ck_nans_poll(void);

#endif

// A module can be patched or unpatched only while its GPU is idle, and no other thread is in the
// driver. The Sanitizer API would wait for the GPU without a bound, and another thread's launch
// could run the new code with too few registers.
#ifndef CK_SOURCES_FOOTPRINT_PAUSES_H
#define CK_SOURCES_FOOTPRINT_PAUSES_H

#include <stdbool.h>

// Bracket each of the program's calls of the driver. The first waits for a pause to end.
void ck_driver_call_begin(void);
void ck_driver_call_end(void);

// Within such a call. The first gives false if another thread's has not ended in time. The second
// must follow in any case.
bool ck_driver_pause(void);
void ck_driver_resume(void);

// Between those two, and not while a stream is being captured.
bool ck_context_becomes_idle(void *context);

#endif

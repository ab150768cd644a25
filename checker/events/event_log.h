// Events as lines of text, for the tests. The format may change.
#ifndef CK_EVENTS_EVENT_LOG_H
#define CK_EVENTS_EVENT_LOG_H

#include "checker/events/event.h"

#include <stdio.h>

#define CK_EVENT_LOG_HEADER "shakedown events, format 4\n"

void ck_event_write(FILE *file, const ck_event *event);

// Returns false if `line` is not a whole event. An access's pieces last until the next call.
bool ck_event_read(const char *line, ck_event *event);

#endif

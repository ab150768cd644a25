// The engine's events as text, one to a line, for replaying a real run in a test.
#ifndef CK_ORDER_EVENT_LOG_H
#define CK_ORDER_EVENT_LOG_H

#include "checker/order/order.h"

#include <stdio.h>

#define CK_EVENT_LOG_HEADER "shakedown events, format 1\n"

void ck_event_write(FILE *file, const ck_event *event);

// Returns false if `line` is not an event.
bool ck_event_read(const char *line, ck_event *event);

#endif

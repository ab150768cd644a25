// Version 13.1 of the Sanitizer API put a green context into the middle of three kinds of report.
// The library that is loaded need not be of the version whose headers built the checker.
#ifndef CK_SOURCES_DRIVER_LAYOUTS_H
#define CK_SOURCES_DRIVER_LAYOUTS_H

#include "checker/sources/cuda/sanitizer.h"

typedef union {
    Sanitizer_ResourceContextData context;
    Sanitizer_ResourceStreamData stream;
    Sanitizer_EventData event;
} ck_report_copy;

void ck_layouts_learn(Sanitizer_SubscriberHandle subscriber);

// The report as the headers lay it out, which may then be in `copy`.
const void *ck_report_for_headers(Sanitizer_CallbackDomain domain, Sanitizer_CallbackId id,
                                  const void *data, ck_report_copy *copy);

#endif

// Follows the events in the shadow.
#ifndef CK_ANALYSES_VALIDITY_H
#define CK_ANALYSES_VALIDITY_H

#include "checker/analyses/mappings.h"
#include "checker/analyses/shadow.h"
#include "checker/events/event.h"

// For any access that may be to a device's memory.
void ck_validity_see_access(const ck_access *access);

// For the events from CK_UPLOAD on, which are about values alone.
void ck_validity_see(const ck_event *event);

void ck_validity_write(const ck_access *access, ck_writing how);

void ck_validity_see_mirror(const ck_mapped_array *array);

// `listener` hears of host memory in which bytes may have become invalid.
void ck_validity_tell(void (*listener)(ck_range host));

#endif

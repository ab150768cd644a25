// Finds the copies that the device has no use for: those whose target had their values already,
// and uploads that nothing reads. It does nothing until it is told of a copy.
#ifndef CK_ANALYSES_WASTE_H
#define CK_ANALYSES_WASTE_H

#include "checker/events/event.h"

typedef enum {
    CK_NEEDLESS_UPLOAD, // it brings nothing new, as does the next
    CK_NEEDLESS_DOWNLOAD,
    CK_UNREAD_UPLOAD,
    CK_UNREAD_DOWNLOAD, // this and the next are for a source to see
    CK_REPEATED_MAP,
} ck_waste_kind;

typedef void (*ck_waste_reader)(ck_waste_kind kind, int site, const char *name, int64_t bytes);
void ck_waste_goes_to(ck_waste_reader reader);

// The fact comes before the copy's own access.
void ck_waste_see_copy(const ck_fact *copy);
void ck_waste_see_access(const ck_access *access);

// Something may have read and written there.
void ck_waste_see_use(ck_range range);

void ck_waste_see_allocation(const ck_allocation *allocation);
void ck_waste_see_free(const ck_allocation *allocation);
void ck_waste_finish(void);

#endif

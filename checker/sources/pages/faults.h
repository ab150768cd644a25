// The handler for the faults of watched pages. It knows x86-64 alone.
#ifndef CK_SOURCES_PAGES_FAULTS_H
#define CK_SOURCES_PAGES_FAULTS_H

#include <stdbool.h>

// Returns whether pages can be watched in this process. None is protected yet.
bool ck_faults_prepare(void);

#endif

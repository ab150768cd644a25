// Finds the View of each of Kokkos's mirrors, by its label and size. These take the lock.
#ifndef CK_SOURCES_FRAMEWORKS_VIEWS_H
#define CK_SOURCES_FRAMEWORKS_VIEWS_H

#include <stdint.h>

// `start` is that of the allocation, and `bytes` leaves out Kokkos's header there.
void ck_views_add(const char *label, int64_t start, int64_t bytes);
void ck_views_remove(const char *label, int64_t start, int64_t bytes);

// Kokkos's own zeros in a new mirror are no change that the View should get.
void ck_views_begin_initialising(const char *kernel);
void ck_views_end_initialising(void);

#endif

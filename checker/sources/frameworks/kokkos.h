// Kokkos's tools interface, which gives the labels of kernels, regions and Views.
#ifndef CK_SOURCES_FRAMEWORKS_KOKKOS_H
#define CK_SOURCES_FRAMEWORKS_KOKKOS_H

// Has Kokkos load the library at `path`, unless the user has named a tool.
void ck_kokkos_start(const char *path);

#endif

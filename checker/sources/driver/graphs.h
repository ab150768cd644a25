// CUDA graphs: how they are built, instantiated and launched.
#ifndef CK_SOURCES_DRIVER_GRAPHS_H
#define CK_SOURCES_DRIVER_GRAPHS_H

#include "checker/sources/driver/api.h"

extern const ck_api_row ck_graph_rows[];

// For a report on a graph, and for any other that comes during a graph's launch.
void ck_graph_see(ck_api_call *call, Sanitizer_CallbackDomain domain, Sanitizer_CallbackId id,
                  const void *data);

// For a report that the checker's own call causes. It comes without the lock.
void ck_graph_see_own_upload(Sanitizer_CallbackId id, const void *data);

// At the exit of any call.
void ck_graphs_finish(ck_api_call *call);

#endif

// Decides whose touch a page has stopped, and passes it to the watchers.
#ifndef CK_SOURCES_HOST_STOPS_H
#define CK_SOURCES_HOST_STOPS_H

#include "checker/process/sites.h"
#include "checker/sources/host/host.h"
#include "checker/sources/pages/touch.h"

// All that is needed of the stopped thread, since another judges it.
typedef struct {
    ck_touch touch;
    void *code;       // the instruction
    bool is_in_call;  // of CUDA, a runtime or a library
    bool is_transfer; // as for ck_exempt_for_call
    int site_of_call;
    ck_exemption *exemption; // which that call is to adopt
    ck_stack stack;          // as backtrace() leaves it
} ck_stop;

// Async-signal-safe. A region's touch of its storage needs none.
bool ck_stop_needs_frames(const ck_stop *stop);

void ck_stop_see(ck_stop *stop);

// Where this thread calls `routine`, if that is in the program's own code on the host. Or else 0.
int ck_site_of_host_code(const char *routine);

// LLVM's host device loads its kernels as a library.
bool ck_is_device_code(const ck_module *module);

// For a fault that no watcher has caused.
void ck_stop_see_crash(void *code);

#endif

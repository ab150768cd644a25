// Diverts the program's calls, by rewriting its tables of imported functions.
//
// A preloaded definition would catch only the names that it was built with. This catches every
// routine of any version, and leaves the libraries' calls of one another alone.
#ifndef CK_INTERPOSE_IMPORTS_H
#define CK_INTERPOSE_IMPORTS_H

#include "checker/interpose/modules.h"

// A replacement of NULL leaves the import alone. The other three are called between `begin`, if
// that returns true, and `end`. The loader's lock is held, so `begin` must not wait for another.
typedef struct {
    bool (*begin)(void);
    bool (*may_want)(const ck_module *importer, const char *name);
    bool (*may_want_own)(const char *name); // which the importer defines, but another overrides
    void *(*replacement)(const ck_module *importer, const char *name, void *real);
    void (*end)(void);
} ck_diversion;

// Offers the imports of all modules that are new since the last time, except the system's.
// `changes` is what ck_imports_wait_for_loader gave. Returns false, and does nothing, if that is
// out of date or `begin` refuses.
bool ck_imports_divert(ck_diversion diversion, uint64_t changes);

// Diverts one import of any module that has been loaded in full.
void ck_import_replace(const ck_module *importer, const char *name, void *replacement);

// Waits for a module that another thread is still loading. That thread may be running a
// constructor, so the caller must hold no lock that one could need.
uint64_t ck_imports_wait_for_loader(void);

#endif

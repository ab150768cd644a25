// Which of the libraries' routines return a status of their own.
#ifndef CK_SOURCES_LIBRARIES_RETURNS_H
#define CK_SOURCES_LIBRARIES_RETURNS_H

#include <stdbool.h>

// `has_successor` says that the library also has this name with _v2 after it. In cuBLAS, that marks
// the legacy interface, whose routines return their results or nothing.
bool ck_routine_gives_status(const char *name, bool has_successor);

#endif

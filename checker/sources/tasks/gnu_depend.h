// GCC's lists of dependences.
#ifndef CK_SOURCES_TASKS_GNU_DEPEND_H
#define CK_SOURCES_TASKS_GNU_DEPEND_H

#include "checker/sources/tasks/dependences.h"

// `depend` is an argument of libgomp's, or NULL.
ck_dependences ck_gnu_read_dependences(const int64_t *depend);

#endif

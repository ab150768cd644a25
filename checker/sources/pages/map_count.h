// Linux limits the pieces of a process's address space, and each protected run of pages is one.
#ifndef CK_SOURCES_PAGES_MAP_COUNT_H
#define CK_SOURCES_PAGES_MAP_COUNT_H

#include <stdbool.h>
#include <stdint.h>

// Whether enough are left for the program, after so many calls in all that may each have made two.
bool ck_map_count_has_room(uint64_t calls);

#endif

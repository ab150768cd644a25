// A construct tells of its mappings only once the runtime has made or ended them. Meanwhile another
// thread could map the same item, or be given the freed storage. So those that map, unmap or
// allocate take turns. That orders nothing for the analyses.
#ifndef CK_SOURCES_OPENMP_TURNS_H
#define CK_SOURCES_OPENMP_TURNS_H

#include <stdbool.h>

// It may let go of the lock.
void ck_turn_begin(void);
void ck_turn_end(void);

bool ck_turn_is_taken(void);

#endif

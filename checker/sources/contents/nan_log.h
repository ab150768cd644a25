// Logs each sighting of a NaN with its operation and its buffer, which the GPU knows only by number
// and by address.
#ifndef CK_SOURCES_CONTENTS_NAN_LOG_H
#define CK_SOURCES_CONTENTS_NAN_LOG_H

#include "checker/sources/blocks.h"
#include "checker/sources/contents/operands.h"
#include "checker/sources/contents/sightings.h"

// Remembers an operation that is about to begin, and returns its number.
uint64_t ck_nan_log_operation(const ck_operands *operands);

void ck_nan_log_input(int site, const ck_block *block);
void ck_nan_log_sighting(ck_sighting sighting);

// Where a screen has lately found a NaN after that site's kernel, or else 0.
int64_t ck_nan_log_take_watch(int site);

// Gives a launch's site the instruction at `pc`. That fails if `is_exact`, and the instruction is
// not in the site's own kernel, and the result is then 0.
typedef int (*ck_code_finder)(int site, int64_t pc, bool is_exact);
void ck_nan_log_find_code_with(ck_code_finder finder);

#endif

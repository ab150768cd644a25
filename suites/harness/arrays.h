// The arrays of a round. case.h has what makes them.
#ifndef CASE_ARRAYS_H
#define CASE_ARRAYS_H

void case_arrays_begin_round(int round);
void case_arrays_end_round(void);

#endif

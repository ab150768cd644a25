// OpenACC's runtime routines, from C and from gfortran.
#ifndef CK_SOURCES_OPENACC_ROUTINES_H
#define CK_SOURCES_OPENACC_ROUTINES_H

#include "checker/sources/call.h"

extern const ck_hook ck_acc_routine_hooks[];

#endif

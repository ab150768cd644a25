// cuBLAS's and cuSOLVER's handles, and their routines that have rows.
#ifndef CK_SOURCES_LIBRARIES_DENSE_H
#define CK_SOURCES_LIBRARIES_DENSE_H

#include "checker/sources/call.h"

bool ck_dense_claim(ck_routine *routine);

#endif

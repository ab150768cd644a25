// The engine's conflicts that are no faults of the program.
#ifndef CK_ANALYSES_BENIGN_H
#define CK_ANALYSES_BENIGN_H

#include "checker/engine/order.h"

bool ck_is_benign(const ck_access *later, ck_conflict conflict);

#endif

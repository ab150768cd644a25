// Which of the engine's conflicts are findings, of what kind, and how sure they are.
#ifndef CK_ANALYSES_RACES_H
#define CK_ANALYSES_RACES_H

#include "checker/engine/order.h"

void ck_races_judge(const ck_access *access, ck_conflicts conflicts);

#endif

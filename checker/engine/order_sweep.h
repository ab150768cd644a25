// How the happens-before engine forgets what can no longer matter.
#ifndef CK_ENGINE_ORDER_SWEEP_H
#define CK_ENGINE_ORDER_SWEEP_H

#include "checker/engine/order_store.h"

// It is due when the store has doubled in size, or when joining clocks has cost as much as a sweep.
void ck_sweep_if_due(ck_store *store);

#endif

// Tells the host of a fault at once, since the kernel may crash or hang next.
#ifndef CK_CELLS_FAULTS_H
#define CK_CELLS_FAULTS_H

#include "checker/cells/instructions.h"
#include "checker/cells/threads.h"

// Whether no thread has come with this name for a fault yet.
CK_OUTLINE bool ck_is_news(ck_word launch, ck_kernel_fault_kind what, unsigned name) {
    ck_kernel_state *kernel = ck_own_kernel(launch);
    const ck_word key = (ck_word)(what + 1) << 32 | name;
    for (unsigned tries = 0; kernel != 0 && tries < CK_CHUNKS_TRIED; tries++) {
        ck_word *told = &kernel->told[(ck_mix(key) + tries * tries) % CK_FAULTS_TOLD];
        const ck_word owner = *told != 0 ? *told : ck_swap_if(told, 0, key);
        if (owner == 0 || owner == key) {
            return owner == 0;
        }
    }
    ck_admit_gap(launch);
    return false;
}

CK_INLINE ck_kernel_party ck_own_party(ck_word pc, unsigned mode) {
    const ck_kernel_party party = {pc, (unsigned)ck_own_block(), (unsigned short)ck_own_thread(),
                                   (unsigned short)mode};
    return party;
}

#endif

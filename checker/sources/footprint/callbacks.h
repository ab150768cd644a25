// What any probe needs: how the Sanitizer API calls it, and who is calling.
#ifndef CK_SOURCES_FOOTPRINT_CALLBACKS_H
#define CK_SOURCES_FOOTPRINT_CALLBACKS_H

#include "checker/cells/layout.h"

// A callback saves the registers that it uses, whether its launch is observed or not. So each only
// tests its argument, and calls.
#define CALLBACK extern "C" __attribute__((device, noinline, used)) int

// Sanitizer_DeviceMemoryFlags. Versions before 13.5 give no scope.
enum {
    READS = 1,
    WRITES = 2,
    PREFETCHES = 8,
    OF_BLOCK = 0x10 | 0x20,
    OF_GPU = 0x40 | 0x80, // or of the system
    ONLY_WRITES = 0x100,  // an atomic exchange whose result is dropped
};

#define CK_REGISTER(name) (unsigned)__nvvm_read_ptx_sreg_##name()

CK_INLINE unsigned ck_own_thread(void) {
    const unsigned row = CK_REGISTER(tid_z) * CK_REGISTER(ntid_y) + CK_REGISTER(tid_y);
    return row * CK_REGISTER(ntid_x) + CK_REGISTER(tid_x);
}

CK_INLINE ck_word ck_own_block(void) {
    const ck_word row = CK_REGISTER(ctaid_z) * CK_REGISTER(nctaid_y) + CK_REGISTER(ctaid_y);
    return row * CK_REGISTER(nctaid_x) + CK_REGISTER(ctaid_x);
}

#endif

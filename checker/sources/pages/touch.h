// A load or a store that a page's protection has stopped.
//
// Each watcher that hears of one either lowers its protection, or leaves it up. The instruction is
// then let through alone, and the next one is stopped again.
#ifndef CK_SOURCES_PAGES_TOUCH_H
#define CK_SOURCES_PAGES_TOUCH_H

#include "checker/engine/bytes.h"

typedef struct {
    ck_range bytes; // it uses at least these
    bool reads;
    bool writes;
    bool is_atomic;
    bool is_vector;
    bool may_only_copy; // as a part of a structure, with no use for the value
    bool is_in_libc;    // which reads a little more of a string than it needs
    int whole_width;    // of the instruction, which may have begun in the page before
    int site;           // 0 where it is not the program's own code
} ck_touch;

// A lock or a string may go to a system call next, which needs the page open.
static inline bool ck_may_pass_alone(const ck_touch *touch) {
    return !touch->is_atomic && !touch->is_in_libc;
}

#endif

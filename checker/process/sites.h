// Places in the program: a routine and a call stack, each stored once and known by a number above
// 0.
#ifndef CK_PROCESS_SITES_H
#define CK_PROCESS_SITES_H

#include "checker/interpose/modules.h"
#include "checker/ledger/ledger.h"

typedef struct {
    void *frames[CK_MOST_FRAMES]; // the program's own, innermost first
    int count;
    ck_owner called;         // the library or runtime that the program is in, if any
    const char *called_name; // its module's
    const char *script;      // Python's traceback, or NULL
    const char *labels;      // as from ck_labels_now, or NULL
} ck_stack;

// This thread's. Its script lasts until the next call.
void ck_stack_capture(ck_stack *stack);

// From what backtrace() has left in `frames` and `count`.
void ck_stack_sift(ck_stack *stack);

// `routine` must last. `construct` is Clang's record of a construct's place, or NULL.
int ck_site_from(const char *routine, const char *construct, const ck_stack *stack);

// Where the task that this thread now runs was started, or 0. Its new sites remember that.
void ck_sites_set_creator(int site);

// The launch of one kernel from `site`.
int ck_site_of_kernel(int site, const char *kernel);

// An instruction of that launch. `module` is the suffix of a file beside the log.
int ck_site_in_kernel(int site, const char *module, const char *function, int64_t offset);

const char *ck_site_routine(int site);
const char *ck_site_kernel(int site); // or NULL

// The same number for all sites that are one line's, whoever called its function.
uint64_t ck_site_line(int site);

// Makes sure that the log describes the site, and returns it. Takes 0 too.
int ck_site_logged(int site);

#endif

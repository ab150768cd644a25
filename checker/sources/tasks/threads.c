#include "checker/sources/tasks/threads.h"

bool ck_threads_may_want(const char *name) {
    (void)name;
    return false;
}

void *ck_threads_replacement(const char *name, void *real) {
    (void)name;
    return real;
}

void ck_threads_start_anew(bool is_checked) {
    (void)is_checked;
}

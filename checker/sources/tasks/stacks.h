// Tasks and threads that nothing orders may use the same stack, one after the other.
#ifndef CK_SOURCES_TASKS_STACKS_H
#define CK_SOURCES_TASKS_STACKS_H

// Forgets the accesses to this thread's stack below `frame`, or to all of it with NULL.
void ck_stack_forget_below(const void *frame);

#endif

// What bounds the happens-before engine's time and memory.
#ifndef CK_ENGINE_ORDER_LIMITS_H
#define CK_ENGINE_ORDER_LIMITS_H

enum {
    // Past this many pieces of unfinished accesses, the older half is dropped.
    CK_MOST_PENDING = 1 << 20,
    // A thread that never waits would keep all accesses alive. So of those that some thread knows
    // to be over, only the latest are kept.
    CK_MOST_FINISHED = 4096,
    // Of the unordered accesses that one site makes to the same bytes.
    CK_MOST_TWINS = 32,
};

#endif

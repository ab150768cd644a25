// One operation's use of some memory.
#ifndef CK_ENGINE_ACCESS_H
#define CK_ENGINE_ACCESS_H

#include "checker/engine/bytes.h"

// Anything that does its work in order, such as the host, a task or a stream; or a mark that stands
// for a point on timelines, such as a CUDA event. It is known by any number but 0.
typedef uint64_t ck_timeline;

typedef enum {
    CK_READ,
    CK_WRITE,
    CK_ATOMIC,
    CK_MAY_USE, // it has the address, and what it does there is not known
} ck_mode;

typedef enum {
    CK_BY_STREAM, // a kernel, a copy or a library call
    CK_BY_HOST,   // a call that is over when it returns
    CK_BY_CONSTRUCT,
    CK_BY_DEFERRED, // a `nowait` construct
    CK_BY_REQUEST,  // a nonblocking MPI call
    CK_BY_CODE,     // the host's own load or store
} ck_actor;

// The engine passes these on to the analyses, and sets only the first.
enum {
    CK_DOUBTFUL = 1 << 0,     // something that can't be followed may have ordered it
    CK_SCRATCH = 1 << 1,      // a work area
    CK_NEEDS_VALUES = 1 << 2, // a library routine computes with what is there
    CK_ALSO_READS = 1 << 3,   // of a write
    CK_DELIBERATE = 1 << 4,   // a read that can have no use for a destroyed input
    CK_DESTROYS = 1 << 5,     // what it writes is of no use
    CK_SIZED = 1 << 6,        // the program gave its size, so it must fit its buffer
    CK_NAMED = 1 << 7,        // a region names this buffer, and doesn't only reach it by a pointer
    CK_FREES = 1 << 8,
    CK_ALLOCATES = 1 << 9,
    CK_OBSERVED = 1 << 10, // of a kernel that was seen to do it
    CK_INCOMING = 1 << 11, // a kernel's read of bytes that it had not yet written itself
    CK_REACH =
        1 << 12, // a whole buffer that a launch could get to; the policy chose whether to look
    CK_TRANSFER = 1 << 13,    // an OpenMP runtime's copy, whose meaning another event gives
    CK_COUNTED = 1 << 14,     // made because a mapping got its first reference, or lost its last
    CK_SERIALISED = 1 << 15,  // the runtime orders it with other constructs
    CK_SKIPPED = 1 << 16,     // a map's copy that is not made, as the item is present
    CK_REPLACEABLE = 1 << 17, // frees a mapping that a later region would have uploaded again
    CK_AFRESH = 1 << 18,      // an upload that is meant to throw the device's values away
    CK_COPIED = 1 << 19,      // either side of the program's copy within the device
    CK_ATOMIC_LOAD = 1 << 20, // a kernel's volatile or atomic load, or one of what it swaps
    CK_WIDE = 1 << 21, // the host's load or store of a vector; a load may not use all its lanes
    CK_INCOMPLETE = 1 << 22, // of an observed launch whose footprint may lack something
};

typedef struct {
    ck_timeline timeline;
    uint64_t operation; // these are numbered as the program asks for them
    int site;           // where it asked
    ck_mode mode;
    ck_actor actor;
    int flags;
    uint64_t key;     // the same for a line's launches with one shape and the same buffers
    int64_t shift;    // what has been added to its addresses, for a mirror or an alias
    char operand[16]; // its name in a library routine
    ck_bytes bytes;
    int worker; // the system's thread that asked for it
} ck_access;

#endif

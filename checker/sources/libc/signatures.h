// Which memory each of Linux's system calls uses, and each routine of the C library that passes a
// pointer of the program's on to one.
#ifndef CK_SOURCES_LIBC_SIGNATURES_H
#define CK_SOURCES_LIBC_SIGNATURES_H

// A signature has a letter for each argument, up to the last that matters.
typedef enum {
    CK_NO_MEMORY = '-',
    CK_READS_RECORD = 'r', // or a string, of up to a path's length
    CK_WRITES_WORDS = 'i', // two at most
    CK_WRITES_LOCK = 'l',
    CK_WRITES_RECORD = 'w',
    CK_WRITES_ANY = 'a',    // of any size that ioctl can take
    CK_READS_PROGRAM = 's', // its path
    CK_WRITES_SET = 'c',    // whose size comes before
    CK_READS_STRINGS = 'p', // a list of them, which ends with NULL

    // The next argument gives the size, or the count.
    CK_READS_ALL = 'R',
    CK_WRITES_ALL = 'W',
    CK_READS_SOME = 'b',
    CK_WRITES_SOME = 'B',
    CK_WRITES_ENTRIES = 'e', // such as poll's
    CK_READS_ITEMS = 'f',    // the next two do, as fwrite's
    CK_WRITES_ITEMS = 'F',
    CK_WRITES_CHECKED_ITEMS = 'G', // the two after the next do
    CK_READS_VECTOR = 'v',
    CK_WRITES_VECTOR = 'V',
    CK_MAY_USE_VECTOR = 'X', // which may be of another process
    CK_READS_MESSAGES = 'n',
    CK_WRITES_MESSAGES = 'N',
    CK_UNMAPS = 'u',
    CK_MAPS = 'x',
    CK_PROTECTS = 'P',
    CK_ADVISES = 'd',

    CK_READS_MESSAGE = 'm',
    CK_WRITES_MESSAGE = 'M',
    CK_WAITS_ON_FUTEXES = 'y',
    CK_SUBMITS = 'z', // io_submit's requests, whose count comes before
    CK_NUMBERS_CALL = '#',
    CK_BLOCKS_SIGNALS = 'k',
    CK_STARTS_THREADS = 'T', // a sigevent
    CK_OPENS_RING = 'U',

    // The memory stays in use after the call.
    CK_KEEPS_BYTES = 'K',         // the next argument gives the size
    CK_KEEPS_STREAM_BUFFER = 'L', // setvbuf's
    CK_KEEPS_BUFSIZ = 'Z',
    CK_KEEPS_STACK = 'S',   // a stack_t's
    CK_KEEPS_CONTEXT = 'C', // its stack
    CK_KEEPS_REQUEST = 'Q', // an aiocb
    CK_BEGINS_READING = 'A',
    CK_BEGINS_WRITING = 'O',
    CK_BEGINS_IOS = 'I', // the next argument gives the count
    CK_ENDS_IO = 'E',
} ck_argument;

// NULL for a name that is not known, and empty for a call that uses none of the program's memory.
const char *ck_signature_of(const char *name);

// For syscall(). Any argument of a call that is not known may point to an array.
const char *ck_signature_of_number(long number);

// The first call of that needs this, which a signal handler must not be left to do.
void ck_signatures_number(void);

#endif

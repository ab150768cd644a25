// The program's own names for what this thread is doing. None of this needs the lock.
#ifndef CK_PROCESS_LABELS_H
#define CK_PROCESS_LABELS_H

// Each is the first character of its line in the text below.
typedef enum {
    CK_NAMES_RANGE = 'r',
    CK_NAMES_KERNEL = 'k',
} ck_label_kind;

// These nest. Both return the level of that label, from 0; or -1 if there is none to end.
int ck_label_begin(ck_label_kind kind, const char *name);
int ck_label_end(void);

// A line for each that is open, the outermost first.
const char *ck_labels_now(void);

#endif

#include "checker/process/labels.h"

#include "checker/ledger/ledger.h"

#include <stdio.h>
#include <string.h>

static _Thread_local char text[CK_LONGEST_LABELS];
static _Thread_local int open_labels;
static _Thread_local int kept_labels; // the outer ones, for which there was room

int ck_label_begin(ck_label_kind kind, const char *name) {
    const size_t used = strlen(text);
    const size_t length = strcspn(name, "\n");
    if (kept_labels == open_labels && used + length + sizeof "r\n" <= sizeof text) {
        snprintf(text + used, sizeof text - used, "%c%.*s\n", kind, (int)length, name);
        kept_labels++;
    }
    return open_labels++;
}

int ck_label_end(void) {
    if (open_labels == 0) {
        return -1;
    }
    if (kept_labels == open_labels) {
        char *previous_end = memrchr(text, '\n', strlen(text) - 1);
        *(previous_end != NULL ? previous_end + 1 : text) = '\0';
        kept_labels--;
    }
    return --open_labels;
}

const char *ck_labels_now(void) {
    return text;
}

// Prints the ledger's table in Markdown, as docs/checker-limits.md has it.
#include <stdio.h>
#include <string.h>

typedef struct {
    const char *kind;
    const char *name;
    long value;
    const char *reason;
    const char *words;
} row;

static const row rows[] = {
#define TUNABLE(name, value, reason) {"tunable", #name, value, reason},
#define NOTE(name, value, reason, words) {"note", #name, value, reason, words},
#define LIMIT(name, value, reason, words) {"limit", #name, value, reason, words},
#include "checker/ledger/table.h"
};

static void print_row(const row *own) {
    printf("| `%s` | ", own->name);
    if (own->value != 0) {
        printf("%ld ", own->value);
    }
    printf("| %s |", own->reason);
    if (own->words != NULL) {
        printf(" %s |", own->words);
    }
    putchar('\n');
}

static void print_table(const char *title, const char *kind, const char *last_column) {
    printf("\n## %s\n\n| Row | Value | Reason |%s\n", title, last_column);
    printf("|---|---|---|%s\n", last_column[0] != '\0' ? "---|" : "");
    for (size_t i = 0; i < sizeof rows / sizeof *rows; i++) {
        if (strcmp(rows[i].kind, kind) == 0) {
            print_row(&rows[i]);
        }
    }
}

int main(void) {
    print_table("Limits that give status 3", "limit", " The report says |");
    print_table("Notes", "note", " After `Not checked:` |");
    print_table("Tunables", "tunable", "");
    return 0;
}

// Prints what the dense table assumes, for test_headers.py to hold against NVIDIA's headers.
//   dense_signatures          reads symbols, and prints a line of JSON for each that has a row
//   dense_signatures --rows   prints the patterns of each row's symbols, one row on a line
#include "checker/sources/libraries/dense_rows.h"
#include "checker/sources/libraries/dense_types.h"
#include "checker/sources/libraries/returns.h"

#include <stdio.h>
#include <string.h>

static const char *truth(bool value) {
    return value ? "true" : "false";
}

static const char *kind_name(ck_dense_kind kind) {
    switch (kind) {
    case CK_TAKES_POINTER:
        return "pointer";
    case CK_TAKES_HANDLE:
        return "handle";
    default:
        return "integer";
    }
}

static const char *name_at(const ck_dense_routine *routine, int position) {
    switch (position) {
    case CK_ABSENT:
        return "";
    case CK_SIZE_ANSWER:
        return "&size";
    case CK_UNUSED_ANSWER:
        return "&unused";
    default:
        return routine->parameters[position].name;
    }
}

static void print_element(const ck_dense_routine *routine, const ck_dense_pointer *pointer) {
    const ck_dense_row_operand *entry = pointer->entry;
    if (entry->role == CK_ROLE_IGNORED || entry->role == CK_ROLE_HOST_RESULT) {
        printf("any");
    } else if (entry->contents == CK_HOLDS_BYTES || pointer->type != CK_ABSENT) {
        printf("void");
    } else if (entry->contents != CK_HOLDS_NUMBERS) {
        printf("integer%d", entry->contents == CK_HOLDS_INTS ? 4 : routine->size_bytes);
    } else {
        const ck_dense_type type = ck_dense_type_of_letter(routine->type_letter);
        printf("%s%d", type.parts == 2 && !entry->real_part ? "complex" : "real", type.part_bytes);
    }
}

static void print_operand(const ck_dense_routine *routine, const ck_dense_pointer *pointer) {
    const ck_dense_role role = pointer->entry->role;
    const bool written = role != CK_ROLE_IN && role != CK_ROLE_SCALAR && role != CK_ROLE_IGNORED;
    printf("{\"name\": \"%s\", \"element\": \"", name_at(routine, pointer->position));
    print_element(routine, pointer);
    printf("\", \"written\": %s, \"ignored\": %s, \"in_table\": %s, ", truth(written),
           truth(role == CK_ROLE_IGNORED), truth(pointer->entry->in_table));
    printf("\"leading\": \"%s\", \"stride\": \"%s\", \"type\": \"%s\", \"compute_type\": \"%s\"}",
           name_at(routine, pointer->leading), name_at(routine, pointer->batch_stride),
           name_at(routine, pointer->type), name_at(routine, pointer->compute_type));
}

static void print_size_query(const ck_dense_routine *routine) {
    // Every argument is a letter, since a job must be one.
    int64_t words[CK_MOST_DENSE_PARAMETERS];
    for (int i = 0; i < CK_MOST_DENSE_PARAMETERS; i++) {
        words[i] = 'N';
    }
    ck_dense_size_query query;
    if (!ck_dense_describe_size_query(routine, words, &query)) {
        printf("null");
        return;
    }
    printf("{\"symbol\": \"%s\", \"in_bytes\": %s, \"arguments\": [", query.routine,
           truth(query.in_bytes));
    for (int i = 0; i < query.count; i++) {
        printf("%s\"%s\"", i == 0 ? "" : ", ", name_at(routine, routine->query[i]));
    }
    printf("]}");
}

static void print_routine(const ck_dense_routine *routine) {
    printf("{\"symbol\": \"%s\", \"parameters\": [", routine->symbol);
    for (int i = 0; i < routine->parameter_count; i++) {
        const ck_dense_parameter *parameter = &routine->parameters[i];
        printf("%s[\"%s\", \"%s\", %d]", i == 0 ? "" : ", ", parameter->name,
               kind_name(parameter->kind), parameter->bytes);
    }
    printf("], \"operands\": [");
    for (int i = 0; i < routine->pointer_count; i++) {
        printf("%s", i == 0 ? "" : ", ");
        print_operand(routine, &routine->pointers[i]);
    }
    printf("], \"size_query\": ");
    print_size_query(routine);
    printf("}\n");
}

static void print_rows(void) {
    for (const ck_dense_table *table = ck_dense_tables; table->prefix != NULL; table++) {
        for (const ck_dense_row *row = table->rows; row->names != NULL; row++) {
            printf("{\"prefix\": \"%s\", \"names\": \"%s\", \"has_64\": %s}\n", table->prefix,
                   row->names, truth(table->sizes == CK_SIZES_BY_SUFFIX));
        }
    }
}

// Reads each symbol with 1 after it if there is also one with _v2, and prints those that are taken
// to return a status.
static void print_status_givers(void) {
    char symbol[256];
    char has_successor[2];
    while (scanf("%255s %1s", symbol, has_successor) == 2) {
        if (ck_routine_gives_status(symbol, has_successor[0] == '1')) {
            printf("\"%s\"\n", symbol);
        }
    }
}

int main(int argc, char **argv) {
    if (argc == 2 && strcmp(argv[1], "--rows") == 0) {
        print_rows();
        return 0;
    }
    if (argc == 2 && strcmp(argv[1], "--statuses") == 0) {
        print_status_givers();
        return 0;
    }
    if (argc != 1) {
        fprintf(stderr, "usage: dense_signatures [--rows | --statuses]\n");
        return 2;
    }
    char symbol[256];
    while (scanf("%255s", symbol) == 1) {
        const ck_dense_routine *routine = ck_dense_find(symbol);
        if (routine != NULL) {
            print_routine(routine);
        }
    }
    return 0;
}

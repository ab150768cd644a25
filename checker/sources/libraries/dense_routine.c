// Finds a symbol's row, and resolves the row's names.
#include "checker/sources/libraries/dense_routine.h"

#include "checker/engine/memory.h"

#include <ctype.h>
#include <fnmatch.h>
#include <pthread.h>
#include <string.h>

typedef struct {
    char text[CK_LONGEST_DENSE_NAME];
} word;

// Takes the next word off a list with spaces or commas. Returns false at the list's end.
static bool take_word(const char **list, word *taken) {
    *list += strspn(*list, ", ");
    const size_t length = strcspn(*list, ", ");
    snprintf(taken->text, sizeof taken->text, "%.*s", (int)length, *list);
    *list += length;
    return length > 0;
}

static bool is_listed(const char *list, const char *name) {
    word listed;
    while (take_word(&list, &listed)) {
        if (strcmp(listed.text, name) == 0) {
            return true;
        }
    }
    return false;
}

// The tests resolve every row, so a user's program doesn't get here.
static _Noreturn void reject(const ck_dense_routine *routine, const char *text) {
    fprintf(stderr, "shakedown check: the row of %s has a mistake at '%s'\n", routine->symbol,
            text);
    abort();
}

static ck_dense_kind kind_of(const ck_dense_routine *routine, const char *name) {
    for (int i = 0; i < routine->pointer_count; i++) {
        if (strcmp(routine->pointers[i].entry->pointer, name) == 0) {
            return CK_TAKES_POINTER;
        }
    }
    for (ck_dense_kind kind = 0; kind < CK_PARAMETER_KINDS; kind++) {
        if (is_listed(ck_dense_names_of_kind[kind], name)) {
            return kind;
        }
    }
    reject(routine, name);
}

static int bytes_of(const ck_dense_routine *routine, ck_dense_kind kind) {
    switch (kind) {
    case CK_TAKES_JOB:
        return 1;
    case CK_TAKES_INT32:
        return 4;
    case CK_TAKES_EXTENT:
    case CK_TAKES_SIZE:
        return routine->size_bytes;
    default:
        return 8;
    }
}

static void add_parameters(ck_dense_routine *routine, const char *list) {
    word name;
    while (take_word(&list, &name)) {
        if (routine->parameter_count == CK_MOST_DENSE_PARAMETERS) {
            reject(routine, name.text);
        }
        ck_dense_parameter *parameter = &routine->parameters[routine->parameter_count++];
        memcpy(parameter->name, name.text, sizeof parameter->name);
        parameter->kind = kind_of(routine, name.text);
        parameter->bytes = bytes_of(routine, parameter->kind);
    }
}

static int find_parameter(const ck_dense_routine *routine, const char *name) {
    for (int i = 0; name != NULL && i < routine->parameter_count; i++) {
        if (strcmp(routine->parameters[i].name, name) == 0) {
            return i;
        }
    }
    return CK_ABSENT;
}

static int position_of(const ck_dense_routine *routine, const char *name) {
    const int position = find_parameter(routine, name);
    if (name != NULL && position == CK_ABSENT) {
        reject(routine, name);
    }
    return position;
}

// Moves past `expected`, if the text starts with it.
static bool skip(const char **text, const char *expected) {
    const size_t length = strlen(expected);
    const bool found = strncmp(*text, expected, length) == 0;
    *text += found ? length : 0;
    return found;
}

static void require(const ck_dense_routine *routine, const char **text, const char *expected) {
    if (!skip(text, expected)) {
        reject(routine, *text);
    }
}

static void require_end(const ck_dense_routine *routine, const char *text) {
    if (*text != '\0') {
        reject(routine, text);
    }
}

static int read_name(const ck_dense_routine *routine, const char **text) {
    const size_t length = strcspn(*text, ", )");
    word name;
    snprintf(name.text, sizeof name.text, "%.*s", (int)length, *text);
    *text += length;
    return position_of(routine, name.text);
}

static ck_dense_term read_term(const ck_dense_routine *routine, const char **text) {
    ck_dense_term term = {.second = CK_ABSENT, .lesser = skip(text, "min(")};
    term.first = read_name(routine, text);
    if (term.lesser) {
        require(routine, text, ", ");
        term.second = read_name(routine, text);
        require(routine, text, ")");
    } else if (skip(text, " * ")) {
        term.second = read_name(routine, text);
    }
    return term;
}

static ck_dense_size resolve_size(const ck_dense_routine *routine, const char *text) {
    ck_dense_size size = {.flag = CK_ABSENT, .if_set = {.first = CK_ABSENT, .second = CK_ABSENT}};
    if (text == NULL) {
        return size;
    }
    if (strchr(text, '?') == NULL) {
        size.if_set = read_term(routine, &text);
    } else {
        size.flag = read_name(routine, &text);
        require(routine, &text, " ? ");
        size.if_set = read_term(routine, &text);
        require(routine, &text, " : ");
        size.if_clear = read_term(routine, &text);
    }
    require_end(routine, text);
    return size;
}

static ck_dense_condition resolve_condition(const ck_dense_routine *routine, const char *text) {
    if (text == NULL) {
        return (ck_dense_condition){.tested = CK_ABSENT};
    }
    ck_dense_condition condition = {.tested = read_name(routine, &text)};
    if (skip(&text, " == '")) {
        condition.letter = *text++;
        require(routine, &text, "'");
    } else {
        require(routine, &text, " > 0");
    }
    require_end(routine, text);
    return condition;
}

static const ck_dense_pointer *resolve_factor(const ck_dense_routine *routine, const char *name) {
    if (name == NULL) {
        return NULL;
    }
    for (int i = 0; i < routine->pointer_count; i++) {
        const ck_dense_row_operand *entry = routine->pointers[i].entry;
        if (entry->role == CK_ROLE_SCALAR && strcmp(entry->pointer, name) == 0) {
            return &routine->pointers[i];
        }
    }
    reject(routine, name);
}

static void resolve_pointer(const ck_dense_routine *routine, ck_dense_pointer *pointer) {
    const ck_dense_row_operand *entry = pointer->entry;
    pointer->position = position_of(routine, entry->pointer);
    pointer->rows = resolve_size(routine, entry->rows);
    pointer->columns = resolve_size(routine, entry->columns);
    pointer->leading = position_of(routine, entry->leading);
    pointer->batch = position_of(routine, entry->batch);
    pointer->batch_stride = position_of(routine, entry->batch_stride);
    pointer->type = position_of(routine, entry->type);
    pointer->compute_type = position_of(routine, entry->compute_type);
    pointer->factor = resolve_factor(routine, entry->factor);
    pointer->condition = resolve_condition(routine, entry->condition);
}

static void add_query_arguments(ck_dense_routine *routine, const char *list) {
    word name;
    while (take_word(&list, &name)) {
        if (routine->query_count == CK_MOST_DENSE_PARAMETERS) {
            reject(routine, name.text);
        }
        int *position = &routine->query[routine->query_count++];
        if (strcmp(name.text, "&size") == 0) {
            *position = CK_SIZE_ANSWER;
        } else if (strcmp(name.text, "&unused") == 0) {
            *position = CK_UNUSED_ANSWER;
        } else {
            *position = position_of(routine, name.text);
        }
    }
}

static void resolve_row(ck_dense_routine *routine, const ck_dense_row *row) {
    for (int i = 0; i < CK_MOST_ROW_OPERANDS && row->operands[i].pointer != NULL; i++) {
        routine->pointers[routine->pointer_count++].entry = &row->operands[i];
    }
    add_parameters(routine, "handle");
    add_parameters(routine, row->parameters);
    routine->uplo = find_parameter(routine, "uplo");
    routine->diag = find_parameter(routine, "diag");
    routine->diagonals = find_parameter(routine, "k");
    routine->diagonals_below = find_parameter(routine, "kl");
    routine->diagonals_above = find_parameter(routine, "ku");
    for (int i = 0; i < routine->pointer_count; i++) {
        resolve_pointer(routine, &routine->pointers[i]);
        if (row->operands[i].role == CK_ROLE_WORKSPACE) {
            routine->workspace = &routine->pointers[i];
        }
    }
    if (row->size_query != NULL) {
        if (routine->workspace == NULL) {
            reject(routine, row->size_query);
        }
        add_query_arguments(routine, "handle");
        add_query_arguments(routine, row->size_query);
    }
}

static bool row_matches(const ck_dense_row *row, const char *stem, char *type_letter) {
    const char *names = row->names;
    word pattern;
    while (take_word(&names, &pattern)) {
        if (fnmatch(pattern.text, stem, 0) == 0) {
            // The place is the stem's end if the pattern has no brackets.
            *type_letter = (char)toupper(stem[strcspn(pattern.text, "[")]);
            return true;
        }
    }
    return false;
}

// Returns false if no routine of the table could have this symbol.
static bool find_stem(const ck_dense_table *table, const char *symbol, word *stem, bool *wide) {
    static const char suffix[] = "_64";
    if (!skip(&symbol, table->prefix) || strlen(symbol) >= sizeof stem->text) {
        return false;
    }
    const char *last_part = strrchr(symbol, '_');
    const bool suffixed =
        table->sizes == CK_SIZES_BY_SUFFIX && last_part != NULL && strcmp(last_part, suffix) == 0;
    const size_t length = strlen(symbol) - (suffixed ? strlen(suffix) : 0);
    snprintf(stem->text, sizeof stem->text, "%.*s", (int)length, symbol);
    *wide = suffixed || table->sizes == CK_SIZES_64;
    return true;
}

static ck_dense_routine *resolve_from(const ck_dense_table *table, const char *symbol) {
    word stem;
    bool wide = false;
    if (!find_stem(table, symbol, &stem, &wide)) {
        return NULL;
    }
    for (const ck_dense_row *row = table->rows; row->names != NULL; row++) {
        char type_letter = 0;
        if (row_matches(row, stem.text, &type_letter)) {
            ck_dense_routine *routine = CK_NEW(ck_dense_routine);
            snprintf(routine->symbol, sizeof routine->symbol, "%s", symbol);
            routine->type_letter = type_letter;
            routine->size_bytes = wide ? 8 : 4;
            resolve_row(routine, row);
            return routine;
        }
    }
    return NULL;
}

static const ck_dense_routine *find_or_resolve(const char *symbol) {
    static const ck_dense_routine *resolved;
    for (const ck_dense_routine *routine = resolved; routine != NULL; routine = routine->next) {
        if (strcmp(routine->symbol, symbol) == 0) {
            return routine;
        }
    }
    for (const ck_dense_table *table = ck_dense_tables; table->prefix != NULL; table++) {
        ck_dense_routine *routine = resolve_from(table, symbol);
        if (routine != NULL) {
            routine->next = resolved;
            resolved = routine;
            return routine;
        }
    }
    return NULL;
}

const ck_dense_routine *ck_dense_find(const char *symbol) {
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    pthread_mutex_lock(&lock);
    const ck_dense_routine *routine = find_or_resolve(symbol);
    pthread_mutex_unlock(&lock);
    return routine;
}

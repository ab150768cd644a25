// Applies a resolved row to the arguments of a call.
#include "checker/sources/libraries/dense_rows.h"

#include "checker/sources/libraries/dense_types.h"

#include <stdio.h>

// cublasFillMode_t and cublasDiagType_t.
enum {
    LOWER = 0,
    UPPER = 1,
    UNIT = 1,
};

typedef struct {
    const ck_dense_routine *routine;
    int64_t arguments[CK_MOST_DENSE_PARAMETERS];
    bool scalars_on_device;
    void *(*fetch)(ck_range range); // for those, or NULL
    bool is_empty;                  // there is nothing to compute
} dense_call;

static int64_t widen(int64_t word, int bytes) {
    switch (bytes) {
    case 1:
        return word & UINT8_MAX;
    case 4:
        return (int32_t)word;
    default:
        return word;
    }
}

static bool is_job(int64_t letter) {
    return letter == 'A' || letter == 'S' || letter == 'O' || letter == 'N';
}

// Returns false for a job that the table doesn't know.
static bool read_arguments(dense_call *call, const int64_t *words) {
    bool known = true;
    for (int i = 0; i < call->routine->parameter_count; i++) {
        const ck_dense_parameter *parameter = &call->routine->parameters[i];
        const int64_t value = widen(words[i], parameter->bytes);
        call->arguments[i] = value;
        call->is_empty |= parameter->kind == CK_TAKES_EXTENT && value <= 0;
        known &= parameter->kind != CK_TAKES_JOB || is_job(value);
    }
    return known;
}

static int64_t argument_or_one(const dense_call *call, int position) {
    return position == CK_ABSENT ? 1 : call->arguments[position];
}

// A faulty call's sizes may be anything, so the product stops far beyond any device's memory.
static int64_t times(int64_t a, int64_t b) {
    const int64_t limit = (int64_t)1 << 52;
    int64_t product = 0;
    if (__builtin_mul_overflow(a, b, &product) || product > limit || product < -limit) {
        return (a < 0) == (b < 0) ? limit : -limit;
    }
    return product;
}

static int64_t size_of(const dense_call *call, const ck_dense_size *size) {
    const bool is_set = argument_or_one(call, size->flag) != 0;
    const ck_dense_term *term = is_set ? &size->if_set : &size->if_clear;
    const int64_t first = argument_or_one(call, term->first);
    const int64_t second = argument_or_one(call, term->second);
    if (term->lesser) {
        return first < second ? first : second;
    }
    return times(first, second);
}

static ck_dense_type number_type_of(const dense_call *call, const ck_dense_pointer *pointer) {
    ck_dense_type type = pointer->type == CK_ABSENT
                             ? ck_dense_type_of_letter(call->routine->type_letter)
                             : ck_dense_type_of_data(call->arguments[pointer->type]);
    if (pointer->compute_type != CK_ABSENT && type.part_bytes != 0) {
        const int parts = type.parts;
        type = ck_dense_type_of_computation(call->arguments[pointer->compute_type]);
        type.parts = parts;
    }
    if (pointer->entry->real_part) {
        type.parts = 1;
    }
    return type;
}

static ck_dense_type type_of(const dense_call *call, const ck_dense_pointer *pointer) {
    switch (pointer->entry->contents) {
    case CK_HOLDS_INDICES:
        return (ck_dense_type){.part_bytes = call->routine->size_bytes, .parts = 1};
    case CK_HOLDS_INTS:
        return (ck_dense_type){.part_bytes = 4, .parts = 1};
    case CK_HOLDS_BYTES:
        return (ck_dense_type){.part_bytes = 1, .parts = 1};
    default:
        return number_type_of(call, pointer);
    }
}

static ck_span span_of(const dense_call *call, const ck_dense_pointer *pointer, int64_t start,
                       int element_bytes) {
    const ck_span column = ck_span_of(start, times(size_of(call, &pointer->rows), element_bytes));
    const int64_t leading = times(argument_or_one(call, pointer->leading), element_bytes);
    ck_span matrix = ck_span_repeat(column, size_of(call, &pointer->columns), leading);
    if (pointer->batch_stride == CK_ABSENT) {
        const int64_t count = pointer->entry->in_table ? 1 : argument_or_one(call, pointer->batch);
        return ck_span_repeat(matrix, count, times(leading, size_of(call, &pointer->columns)));
    }
    const int64_t count = call->arguments[pointer->batch];
    const int64_t stride = times(call->arguments[pointer->batch_stride], element_bytes);
    // Unlike a negative increment, a negative stride leads to addresses before the pointer.
    if (stride < 0) {
        matrix.start += times(count - 1, stride);
    }
    return ck_span_repeat(matrix, count, stride);
}

// A complex triangle may be Hermitian, and then only half of each diagonal element need be set.
static ck_matrix_part part_of(const dense_call *call, const ck_dense_pointer *pointer,
                              ck_dense_type type) {
    const ck_dense_routine *routine = call->routine;
    const ck_dense_elements elements = pointer->entry->elements;
    ck_matrix_part part = {
        .storage = elements == CK_PACKED_TRIANGLE ? CK_STORED_PACKED : CK_STORED_IN_FULL,
        .element = type.parts * type.part_bytes,
        .rows = size_of(call, &pointer->rows),
        .columns = size_of(call, &pointer->columns),
        .leading = argument_or_one(call, pointer->leading),
        .matrices = pointer->entry->in_table ? 1 : argument_or_one(call, pointer->batch),
    };
    int64_t outer = part.rows;
    if (elements == CK_BAND || elements == CK_BAND_OF_TRIANGLE) {
        part.storage = CK_STORED_AS_BAND;
        outer = argument_or_one(call, routine->diagonals);
    }
    if (elements == CK_BAND) {
        part.below = call->arguments[routine->diagonals_below];
        part.above = call->arguments[routine->diagonals_above];
    } else if (elements == CK_BELOW_DIAGONAL) {
        part.below = outer;
        part.above = -1;
    } else {
        const bool is_unit = routine->diag != CK_ABSENT && call->arguments[routine->diag] == UNIT;
        const bool is_upper = call->arguments[routine->uplo] == UPPER;
        part.below = is_upper ? -is_unit : outer;
        part.above = is_upper ? outer : -is_unit;
        part.has_real_diagonal = type.parts == 2 && routine->diag == CK_ABSENT;
    }
    return part;
}

// The library will refuse other sizes.
static bool is_possible(const ck_matrix_part *part) {
    const int64_t sizes[] = {part->rows,  part->columns, part->leading,
                             part->below, part->above,   part->matrices};
    for (size_t i = 0; i < sizeof sizes / sizeof *sizes; i++) {
        if (sizes[i] < -1 || sizes[i] > INT32_MAX) {
            return false;
        }
    }
    const int64_t column = part->storage == CK_STORED_PACKED ? part->rows : part->leading;
    return times(times(column, part->columns), part->matrices) < (int64_t)1 << 48;
}

static void narrow_to_part(const dense_call *call, const ck_dense_pointer *pointer,
                           ck_dense_type type, ck_dense_operand *operand) {
    const ck_matrix_part part = part_of(call, pointer, type);
    const int uplo = call->routine->uplo;
    const bool has_side =
        uplo == CK_ABSENT || call->arguments[uplo] == LOWER || call->arguments[uplo] == UPPER;
    if (has_side && is_possible(&part)) {
        operand->part = part;
        operand->span = ck_matrix_part_bounds(&part, operand->span.start);
    } else {
        operand->partial = true;
    }
}

static bool is_used(const dense_call *call, const ck_dense_pointer *pointer) {
    const ck_dense_role role = pointer->entry->role;
    const bool always_set =
        role == CK_ROLE_RESULT || role == CK_ROLE_HOST_RESULT || role == CK_ROLE_INFO;
    if (role == CK_ROLE_IGNORED || (call->is_empty && !always_set)) {
        return false;
    }
    const int64_t tested = argument_or_one(call, pointer->condition.tested);
    return pointer->condition.letter == 0 ? tested > 0 : tested == pointer->condition.letter;
}

static bool is_on_host(const dense_call *call, ck_dense_role role) {
    const bool follows_mode = role == CK_ROLE_SCALAR || role == CK_ROLE_RESULT;
    return role == CK_ROLE_HOST_RESULT || (follows_mode && !call->scalars_on_device);
}

// A factor on the device may be zero for all we know. What it multiplies is then not required to
// have been written: an output counts as only written, and an input as partial.
static bool apply_factor(const dense_call *call, const ck_dense_pointer *pointer,
                         ck_dense_operand *operand, ck_dense_use *use) {
    const ck_dense_type type = type_of(call, pointer->factor);
    const int64_t address = call->arguments[pointer->factor->position];
    if (type.part_bytes == 0) {
        return false;
    }
    const ck_range range = {address, address + (int64_t)type.parts * type.part_bytes};
    void *copy = call->fetch != NULL ? call->fetch(range) : NULL;
    if (call->scalars_on_device && copy == NULL) {
        operand->reads = !operand->writes;
        operand->partial |= !operand->writes;
        use->has_unknown_factors = true;
        return true;
    }
    // NOLINTNEXTLINE(performance-no-int-to-ptr): the argument is a pointer
    const void *number = copy != NULL ? copy : (const void *)address;
    operand->reads = number == NULL || !ck_dense_is_zero(number, type);
    operand->writes &= operand->reads || !pointer->entry->is_added_to;
    free(copy);
    return true;
}

static void list_table(const dense_call *call, const ck_dense_pointer *pointer,
                       ck_dense_operand *behind, ck_dense_use *use) {
    behind->table = call->arguments[pointer->position];
    behind->table_length = call->arguments[pointer->batch];
    use->operands[use->count++] = (ck_dense_operand){
        .name = behind->name,
        .span = ck_span_of(behind->table, times(behind->table_length, sizeof(void *))),
        .reads = true,
        .partial = behind->partial && !behind->writes,
    };
}

// Returns false for a type that the table doesn't know.
static bool list_operand(const dense_call *call, const ck_dense_pointer *pointer,
                         ck_dense_use *use) {
    const ck_dense_row_operand *entry = pointer->entry;
    const ck_dense_role role = entry->role;
    const int64_t address = call->arguments[pointer->position];
    const ck_dense_type type = type_of(call, pointer);
    if (type.part_bytes == 0) {
        return false;
    }
    ck_dense_operand operand = {
        .name = entry->pointer,
        .span = span_of(call, pointer, entry->in_table ? 0 : address, type.parts * type.part_bytes),
        .reads = role == CK_ROLE_IN || role == CK_ROLE_IN_OUT || role == CK_ROLE_SCALAR,
        .writes = role != CK_ROLE_IN && role != CK_ROLE_SCALAR,
        .partial = entry->partial,
        .scratch = role == CK_ROLE_WORKSPACE,
        .real_bytes = type.floating && type.part_bytes >= 4 ? type.part_bytes : 0,
    };
    if (entry->elements != CK_ALL_ELEMENTS && operand.span.width > 0) {
        narrow_to_part(call, pointer, type, &operand);
    }
    if (pointer->factor != NULL && !apply_factor(call, pointer, &operand, use)) {
        return false;
    }
    if (operand.span.width == 0 || !(operand.reads || operand.writes)) {
        return true;
    }
    if (entry->in_table) {
        list_table(call, pointer, &operand, use);
    }
    use->operands[use->count++] = operand;
    if (role == CK_ROLE_INFO) {
        use->info = ck_range_of_span(&operand.span);
    }
    return true;
}

static bool describe(dense_call call, const int64_t *words, ck_dense_use *use) {
    const ck_dense_routine *routine = call.routine;
    use->count = 0;
    use->blocks = use->has_unknown_factors = false;
    use->info = (ck_range){0};
    if (!read_arguments(&call, words)) {
        return false;
    }
    for (int i = 0; i < routine->pointer_count; i++) {
        const ck_dense_pointer *pointer = &routine->pointers[i];
        if (!is_used(&call, pointer)) {
            continue;
        }
        if (is_on_host(&call, pointer->entry->role)) {
            use->blocks |= pointer->entry->role != CK_ROLE_SCALAR;
        } else if (call.arguments[pointer->position] != 0 && !list_operand(&call, pointer, use)) {
            return false;
        }
    }
    return true;
}

bool ck_dense_describe_call(const ck_dense_routine *routine, const int64_t *words,
                            bool scalars_on_device, ck_dense_use *use) {
    return describe((dense_call){routine, .scalars_on_device = scalars_on_device}, words, use);
}

bool ck_dense_describe_with_factors(const ck_dense_routine *routine, const int64_t *words,
                                    void *(*fetch)(ck_range range), ck_dense_use *use) {
    return describe((dense_call){routine, .scalars_on_device = true, .fetch = fetch}, words, use);
}

bool ck_dense_describe_size_query(const ck_dense_routine *routine, const int64_t *words,
                                  ck_dense_size_query *query) {
    dense_call call = {.routine = routine};
    if (routine->query_count == 0 || !read_arguments(&call, words)) {
        return false;
    }
    const ck_dense_pointer *workspace = routine->workspace;
    *query = (ck_dense_size_query){
        .count = routine->query_count,
        .workspace = call.arguments[workspace->position],
        .given = workspace->entry->rows == NULL ? -1 : size_of(&call, &workspace->rows),
        .in_bytes = workspace->entry->contents == CK_HOLDS_BYTES,
    };
    snprintf(query->routine, sizeof query->routine, "%s_bufferSize", routine->symbol);
    for (int i = 0; i < routine->query_count; i++) {
        const int position = routine->query[i];
        if (position == CK_SIZE_ANSWER) {
            query->words[i] = (int64_t)&query->answers[0];
        } else if (position == CK_UNUSED_ANSWER) {
            query->words[i] = (int64_t)&query->answers[1];
        } else {
            query->words[i] = call.arguments[position];
        }
    }
    return true;
}

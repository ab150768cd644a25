// KIND NUMBER... [PIECES {PARTIAL START WIDTH DIMENSIONS {COUNT STRIDE}...}...] [|NAME]
#include "checker/events/event_log.h"

#include "checker/engine/memory.h"

#include <inttypes.h>
#include <stddef.h>
#include <string.h>

typedef struct {
    size_t offset;
    size_t size;
} field;

typedef struct {
    const char *word;
    field numbers[14];
    field name;
} layout;

// clang-format off
#define AT(member) {offsetof(ck_event, member), sizeof((ck_event){0}.member)}
#define ACCESS {AT(access.timeline), AT(access.operation), AT(access.site), AT(access.mode), \
                AT(access.actor), AT(access.flags), AT(access.key)}, AT(access.operand)
#define ALLOCATION {AT(allocation.range.start), AT(allocation.range.end), AT(allocation.site), \
                    AT(allocation.flags), AT(allocation.host), AT(allocation.margin), \
    AT(allocation.alias_of)}, AT(allocation.name)
#define PARTY(role) AT(inside.role.site), AT(inside.role.mode), AT(inside.role.block), \
                    AT(inside.role.thread)

static const layout layouts[CK_EVENT_KINDS] = {
    [CK_BEGIN] = {"begin", .numbers = {AT(timeline)}},
    [CK_END] = {"end", .numbers = {AT(timeline)}},
    [CK_JOIN] = {"join", .numbers = {AT(join.before), AT(join.after)}},
    [CK_DOUBT] = {"doubt", .numbers = {AT(timeline)}},
    [CK_ACCESS] = {"access", ACCESS},
    [CK_FOOTPRINT] = {"footprint", ACCESS},
    [CK_ALLOCATE] = {"allocate", ALLOCATION},
    [CK_FREE] = {"free", ALLOCATION},
    [CK_NAME] = {"name", ALLOCATION},
    [CK_ENDING] = {"ending", .numbers = {AT(ending.address), AT(ending.is_ending)}},
    [CK_ESCAPE] = {"escape", .numbers = {AT(escape.address), AT(escape.lasting)}},
    [CK_FACT] = {"fact", .numbers = {AT(fact.what), AT(fact.site), AT(fact.mode), AT(fact.doubtful),
                                     AT(fact.address), AT(fact.number)}},
    [CK_START] = {"start", .numbers = {AT(start.timeline), AT(start.thread)}},
    [CK_REST] = {"rest", .numbers = {AT(timeline)}},
    [CK_CALL] = {"call", .numbers = {AT(call.operation), AT(call.until)}},
    [CK_FAULT_INSIDE] = {"inside", .numbers = {AT(inside.cause), AT(inside.is_certain),
                                               AT(inside.operation), AT(inside.address),
                                               AT(inside.number), PARTY(later), PARTY(earlier)}},
    [CK_LAUNCH] = {"launch", ACCESS},
    [CK_UPLOAD] = {"upload", ACCESS},
    [CK_DOWNLOAD] = {"download", ACCESS},
    [CK_CHANGE] = {"change", ACCESS},
    [CK_MAY_CHANGE] = {"may-change", ACCESS},
    [CK_MAY_REWRITE] = {"may-rewrite", ACCESS},
    [CK_DIFFER] = {"differ", ACCESS},
    [CK_FORGET_FAULTS] = {"forget-faults", ACCESS},
    [CK_HOST_READ] = {"host-read", ACCESS},
    [CK_HOST_REUSE] = {"host-reuse", ACCESS},
};
// clang-format on

static void write_bytes(FILE *file, ck_bytes bytes) {
    fprintf(file, " %d", bytes.count);
    for (int i = 0; i < bytes.count; i++) {
        const ck_span *span = &bytes.items[i].span;
        fprintf(file, " %d %" PRId64 " %" PRId64 " %d", bytes.items[i].partial, span->start,
                span->width, span->dimensions);
        for (int axis = 0; axis < span->dimensions; axis++) {
            fprintf(file, " %" PRId64 " %" PRId64, span->count[axis], span->stride[axis]);
        }
    }
}

void ck_event_write(FILE *file, const ck_event *event) {
    const layout *form = &layouts[event->kind];
    fputs(form->word, file);
    for (const field *number = form->numbers; number->size != 0; number++) {
        const void *place = (const char *)event + number->offset;
        fprintf(file, " %" PRId64,
                number->size == sizeof(int) ? *(const int *)place : *(const int64_t *)place);
    }
    if (ck_event_has_bytes(event)) {
        write_bytes(file, event->access.bytes);
    }
    fprintf(file, " |%s\n", form->name.size != 0 ? (const char *)event + form->name.offset : "");
}

typedef struct {
    char *rest;
    bool failed;
} reader;

static int64_t next_number(reader *text) {
    const char *before = text->rest;
    const int64_t number = strtoll(before, &text->rest, 10);
    text->failed |= text->rest == before;
    return number;
}

static ck_bytes read_bytes(reader *text) {
    static CK_LIST(ck_piece) pieces;
    pieces.count = 0;
    for (int64_t left = next_number(text); left > 0 && !text->failed; left--) {
        ck_piece piece = {.partial = next_number(text) != 0};
        piece.span.start = next_number(text);
        piece.span.width = next_number(text);
        piece.span.dimensions = (int)ck_least(next_number(text), CK_MOST_DIMENSIONS);
        for (int axis = 0; axis < piece.span.dimensions; axis++) {
            piece.span.count[axis] = next_number(text);
            piece.span.stride[axis] = next_number(text);
        }
        CK_APPEND(pieces, piece);
    }
    text->failed |= pieces.count == 0;
    return (ck_bytes){pieces.items, pieces.count};
}

bool ck_event_read(const char *line, ck_event *event) {
    const size_t length = strcspn(line, " ");
    int kind = 0;
    while (kind < CK_EVENT_KINDS && (strlen(layouts[kind].word) != length ||
                                     strncmp(line, layouts[kind].word, length) != 0)) {
        kind++;
    }
    if (kind == CK_EVENT_KINDS) {
        return false;
    }
    const layout *form = &layouts[kind];
    reader text = {(char *)line + length};
    memset(event, 0, sizeof *event);
    event->kind = kind;
    for (const field *number = form->numbers; number->size != 0; number++) {
        void *place = (char *)event + number->offset;
        if (number->size == sizeof(int)) {
            *(int *)place = (int)next_number(&text);
        } else {
            *(int64_t *)place = next_number(&text);
        }
    }
    if (ck_event_has_bytes(event)) {
        event->access.bytes = read_bytes(&text);
    }
    if (text.failed || strncmp(text.rest, " |", 2) != 0 || strchr(text.rest, '\n') == NULL) {
        return false;
    }
    const char *name = text.rest + 2;
    snprintf((char *)event + form->name.offset, form->name.size, "%.*s", (int)strcspn(name, "\n"),
             name);
    return true;
}

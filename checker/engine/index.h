// Records that are found by a number, such as a handle. Each starts with that number.
#ifndef CK_ENGINE_INDEX_H
#define CK_ENGINE_INDEX_H

#include <stddef.h>
#include <stdint.h>

// Starts as {0}.
typedef struct {
    void *root;
} ck_index;

// A key made of another and of a string.
uint64_t ck_key_of_text(uint64_t key, const char *text);

// NULL if there is none.
void *ck_index_find(const ck_index *index, uint64_t key);

// Adds a record of `size` zero bytes if there is none.
void *ck_index_get(ck_index *index, uint64_t key, size_t size);

void ck_index_remove(ck_index *index, uint64_t key);

// `visit` must leave the index as it is.
void ck_index_each(const ck_index *index, void (*visit)(void *record, void *argument),
                   void *argument);

void ck_index_clear(ck_index *index);

#endif

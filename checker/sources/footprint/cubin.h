// Reads the ELF image of a module.
#ifndef CK_SOURCES_FOOTPRINT_CUBIN_H
#define CK_SOURCES_FOOTPRINT_CUBIN_H

#include <elf.h>
#include <stddef.h>

typedef struct {
    const char *image;
    const Elf64_Shdr *sections;
    int count; // 0 where the image can't be read
    const char *section_names;
} ck_cubin;

// It lasts as long as the image, which may be NULL.
ck_cubin ck_cubin_of(const char *image, size_t bytes);

typedef struct {
    const Elf64_Sym *items;
    size_t count; // 0 for a section of another kind
    const char *names;
} ck_symbols;

ck_symbols ck_symbols_of(const ck_cubin *cubin, int section);

// What follows `prefix` in the section's name; or NULL if it doesn't start so.
const char *ck_section_name_after(const ck_cubin *cubin, int section, const char *prefix);

#endif

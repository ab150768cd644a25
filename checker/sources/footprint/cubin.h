// Reads the ELF image of a module.
#ifndef CK_SOURCES_FOOTPRINT_CUBIN_H
#define CK_SOURCES_FOOTPRINT_CUBIN_H

#include "checker/sources/cuda/sanitizer.h"

#include <elf.h>

typedef struct {
    const char *image;
    const Elf64_Shdr *sections;
    int count; // 0 where the image can't be read
    const char *section_names;
} ck_cubin;

// It lasts as long as the report.
ck_cubin ck_cubin_of(const Sanitizer_ResourceModuleData *data);

// What follows `prefix` in the section's name; or NULL if it doesn't start so.
const char *ck_section_name_after(const ck_cubin *cubin, int section, const char *prefix);

#endif

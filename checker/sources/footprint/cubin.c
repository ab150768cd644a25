#include "checker/sources/footprint/cubin.h"

#include <string.h>

ck_cubin ck_cubin_of(const char *image, size_t bytes) {
    const Elf64_Ehdr *header = (const void *)image;
    if (header == NULL || bytes < sizeof *header || memcmp(header->e_ident, ELFMAG, SELFMAG) != 0 ||
        header->e_shstrndx >= header->e_shnum ||
        header->e_shoff + header->e_shnum * sizeof(Elf64_Shdr) > bytes) {
        return (ck_cubin){0};
    }
    const Elf64_Shdr *sections = (const void *)(image + header->e_shoff);
    return (ck_cubin){image, sections, header->e_shnum,
                      image + sections[header->e_shstrndx].sh_offset};
}

ck_symbols ck_symbols_of(const ck_cubin *cubin, int section) {
    const Elf64_Shdr *table = &cubin->sections[section];
    if (table->sh_type != SHT_SYMTAB) {
        return (ck_symbols){0};
    }
    return (ck_symbols){(const void *)(cubin->image + table->sh_offset),
                        table->sh_size / sizeof(Elf64_Sym),
                        cubin->image + cubin->sections[table->sh_link].sh_offset};
}

const char *ck_section_name_after(const ck_cubin *cubin, int section, const char *prefix) {
    if (section >= cubin->count) {
        return NULL;
    }
    const char *name = cubin->section_names + cubin->sections[section].sh_name;
    return strncmp(name, prefix, strlen(prefix)) == 0 ? name + strlen(prefix) : NULL;
}

#include "checker/sources/footprint/cubin.h"

#include <string.h>

ck_cubin ck_cubin_of(const Sanitizer_ResourceModuleData *data) {
    const Elf64_Ehdr *header = (const void *)data->pCubin;
    if (header == NULL || data->cubinSize < sizeof *header ||
        memcmp(header->e_ident, ELFMAG, SELFMAG) != 0 || header->e_shstrndx >= header->e_shnum ||
        header->e_shoff + header->e_shnum * sizeof(Elf64_Shdr) > data->cubinSize) {
        return (ck_cubin){0};
    }
    const Elf64_Shdr *sections = (const void *)(data->pCubin + header->e_shoff);
    return (ck_cubin){data->pCubin, sections, header->e_shnum,
                      data->pCubin + sections[header->e_shstrndx].sh_offset};
}

const char *ck_section_name_after(const ck_cubin *cubin, int section, const char *prefix) {
    if (section >= cubin->count) {
        return NULL;
    }
    const char *name = cubin->section_names + cubin->sections[section].sh_name;
    return strncmp(name, prefix, strlen(prefix)) == 0 ? name + strlen(prefix) : NULL;
}

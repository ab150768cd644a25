#include "checker/interpose/imports.h"

#include "checker/engine/index.h"

#include <dlfcn.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

// The page stays writable: other threads may be binding its other entries.
static void overwrite(void **slot, void *value) {
    const int64_t page = sysconf(_SC_PAGESIZE);
    if (mprotect(ck_address((int64_t)slot / page * page), page, PROT_READ | PROT_WRITE) == 0) {
        *slot = value;
    }
}

// What a lazy import would be bound to. With two versions of a vendor's library in the process,
// only the loader knows.
static void *definition_of(ck_modules all, const char *name) {
    void *first = NULL;
    int libraries = 0;
    for (int i = 0; i < all.count; i++) {
        void *function = ck_module_function(&all.items[i], name);
        libraries += function != NULL && all.items[i].owner == CK_OF_LIBRARY;
        first = first != NULL ? first : function;
    }
    return libraries > 1 ? NULL : first;
}

// NULL where the slot holds something else, such as a stub or another function of the program's
// choice.
static void *bound_function(ck_modules all, const char *name, void *value) {
    for (int i = 0; i < all.count; i++) {
        if (ck_module_function(&all.items[i], name) == value) {
            return value;
        }
    }
    return NULL;
}

static void divert_table(ck_diversion diversion, ck_modules all, const ck_module *module,
                         int table_tag, int size_tag) {
    const ElfW(Rela) *relocations = ck_module_table(module, table_tag);
    const ElfW(Sym) *symbols = ck_module_table(module, DT_SYMTAB);
    const char *names = ck_module_table(module, DT_STRTAB);
    const size_t count = ck_module_entry(module, size_tag) / sizeof *relocations;
    // The relative relocations come first, and a large library has a million of them.
    size_t i = table_tag == DT_RELA ? ck_module_entry(module, DT_RELACOUNT) : 0;
    for (; i < count; i++) {
        const ElfW(Sym) *symbol = &symbols[ELF64_R_SYM(relocations[i].r_info)];
        const char *name = names + symbol->st_name;
        const bool is_own = symbol->st_shndx != SHN_UNDEF;
        if ((is_own && !diversion.may_want_own(name)) || !diversion.may_want(module, name)) {
            continue;
        }
        void **slot = ck_address(module->base + (int64_t)relocations[i].r_offset);
        const bool is_lazy = table_tag == DT_JMPREL && module->range.start <= (int64_t)*slot &&
                             (int64_t)*slot < module->range.end;
        void *real = is_lazy ? definition_of(all, name) : bound_function(all, name, *slot);
        void *replacement = real != NULL ? diversion.replacement(module, name, real) : NULL;
        if (replacement != NULL) {
            overwrite(slot, replacement);
        }
    }
}

void ck_import_replace(const ck_module *importer, const char *name, void *replacement) {
    static const int tags[][2] = {{DT_JMPREL, DT_PLTRELSZ}, {DT_RELA, DT_RELASZ}};
    const ElfW(Sym) *symbols = ck_module_table(importer, DT_SYMTAB);
    const char *names = ck_module_table(importer, DT_STRTAB);
    for (int table = 0; table < 2; table++) {
        const ElfW(Rela) *relocations = ck_module_table(importer, tags[table][0]);
        const size_t count = ck_module_entry(importer, tags[table][1]) / sizeof *relocations;
        for (size_t i = 0; i < count; i++) {
            if (strcmp(names + symbols[ELF64_R_SYM(relocations[i].r_info)].st_name, name) == 0) {
                overwrite((void **)ck_address(importer->base + (int64_t)relocations[i].r_offset),
                          replacement);
            }
        }
    }
}

// Where a program that is not position-independent takes a function's address, all modules get the
// address of its stub. Their calls, the checker's too, would then be diverted with the program's.
static void bypass_stubs(ck_diversion diversion, ck_modules all, const ck_module *module) {
    const ck_module *program = &all.items[0];
    const ElfW(Rela) *relocations = ck_module_table(module, DT_RELA);
    const ElfW(Sym) *symbols = ck_module_table(module, DT_SYMTAB);
    const char *names = ck_module_table(module, DT_STRTAB);
    const size_t count = ck_module_entry(module, DT_RELASZ) / sizeof *relocations;
    for (size_t i = ck_module_entry(module, DT_RELACOUNT); i < count; i++) {
        const ElfW(Sym) *symbol = &symbols[ELF64_R_SYM(relocations[i].r_info)];
        const char *name = names + symbol->st_name;
        void **slot = ck_address(module->base + (int64_t)relocations[i].r_offset);
        const bool has_stub = ELF64_ST_TYPE(symbol->st_info) == STT_FUNC &&
                              ck_range_has(program->range, (int64_t)*slot) &&
                              ck_module_function(program, name) == NULL;
        void *real =
            has_stub && diversion.may_want(program, name) ? definition_of(all, name) : NULL;
        if (real != NULL) {
            overwrite(slot, real);
        }
    }
}

typedef struct {
    ck_diversion diversion;
    uint64_t changes;
    bool done;
} request;

// This runs within dl_iterate_phdr, which keeps other threads from unloading a module.
static int divert_all(struct dl_phdr_info *info, size_t size, void *argument) {
    (void)size;
    static ck_index diverted;
    static uint64_t unloads;
    request *asked = argument;
    ck_modules_refresh();
    const ck_modules all = ck_modules_now();
    asked->done = all.changes == asked->changes && asked->diversion.begin();
    if (!asked->done) {
        return 1;
    }
    if (info->dlpi_subs != unloads) {
        unloads = info->dlpi_subs;
        ck_index_clear(&diverted); // another module may have one's place
    }
    for (int i = 0; i < all.count; i++) {
        const ck_module *module = &all.items[i];
        if (module->owner != CK_OF_PROGRAM && !ck_index_find(&diverted, module->range.start)) {
            bypass_stubs(asked->diversion, all, module);
        }
    }
    for (int i = 0; i < all.count; i++) {
        const ck_module *module = &all.items[i];
        const bool is_new = !ck_index_find(&diverted, module->range.start);
        ck_index_get(&diverted, module->range.start, sizeof(uint64_t));
        if (is_new && module->owner != CK_OF_SYSTEM) {
            divert_table(asked->diversion, all, module, DT_JMPREL, DT_PLTRELSZ);
            divert_table(asked->diversion, all, module, DT_RELA, DT_RELASZ);
        }
    }
    asked->diversion.end();
    return 1;
}

bool ck_imports_divert(ck_diversion diversion, uint64_t changes) {
    request asked = {diversion, changes, false};
    dl_iterate_phdr(divert_all, &asked);
    return asked.done;
}

// dladdr takes the lock that dlopen holds throughout.
uint64_t ck_imports_wait_for_loader(void) {
    const uint64_t changes = ck_modules_changes();
    Dl_info unused;
    dladdr((void *)ck_imports_wait_for_loader, &unused);
    return changes;
}

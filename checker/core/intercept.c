#include "checker/core/intercept.h"

#include "checker/core/dispatch.h"
#include "checker/core/driver.h"
#include "checker/core/log.h"
#include "checker/order/memory.h"

#include <dlfcn.h>
#include <ffi.h>
#include <link.h>
#include <stdatomic.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

static const char *const foreign_modules[] = {
    "libcuda",
    "libcufft",
    "libcublas",
    "libcusolver",
    "libcusparse",
    "libcurand",
    "libcupti",
    "libcudnn",
    "libnccl",
    "libnv",
    "libomp.",
    "libomptarget",
    "libmpi.",
    "libmpi_",
    "libmpich",
    "libmpifort",
    "libuc",
    "mca_",
    "libLLVM",
    "libhwloc",
    "libopen-",
    "libfabric",
    "libshakedown_check",
};

typedef struct {
    char *path;
    int64_t base;
    const ElfW(Phdr) * headers;
    int header_count;
} module;

typedef CK_LIST(module) module_list;

static int list_module(struct dl_phdr_info *info, size_t size, void *argument) {
    (void)size;
    const module found = {ck_allocated(strdup(info->dlpi_name)), (int64_t)info->dlpi_addr,
                          info->dlpi_phdr, info->dlpi_phnum};
    CK_APPEND(*(module_list *)argument, found);
    return 0;
}

static module_list list_modules(void) {
    module_list modules = {0};
    dl_iterate_phdr(list_module, &modules);
    return modules;
}

static void free_modules(module_list modules) {
    for (int i = 0; i < modules.count; i++) {
        free(modules.items[i].path);
    }
    free(modules.items);
}

static bool is_foreign(const module *candidate) {
    const char *name = basename(candidate->path);
    for (size_t i = 0; i < sizeof foreign_modules / sizeof *foreign_modules; i++) {
        if (strncmp(name, foreign_modules[i], strlen(foreign_modules[i])) == 0) {
            return true;
        }
    }
    return false;
}

// A plug-in's libraries may be outside the global scope, so each library is asked in turn.
void *ck_find_symbol(const char *name) {
    void *symbol = dlsym(RTLD_NEXT, name);
    const module_list modules = symbol == NULL ? list_modules() : (module_list){0};
    for (int i = 0; symbol == NULL && i < modules.count; i++) {
        const char *path = modules.items[i].path;
        const bool asked = is_foreign(&modules.items[i]) && !strstr(path, "libshakedown_check");
        void *handle = asked ? dlopen(path, RTLD_LAZY | RTLD_NOLOAD) : NULL;
        if (handle != NULL) {
            symbol = dlsym(handle, name);
            dlclose(handle);
        }
    }
    free_modules(modules);
    return symbol;
}

static void enter(ffi_cif *signature, void *result, void **arguments, void *routine) {
    (void)signature;
    ck_call call = {.routine = routine};
    for (int i = 0; i < CK_WORDS; i++) {
        call.words[i] = *(int64_t *)arguments[i];
    }
    for (int i = 0; i < CK_REALS; i++) {
        call.reals[i] = *(double *)arguments[CK_WORDS + i];
    }
    ck_dispatch(&call);
    *(int64_t *)result = call.result;
}

void *ck_intercept_stub(ck_routine *routine) {
    static ffi_type *types[CK_WORDS + CK_REALS];
    static ffi_cif signature;
    if (types[0] == NULL) {
        for (int i = 0; i < CK_WORDS + CK_REALS; i++) {
            types[i] = i < CK_WORDS ? &ffi_type_sint64 : &ffi_type_double;
        }
        ffi_prep_cif(&signature, FFI_DEFAULT_ABI, CK_WORDS + CK_REALS, &ffi_type_sint64, types);
    }
    void *code = NULL;
    ffi_closure *closure = ck_allocated(ffi_closure_alloc(sizeof *closure, &code));
    ffi_prep_closure_loc(closure, &signature, enter, routine, code);
    return code;
}

static const ElfW(Phdr) * find_header(const module *owner, ElfW(Word) type) {
    for (int i = 0; i < owner->header_count; i++) {
        if (owner->headers[i].p_type == type) {
            return &owner->headers[i];
        }
    }
    return NULL;
}

static int64_t dynamic_entry(const module *owner, int tag) {
    const ElfW(Phdr) *header = find_header(owner, PT_DYNAMIC);
    const ElfW(Dyn) *entry = header ? ck_address(owner->base + (int64_t)header->p_vaddr) : NULL;
    for (; entry != NULL && entry->d_tag != DT_NULL; entry++) {
        if (entry->d_tag == tag) {
            return (int64_t)entry->d_un.d_val;
        }
    }
    return 0;
}

// The loader has added the base to these, except in the kernel's own module.
static void *dynamic_table(const module *owner, int tag) {
    const int64_t address = dynamic_entry(owner, tag);
    return ck_address(address < owner->base ? address + owner->base : address);
}

// The page stays writable: other threads may be binding its other entries.
static void overwrite(int64_t slot, void *value) {
    const int64_t page = sysconf(_SC_PAGESIZE);
    if (mprotect(ck_address(slot / page * page), page, PROT_READ | PROT_WRITE) != 0) {
        perror("shakedown check: mprotect");
        abort();
    }
    *(void **)ck_address(slot) = value;
}

static int divert_imports(const module *owner, int table_tag, int size_tag) {
    const ElfW(Rela) *relocations = dynamic_table(owner, table_tag);
    const ElfW(Sym) *symbols = dynamic_table(owner, DT_SYMTAB);
    const char *names = dynamic_table(owner, DT_STRTAB);
    const size_t count = dynamic_entry(owner, size_tag) / sizeof *relocations;
    int diverted = 0;
    for (size_t i = 0; i < count; i++) {
        const ElfW(Sym) *symbol = &symbols[ELF64_R_SYM(relocations[i].r_info)];
        if (symbol->st_shndx != SHN_UNDEF || ELF64_ST_TYPE(symbol->st_info) != STT_FUNC) {
            continue;
        }
        void *stub = ck_dispatch_stub_for(names + symbol->st_name);
        if (stub != NULL) {
            overwrite(owner->base + (int64_t)relocations[i].r_offset, stub);
            diverted++;
        }
    }
    return diverted;
}

static int count_loads(struct dl_phdr_info *info, size_t size, void *loads) {
    (void)size;
    *(unsigned long long *)loads = info->dlpi_adds;
    return 1;
}

// Waits for a module that another thread is still loading.
static bool is_ready(const module *candidate) {
    const char *path = candidate->path[0] == '\0' ? NULL : candidate->path;
    void *handle = dlopen(path, RTLD_LAZY | RTLD_NOLOAD);
    return handle != NULL && dlclose(handle) == 0;
}

// This runs outside the checker's lock, as the loader holds its own while it runs constructors.
void ck_intercept_modules(void) {
    static atomic_ullong loads_seen;
    unsigned long long loads = 0;
    dl_iterate_phdr(count_loads, &loads);
    if (atomic_exchange(&loads_seen, loads) == loads) {
        return;
    }
    ck_driver_find_routines();
    const module_list modules = list_modules();
    for (int i = 0; i < modules.count; i++) {
        const module *candidate = &modules.items[i];
        if (is_foreign(candidate) || !is_ready(candidate)) {
            continue;
        }
        const int calls = divert_imports(candidate, DT_JMPREL, DT_PLTRELSZ);
        if (calls + divert_imports(candidate, DT_RELA, DT_RELASZ) > 0) {
            ck_lock();
            ck_log("module\t%s", ck_module_path(candidate->path));
            ck_unlock();
        }
    }
    free_modules(modules);
}

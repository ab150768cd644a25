#include "checker/interpose/modules.h"

#include "checker/engine/index.h"
#include "checker/engine/memory.h"

#include <fnmatch.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>

// Whole names, so that a user's libnvec or libcuda_tools is the program's.
static const char *const vendors[] = {
    [CK_OF_SYSTEM] = "@(lib@(c|m|dl|rt|pthread|gcc_s|ffi|omp|omp5|iomp5|gomp|shakedown_check)|"
                     "ld-linux*|linux-vdso|lib@([altm]san|hwasan|ubsan|clang_rt.*|jemalloc|"
                     "tcmalloc?(_*)|mimalloc?(-*)|tbbmalloc?(_proxy)))",
    [CK_OF_CUDA] = "lib@(cuda|cudart|cupti|nvidia-*|sanitizer-public|nvrtc|nvrtc-builtins|"
                   "nvJitLink|nvvm)",
    [CK_OF_OFFLOAD] = "lib@(omptarget?(.rtl.*)|gomp-plugin-*|LLVM?(-+([0-9])|Offload))",
    [CK_OF_LIBRARY] = "lib@(cublas?(Lt|mp)|cufft?(w|Mp)|cusolver?(Mg|Mp)|cusparse?(Lt)|curand|"
                      "cudss|cutensor?(Mg)|nccl|cudnn?(_@(adv|cnn|ops|graph|heuristic|engines)*))",
    [CK_OF_MPI] = "@(lib@(mpi?(ch)?(fort|cxx)?(_@(abi|cray|gnu*|intel|nvidia|aocc|amd))|"
                  "mpi_@(cxx|mpifh|usempi*|gtl_cuda)|uc[cmpst]|fabric|hwloc|pmix|open-@(pal|rte)|"
                  "uc[mt]_@(cuda|ib|cma|rdmacm|xpmem|knem)*|mca_common_*)|mca_*)",
};

enum {
    VERSION_HIDDEN = 0x8000
};

typedef struct {
    uint64_t key;
    const char *path;
    const char *name;
    ck_owner owner;
} known_file;

typedef CK_LIST(ck_module) module_list;

// Older lists may still be in use.
typedef struct snapshot {
    ck_modules modules;
    const struct snapshot *older;
} snapshot;

static const snapshot none;
static _Atomic(const snapshot *) latest = &none;

// Python's wheels add a hash to the names of the libraries that they bring.
static void find_name(const char *path, char name[NAME_MAX + 1]) {
    snprintf(name, NAME_MAX + 1, "%s", basename(path));
    char *suffix = strstr(name, ".so");
    if (suffix != NULL) {
        *suffix = '\0';
    }
    char *hash = strrchr(name, '-');
    if (hash != NULL && strlen(hash + 1) == 8 && strspn(hash + 1, "0123456789abcdef") == 8) {
        *hash = '\0';
    }
}

ck_owner ck_owner_of_file(const char *path) {
    char name[NAME_MAX + 1];
    find_name(path, name);
    ck_owner found = CK_OF_PROGRAM;
    for (ck_owner owner = CK_OF_SYSTEM; owner <= CK_OF_MPI; owner++) {
        found = fnmatch(vendors[owner], name, FNM_EXTMATCH) == 0 ? owner : found;
    }
    return found;
}

static const known_file *describe_file(const char *path) {
    static ck_index files;
    known_file *file = ck_index_get(&files, ck_key_of_text(0, path), sizeof *file);
    if (file->path == NULL) {
        file->path = ck_allocated(strdup(path));
        char name[NAME_MAX + 1];
        find_name(path, name);
        file->name = ck_allocated(strdup(name));
        file->owner = ck_owner_of_file(path);
    }
    return file;
}

static int list_module(struct dl_phdr_info *info, size_t size, void *list) {
    (void)size;
    const known_file *file = describe_file(info->dlpi_name);
    ck_module module = {
        {INT64_MAX, 0}, (int64_t)info->dlpi_addr, file->path, file->name, .owner = file->owner};
    module.headers = info->dlpi_phdr;
    module.header_count = info->dlpi_phnum;
    for (int i = 0; i < info->dlpi_phnum; i++) {
        const ElfW(Phdr) *header = &info->dlpi_phdr[i];
        const int64_t start = module.base + (int64_t)header->p_vaddr;
        if (header->p_type == PT_DYNAMIC) {
            module.dynamic = ck_address(start);
        } else if (header->p_type == PT_LOAD) {
            module.range.start = ck_least(module.range.start, start);
            module.range.end = ck_greatest(module.range.end, start + (int64_t)header->p_memsz);
        }
    }
    CK_APPEND(*(module_list *)list, module);
    return 0;
}

static int read_changes(struct dl_phdr_info *info, size_t size, void *changes) {
    (void)size;
    *(uint64_t *)changes = info->dlpi_adds + info->dlpi_subs;
    return 1;
}

uint64_t ck_modules_changes(void) {
    uint64_t changes = 0;
    dl_iterate_phdr(read_changes, &changes);
    return changes;
}

static bool are_alike(ck_modules left, ck_modules right) {
    bool alike = left.count == right.count;
    for (int i = 0; i < left.count && alike; i++) {
        alike = left.items[i].path == right.items[i].path &&
                left.items[i].dynamic == right.items[i].dynamic &&
                left.items[i].headers == right.items[i].headers &&
                left.items[i].range.end == right.items[i].range.end;
    }
    return alike;
}

// The loader's lock keeps other threads out of here.
static int renew(struct dl_phdr_info *info, size_t size, void *unused) {
    (void)size;
    (void)unused;
    const uint64_t changes = info->dlpi_adds + info->dlpi_subs;
    if (changes == latest->modules.changes) {
        return -1;
    }
    module_list list = {0};
    dl_iterate_phdr(list_module, &list);
    snapshot *next = CK_NEW(snapshot);
    *next = (snapshot){{list.items, list.count, changes}, latest};
    // A program may load and unload a plug-in again and again.
    if (latest->older != NULL && are_alike(next->modules, latest->older->modules)) {
        next->modules.items = latest->older->modules.items;
        free(list.items);
    }
    latest = next;
    return 1;
}

bool ck_modules_refresh(void) {
    return dl_iterate_phdr(renew, NULL) > 0;
}

ck_modules ck_modules_now(void) {
    return latest->modules;
}

const ck_module *ck_module_at(const void *address) {
    const ck_modules all = ck_modules_now();
    for (int i = 0; i < all.count; i++) {
        const ck_range range = all.items[i].range;
        if (range.start <= (int64_t)address && (int64_t)address < range.end) {
            return &all.items[i];
        }
    }
    return NULL;
}

int64_t ck_module_entry(const ck_module *module, int tag) {
    for (const ElfW(Dyn) *entry = module->dynamic; entry && entry->d_tag != DT_NULL; entry++) {
        if (entry->d_tag == tag) {
            return (int64_t)entry->d_un.d_val;
        }
    }
    return 0;
}

// The loader has added the base to these, except in the kernel's own module.
const void *ck_module_table(const ck_module *module, int tag) {
    const int64_t address = ck_module_entry(module, tag);
    return ck_address(address != 0 && address < module->base ? address + module->base : address);
}

// The C library chooses some routines for the processor. Another module's chooser may not be ready
// to run, and elsewhere than on x86-64 it takes arguments.
static void *definition_of(const ck_module *module, const ElfW(Sym) * symbol) {
    void *address = ck_address(module->base + (int64_t)symbol->st_value);
#ifdef __x86_64__
    if (ELF64_ST_TYPE(symbol->st_info) == STT_GNU_IFUNC && strcmp(module->name, "libc") == 0) {
        return ((void *(*)(void))address)();
    }
#endif
    return ELF64_ST_TYPE(symbol->st_info) == STT_FUNC ? address : NULL;
}

static void *function_at(const ck_module *module, uint32_t number, const char *name) {
    const ElfW(Sym) *symbol = (const ElfW(Sym) *)ck_module_table(module, DT_SYMTAB) + number;
    const char *names = ck_module_table(module, DT_STRTAB);
    const ElfW(Half) *versions = ck_module_table(module, DT_VERSYM);
    const bool found = symbol->st_shndx != SHN_UNDEF &&
                       (versions == NULL || (versions[number] & VERSION_HIDDEN) == 0) &&
                       strcmp(names + symbol->st_name, name) == 0;
    return found ? definition_of(module, symbol) : NULL;
}

// The table is: buckets, first symbol, filter words, shift; the filter; the buckets; the hashes.
static void *find_by_gnu_hash(const ck_module *module, const uint32_t *table, const char *name) {
    uint32_t hash = 5381;
    for (const char *letter = name; *letter != '\0'; letter++) {
        hash = 33 * hash + (unsigned char)*letter;
    }
    const uint32_t *buckets = table + 4 + 2 * (size_t)table[2];
    const uint32_t *hashes = buckets + table[0];
    void *function = NULL;
    for (uint32_t number = buckets[hash % table[0]]; number != 0 && function == NULL; number++) {
        const uint32_t entry = hashes[number - table[1]];
        function = (entry | 1) == (hash | 1) ? function_at(module, number, name) : NULL;
        if (entry & 1) {
            break;
        }
    }
    return function;
}

void *ck_module_function(const ck_module *module, const char *name) {
    const uint32_t *gnu_table = ck_module_table(module, DT_GNU_HASH);
    if (gnu_table != NULL) {
        return find_by_gnu_hash(module, gnu_table, name);
    }
    // The older table's second word is the number of symbols.
    const uint32_t *table = ck_module_table(module, DT_HASH);
    void *function = NULL;
    for (uint32_t number = 1; table != NULL && number < table[1] && function == NULL; number++) {
        function = function_at(module, number, name);
    }
    return function;
}

void *ck_find_function(const char *name) {
    const ck_modules all = ck_modules_now();
    void *function = NULL;
    for (int i = 0; i < all.count && function == NULL; i++) {
        function = ck_module_function(&all.items[i], name);
    }
    return function;
}

void *ck_find_function_beside(const void *known, const char *name) {
    const ck_module *module = ck_module_at(known);
    return module != NULL ? ck_module_function(module, name) : NULL;
}

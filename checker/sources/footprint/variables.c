#include "checker/sources/footprint/variables.h"

#include "checker/engine/index.h"
#include "checker/engine/memory.h"
#include "checker/process/queue.h"
#include "checker/sources/blocks.h"
#include "checker/sources/cuda/calls.h"
#include "checker/sources/footprint/cubin.h"

#include <string.h>

typedef struct {
    void *module;
    void *context;
    int site;
    char *name;
} variable;

typedef struct {
    uint64_t module;
    CK_LIST(int64_t) addresses;
} module_record;

static ck_index modules;

// The launch that loaded the module comes before their addresses are known.
static _Thread_local ck_place *place;
static _Thread_local CK_LIST(variable) noted;

// The compilers', and those of GCC's libraries for the device, which every region may write.
static bool is_runtimes(const char *name) {
    if (strstr(name, "_MOD_") != NULL) {
        return false; // gfortran's __module_MOD_variable
    }
    static const char *const prefixes[] = {
        "$",     "__",          "gomp_",       "goacc_",       "_gfortran",
        "errno", "impure_data", "atomic_lock", "default_lock",
    };
    for (size_t i = 0; i < sizeof prefixes / sizeof *prefixes; i++) {
        if (strncmp(name, prefixes[i], strlen(prefixes[i])) == 0) {
            return true;
        }
    }
    return false;
}

static void note_symbols(const ck_cubin *cubin, ck_symbols symbols, variable like) {
    for (size_t i = 0; i < symbols.count; i++) {
        const Elf64_Sym *symbol = &symbols.items[i];
        const char *name = symbols.names + symbol->st_name;
        const bool is_global = ck_section_name_after(cubin, symbol->st_shndx, ".nv.global") != NULL;
        if (is_global && symbol->st_size > 0 && !is_runtimes(name)) {
            like.name = ck_allocated(strdup(name));
            CK_APPEND(noted, like);
        }
    }
}

void ck_variables_note(const Sanitizer_ResourceModuleData *data, int site) {
    const ck_cubin cubin = ck_cubin_of(data->pCubin, data->cubinSize);
    for (int i = 0; i < cubin.count; i++) {
        note_symbols(&cubin, ck_symbols_of(&cubin, i),
                     (variable){data->module, data->context, .site = site});
    }
    if (noted.count > 0 && place == NULL) {
        place = ck_place_keep();
    }
}

static void locate(const variable *sought) {
    int64_t start = 0;
    size_t bytes = 0;
    if (CK_CUDA(cuModuleGetGlobal_v2, &start, &bytes, sought->module, sought->name) != 0 ||
        ck_block_at(start) != NULL) {
        return;
    }
    const ck_block block = {{start, start + (int64_t)bytes},
                            CK_ON_DEVICE,
                            sought->context,
                            .device = -1,
                            .is_variable = true};
    const ck_event event = ck_block_enter(block, sought->site, 0, sought->name);
    ck_place_add(place, &event);
    module_record *record = ck_index_get(&modules, (uintptr_t)sought->module, sizeof *record);
    CK_APPEND(record->addresses, start);
}

void ck_variables_locate(void) {
    for (int i = 0; i < noted.count; i++) {
        locate(&noted.items[i]);
        free(noted.items[i].name);
    }
    noted.count = 0;
    if (place != NULL) {
        ck_place_close(place);
        place = NULL;
    }
}

void ck_variables_forget(void *module) {
    module_record *record = ck_index_find(&modules, (uintptr_t)module);
    if (record == NULL) {
        return;
    }
    for (int i = 0; i < record->addresses.count; i++) {
        ck_block *block = ck_cuda_block_at(record->addresses.items[i]);
        if (block != NULL) {
            ck_block_remove(block, 0);
        }
    }
    free(record->addresses.items);
    ck_index_remove(&modules, (uintptr_t)module);
}

#include "checker/sources/footprint/functions.h"

#include "checker/engine/index.h"
#include "checker/engine/memory.h"
#include "checker/process/lock.h"
#include "checker/process/log.h"
#include "checker/process/sites.h"
#include "checker/sources/footprint/cubin.h"

#include <string.h>

enum {
    IS_ENTRY = 0x10, // in a symbol's st_other
};

struct ck_module_code {
    uint64_t module;
    char *image;
    size_t bytes;
    char suffix[24]; // of its file, once it is saved
    ck_index functions;
    ck_code_traits of_any_function;
    bool is_of_gcc;
    bool has_located_callees;
    bool is_unloaded;
};

static ck_index modules;
static CK_LIST(uint64_t) unloaded;
static CK_LIST(const ck_function *) located;

static ck_function *find(const ck_module_code *own, const char *name) {
    return own != NULL && name != NULL ? ck_index_find(&own->functions, ck_key_of_text(0, name))
                                       : NULL;
}

static void add_functions(ck_module_code *own, const ck_cubin *cubin, int major) {
    for (int i = 0; i < cubin->count; i++) {
        const char *name = ck_section_name_after(cubin, i, ".text.");
        if (name == NULL) {
            continue;
        }
        const Elf64_Shdr *section = &cubin->sections[i];
        ck_function *function =
            ck_index_get(&own->functions, ck_key_of_text(0, name), sizeof *function);
        own->is_of_gcc |= strstr(name, "$_omp_fn$") != NULL;
        function->name = name;
        function->module = own;
        function->code = (ck_machine_code){cubin->image + section->sh_offset,
                                           (int)(section->sh_size / CK_INSTRUCTION_BYTES), major};
        function->traits = ck_machine_code_traits(function->code);
        ck_code_traits_add(&own->of_any_function, function->traits);
    }
}

static void mark_kernels(const ck_module_code *own, const ck_cubin *cubin, int section) {
    const ck_symbols symbols = ck_symbols_of(cubin, section);
    for (size_t i = 0; i < symbols.count; i++) {
        ck_function *function = symbols.items[i].st_other & IS_ENTRY
                                    ? find(own, symbols.names + symbols.items[i].st_name)
                                    : NULL;
        if (function != NULL) {
            function->is_kernel = true;
        }
    }
}

static void describe_kernels(const ck_module_code *own, const ck_cubin *cubin) {
    for (int i = 0; i < cubin->count; i++) {
        ck_function *kernel = find(own, ck_section_name_after(cubin, i, ".nv.shared."));
        if (kernel != NULL) {
            kernel->shared_end = (int64_t)cubin->sections[i].sh_size;
            kernel->shared_alignment = ck_greatest((int64_t)cubin->sections[i].sh_addralign, 1);
        }
        mark_kernels(own, cubin, i);
    }
}

static void free_unloaded(void) {
    int kept = 0;
    for (int i = 0; i < located.count; i++) {
        if (!located.items[i]->module->is_unloaded) {
            located.items[kept++] = located.items[i];
        }
    }
    located.count = kept;
    for (int i = 0; i < unloaded.count; i++) {
        ck_module_code *own = ck_index_find(&modules, unloaded.items[i]);
        ck_index_clear(&own->functions);
        free(own->image);
        ck_index_remove(&modules, unloaded.items[i]);
    }
    unloaded.count = 0;
}

void ck_functions_read(const Sanitizer_ResourceModuleData *data, int major) {
    free_unloaded();
    if (ck_cubin_of(data->pCubin, data->cubinSize).count == 0) {
        return;
    }
    ck_module_code *own = ck_index_get(&modules, (uintptr_t)data->module, sizeof *own);
    own->bytes = data->cubinSize;
    own->image = memcpy(ck_allocated(malloc(own->bytes)), data->pCubin, own->bytes);
    const ck_cubin cubin = ck_cubin_of(own->image, own->bytes);
    add_functions(own, &cubin, major);
    describe_kernels(own, &cubin);
}

static ck_module_code *code_of(void *module) {
    ck_module_code *own = ck_index_find(&modules, (uintptr_t)module);
    return own != NULL && !own->is_unloaded ? own : NULL;
}

void ck_functions_forget(void *module) {
    ck_module_code *own = code_of(module);
    if (own != NULL) {
        own->is_unloaded = true;
        CK_APPEND(unloaded, own->module);
    }
}

const ck_function *ck_function_named(void *module, const char *name) {
    return find(code_of(module), name);
}

bool ck_is_of_gcc(void *module) {
    const ck_module_code *own = code_of(module);
    return own != NULL && own->is_of_gcc;
}

ck_code_traits ck_function_traits(const ck_function *function) {
    return function->traits.calls_out ? function->module->of_any_function : function->traits;
}

static void locate(ck_function *function) {
    uint64_t start = 0;
    uint64_t bytes = 0;
    void *module = ck_address((int64_t)function->module->module);
    if (function->start == 0 && CK_IGNORED(ck_sanitizer.sanitizerGetFunctionPcAndSize(
                                    module, function->name, &start, &bytes)) == 0) {
        function->start = (int64_t)start;
        CK_APPEND(located, function); // NOLINT(bugprone-sizeof-expression)
    }
}

static void locate_callee(void *record, void *unused) {
    (void)unused;
    if (!((ck_function *)record)->is_kernel) {
        locate(record);
    }
}

void ck_functions_locate(void *module, const char *kernel) {
    ck_function *function = find(code_of(module), kernel);
    if (function == NULL) {
        return;
    }
    locate(function);
    if (function->traits.calls_out && !function->module->has_located_callees) {
        function->module->has_located_callees = true;
        ck_index_each(&function->module->functions, locate_callee, NULL);
    }
}

const ck_function *ck_function_at(int64_t pc) {
    for (int i = located.count - 1; i >= 0; i--) {
        const ck_function *function = located.items[i];
        const int64_t offset = pc - function->start;
        if (offset >= 0 && offset < (int64_t)function->code.count * CK_INSTRUCTION_BYTES) {
            return function;
        }
    }
    return NULL;
}

const ck_function *ck_function_near(unsigned low_pc) {
    for (int i = located.count - 1; i >= 0; i--) {
        const ck_function *function = located.items[i];
        const unsigned offset = low_pc - (unsigned)function->start;
        if (offset < (unsigned)function->code.count * CK_INSTRUCTION_BYTES) {
            return function;
        }
    }
    return NULL;
}

static void save(ck_module_code *own) {
    static int saved;
    snprintf(own->suffix, sizeof own->suffix, "%d.cubin", ++saved);
    ck_log_save(own->suffix, own->image, own->bytes);
}

int ck_site_in_function(int site, const ck_function *function, int64_t offset) {
    if (function->module->suffix[0] == '\0') {
        save(function->module);
    }
    return ck_site_in_kernel(site, function->module->suffix, function->name, offset);
}

int ck_site_at_instruction(int site, int64_t pc) {
    const ck_function *function = ck_function_at(pc);
    return function != NULL ? ck_site_in_function(site, function, pc - function->start) : site;
}

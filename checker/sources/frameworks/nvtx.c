// NVTX's ranges, and its annotations of memory pools. NVTX_INJECTION64_PATH names this library.
#include "checker/engine/memory.h"
#include "checker/interpose/modules.h"
#include "checker/process/labels.h"
#include "checker/sources/frameworks/entry.h"
#include "checker/sources/frameworks/nvtx_types.h"
#include "checker/sources/frameworks/pools.h"
#include "checker/sources/operation.h"

#include <string.h>

// Thrust and CUB put a range around each algorithm, which the stack names already.
static const char domain_of_cccl[] = "CCCL";
static const char any_domain[] = "";

// A registered string's handle is its text.
static const char *text_of(uint32_t type, const void *message) {
    const bool is_text = type == CK_NVTX_ASCII || type == CK_NVTX_REGISTERED;
    return is_text && message != NULL ? message : "";
}

static const char *register_string(const void *domain, const char *text) {
    (void)domain;
    return ck_allocated(strdup(text));
}

static const char *create_domain(const char *name) {
    return strcmp(name, domain_of_cccl) == 0 ? domain_of_cccl : any_domain;
}

static bool is_programs(const void *domain) {
    return domain != domain_of_cccl && ck_operation_now() == NULL;
}

static int push_in_domain(const void *domain, const ck_nvtx_event *event) {
    const char *name = text_of(event->message_type, event->message);
    return is_programs(domain) ? ck_label_begin(CK_NAMES_RANGE, name) : 0;
}

static int pop_in_domain(const void *domain) {
    return is_programs(domain) ? ck_label_end() : 0;
}

static int push_event(const ck_nvtx_event *event) {
    return push_in_domain(NULL, event);
}

static int push_text(const char *name) {
    return push_event(&(ck_nvtx_event){.message_type = CK_NVTX_ASCII, .message = name});
}

static int push_wide_text(const void *name) {
    (void)name;
    return push_text("");
}

static int pop(void) {
    return pop_in_domain(NULL);
}

CK_EXPORTED int InitializeInjectionNvtx2(const ck_nvtx_callbacks *(*export_table)(uint32_t)) {
    const ck_nvtx_callbacks *callbacks = export_table(CK_NVTX_CALLBACKS);
    void ***core = NULL;
    void ***domains = NULL;
    if (callbacks == NULL || !callbacks->function_table(CK_NVTX_CORE, &core, &(unsigned){0}) ||
        !callbacks->function_table(CK_NVTX_DOMAINS, &domains, &(unsigned){0})) {
        return 0;
    }
    *core[CK_NVTX_PUSH_EVENT] = (void *)push_event;
    *core[CK_NVTX_PUSH_TEXT] = (void *)push_text;
    *core[CK_NVTX_PUSH_WIDE_TEXT] = (void *)push_wide_text;
    *core[CK_NVTX_POP] = (void *)pop;
    *domains[CK_NVTX_PUSH_IN_DOMAIN] = (void *)push_in_domain;
    *domains[CK_NVTX_POP_IN_DOMAIN] = (void *)pop_in_domain;
    *domains[CK_NVTX_REGISTER_STRING] = (void *)register_string;
    *domains[CK_NVTX_CREATE_DOMAIN] = (void *)create_domain;
    return 1;
}

// The handle of a heap or of a region is its first address.
static ck_range range_of(const ck_nvtx_range *given) {
    return (ck_range){given->start, given->start + given->bytes};
}

static int64_t register_heap(const void *domain, const ck_nvtx_heap *heap) {
    (void)domain;
    if (heap->usage != CK_NVTX_SUBALLOCATOR || heap->type != CK_NVTX_VIRTUAL) {
        return -1;
    }
    CK_FROM_HOOK(ck_pool_begin(range_of(heap->range)));
    return heap->range->start;
}

static void unregister_heap(const void *domain, int64_t heap) {
    (void)domain;
    CK_FROM_HOOK(ck_pool_end(heap));
}

static void reset_heap(const void *domain, int64_t heap) {
    (void)domain;
    CK_FROM_HOOK(ck_pool_reset(heap));
}

static const void *element_of(ck_nvtx_elements elements, size_t i) {
    return elements.first + i * elements.stride;
}

static void register_regions(const void *domain, const ck_nvtx_new_regions *batch) {
    (void)domain;
    for (size_t i = 0; batch->type == CK_NVTX_VIRTUAL && i < batch->ranges.count; i++) {
        const ck_range block = range_of(element_of(batch->ranges, i));
        CK_FROM_HOOK(ck_pool_add_block(block));
        if (batch->handles != NULL) {
            batch->handles[i] = block.start;
        }
    }
}

static void resize_regions(const void *domain, const ck_nvtx_batch *batch) {
    (void)domain;
    for (size_t i = 0; batch->type == CK_NVTX_VIRTUAL && i < batch->elements.count; i++) {
        CK_FROM_HOOK(ck_pool_resize_block(range_of(element_of(batch->elements, i))));
    }
}

static void unregister_regions(const void *domain, const ck_nvtx_batch *batch) {
    (void)domain;
    for (size_t i = 0; i < batch->elements.count; i++) {
        CK_FROM_HOOK(ck_pool_remove_block(*(const int64_t *)element_of(batch->elements, i)));
    }
}

static void name_regions(const void *domain, const ck_nvtx_batch *batch) {
    (void)domain;
    for (size_t i = 0; i < batch->elements.count; i++) {
        const ck_nvtx_name *name = element_of(batch->elements, i);
        CK_FROM_HOOK(ck_pool_name_block(name->region, text_of(name->message_type, name->message)));
    }
}

CK_EXPORTED int InitializeInjectionNvtxExtension(const ck_nvtx_extension *extension) {
    void *const routines[] = {register_heap,  unregister_heap,    reset_heap,  register_regions,
                              resize_regions, unregister_regions, name_regions};
    if (extension->module != CK_NVTX_MEMORY || extension->layout != CK_NVTX_MEMORY_LAYOUT) {
        return 0;
    }
    memcpy((void *)extension->segments[0].slots, (const void *)routines, sizeof routines);
    return 1;
}

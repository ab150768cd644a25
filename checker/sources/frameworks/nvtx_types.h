// What NVTX hands to a tool, by nvtxTypes.h, nvtxExtTypes.h and nvToolsExtMem.h of version 3.
#ifndef CK_SOURCES_FRAMEWORKS_NVTX_TYPES_H
#define CK_SOURCES_FRAMEWORKS_NVTX_TYPES_H

#include <stddef.h>
#include <stdint.h>

enum {
    CK_NVTX_CALLBACKS = 1,

    // Two tables of functions, and places in them.
    CK_NVTX_CORE = 1,
    CK_NVTX_PUSH_EVENT = 8,
    CK_NVTX_PUSH_TEXT = 9,
    CK_NVTX_PUSH_WIDE_TEXT = 10,
    CK_NVTX_POP = 11,
    CK_NVTX_DOMAINS = 5,
    CK_NVTX_PUSH_IN_DOMAIN = 4,
    CK_NVTX_POP_IN_DOMAIN = 5,
    CK_NVTX_REGISTER_STRING = 10,
    CK_NVTX_CREATE_DOMAIN = 12,

    // Types of message.
    CK_NVTX_ASCII = 1,
    CK_NVTX_REGISTERED = 3,

    CK_NVTX_MEMORY = 1,
    CK_NVTX_MEMORY_LAYOUT = 0x0102,
    CK_NVTX_SUBALLOCATOR = 1,
    CK_NVTX_VIRTUAL = 1,
};

typedef struct {
    size_t bytes;
    int (*function_table)(int module, void ****table, unsigned *count);
} ck_nvtx_callbacks;

typedef struct {
    uint32_t other[8];
    uint32_t message_type;
    const void *message;
} ck_nvtx_event;

typedef struct {
    uint16_t version;
    uint16_t bytes;
    uint16_t module;
    uint16_t layout;
    size_t segment_count;
    const struct {
        size_t number;
        size_t slot_count;
        void **slots;
    } *segments;
} ck_nvtx_extension;

typedef struct {
    int64_t bytes;
    int64_t start;
} ck_nvtx_range;

typedef struct {
    uint32_t header[2];
    uint32_t usage;
    uint32_t type;
    size_t range_bytes;
    const ck_nvtx_range *range;
} ck_nvtx_heap;

typedef struct {
    size_t count;
    size_t stride;
    const char *first;
} ck_nvtx_elements;

typedef struct {
    uint32_t header;
    uint32_t type;
    int64_t heap;
    ck_nvtx_elements ranges;
    int64_t *handles; // or NULL
} ck_nvtx_new_regions;

// For resizing, unregistering and naming.
typedef struct {
    uint32_t header;
    uint32_t type;
    ck_nvtx_elements elements;
} ck_nvtx_batch;

typedef struct {
    uint32_t reference_type;
    uint32_t message_type;
    int64_t region;
    const void *message;
} ck_nvtx_name;

#endif

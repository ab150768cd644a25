// Stands in for libgomp's plug-in for NVIDIA's GPUs, for OpenACC. Its device has memory of its own,
// runs the host's code of each region, and does a queue's work at once. The rest is GCC's runtime.
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

#pragma clang diagnostic ignored "-Wunused-parameter"
// NOLINTBEGIN(misc-unused-parameters, readability-identifier-naming)

// From libgomp-plugin.h.
enum {
    RUNS_HOSTS_CODE = 1 << 1,
    HAS_OPENACC = 1 << 3,
    NVIDIA = 5,
    VERSION_OF_GCC_12 = 1,
};

static char queue;

void run_region(void (*region)(void **), void **items) __asm__("__omp_offloading_mock");

#define GIVES(result, type, name, ...)                                                             \
    type GOMP_OFFLOAD_##name(__VA_ARGS__) {                                                        \
        return result;                                                                             \
    }

#define COPIES(name)                                                                               \
    bool GOMP_OFFLOAD_##name(int device, void *to, const void *from, size_t bytes) {               \
        memcpy(to, from, bytes);                                                                   \
        return true;                                                                               \
    }

// clang-format off
GIVES(VERSION_OF_GCC_12, unsigned, version, void)
GIVES("nvptx", const char *, get_name, void)
GIVES(RUNS_HOSTS_CODE | HAS_OPENACC, unsigned, get_caps, void)
GIVES(NVIDIA, int, get_type, void)
GIVES(1, int, get_num_devices, void)
GIVES(true, bool, init_device, int device)
GIVES(true, bool, fini_device, int device)
GIVES(0, int, load_image, void)
GIVES(true, bool, unload_image, void)
GIVES(malloc(bytes), void *, alloc, int device, size_t bytes)
GIVES(&queue, void *, openacc_create_thread_data, int device)
GIVES(0, int, openacc_destroy_thread_data, void *data)
GIVES(0, size_t, openacc_get_property, int device, int property)
GIVES(malloc(1), void *, openacc_async_construct, int device)
GIVES(true, bool, openacc_async_destruct, void *own)
GIVES(1, int, openacc_async_test, void *own)
GIVES(true, bool, openacc_async_synchronize, void *own)
GIVES(true, bool, openacc_async_serialize, void *first, void *second)
COPIES(host2dev)
COPIES(dev2host)
COPIES(openacc_async_host2dev)
COPIES(openacc_async_dev2host)
// clang-format on

bool GOMP_OFFLOAD_free(int device, void *memory) {
    free(memory);
    return true;
}

void GOMP_OFFLOAD_openacc_exec(void (*region)(void **), size_t count, void **on_host,
                               void **on_device) {
    run_region(region, on_device);
}

void GOMP_OFFLOAD_openacc_async_exec(void (*region)(void **), size_t count, void **on_host,
                                     void **on_device) {
    run_region(region, on_device);
}

void GOMP_OFFLOAD_openacc_async_queue_callback(void *own, void (*function)(void *), void *data) {
    function(data);
}

// NOLINTEND(misc-unused-parameters, readability-identifier-naming)

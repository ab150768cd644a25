#include "interop/platform.h"
#include "interop/backend.h"
#include "interop/cuda/check.h"
#include "interop/cuda/queue.h"
#include "offload/device.h"
#include "offload/ranks.h"

#include <cufft.h>
#include <nvtx3/nvToolsExt.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

// OpenMP only says that it has no device. CUDA can tell why.
static _Noreturn void explain_missing_gpu(void) {
    int driver = 0;
    CHECK_CUDA(cudaDriverGetVersion(&driver));
    if (driver == 0) {
        SD_FAIL(SD_EXIT_FAILURE, "no usable GPU: this node has no NVIDIA driver. Run on a GPU "
                                 "node, or build the host preset");
    }
    int count = 0;
    const cudaError_t status = cudaGetDeviceCount(&count);
    if (status != cudaSuccess) {
        const char *visible = getenv("CUDA_VISIBLE_DEVICES");
        SD_FAIL(SD_EXIT_FAILURE, "no usable GPU: %s; CUDA_VISIBLE_DEVICES is '%s'",
                cudaGetErrorString(status), visible == NULL ? "(not set)" : visible);
    }
    const char *policy = getenv("OMP_TARGET_OFFLOAD");
    if (policy != NULL && strcasecmp(policy, "disabled") == 0) {
        SD_FAIL(SD_EXIT_FAILURE, "no usable GPU: OMP_TARGET_OFFLOAD is set to %s", policy);
    }
    struct cudaDeviceProp gpu;
    CHECK_CUDA(cudaGetDeviceProperties(&gpu, 0));
    SD_FAIL(SD_EXIT_FAILURE,
            "no usable GPU: OpenMP can't load this build's code (%s) on the %s, which is sm_%d%d. "
            "See SHAKEDOWN_GPU_ARCHITECTURES and SHAKEDOWN_CUDA_TOOLS in docs/building.md",
            SD_GPU_ARCHITECTURES, gpu.name, gpu.major, gpu.minor);
}

static void describe_libraries(char *text, size_t size) {
    int runtime = 0;
    int driver = 0;
    CHECK_CUDA(cudaRuntimeGetVersion(&runtime));
    CHECK_CUDA(cudaDriverGetVersion(&driver));

    const libraryPropertyType parts[3] = {MAJOR_VERSION, MINOR_VERSION, PATCH_LEVEL};
    int fft[3];
    int blas[3];
    int solver[3];
    for (int i = 0; i < 3; i++) {
        CHECK_CUFFT(cufftGetProperty(parts[i], &fft[i]));
        CHECK_CUBLAS(cublasGetProperty(parts[i], &blas[i]));
        CHECK_CUSOLVER(cusolverGetProperty(parts[i], &solver[i]));
    }
    snprintf(text, size,
             "CUDA %d.%d (driver %d.%d), cuFFT %d.%d.%d, cuBLAS %d.%d.%d, cuSOLVER %d.%d.%d",
             runtime / 1000, runtime % 1000 / 10, driver / 1000, driver % 1000 / 10, fft[0], fft[1],
             fft[2], blas[0], blas[1], blas[2], solver[0], solver[1], solver[2]);
}

// Device numbers can't tell: a scheduler may show each rank a different GPU as number 0.
static int ranks_sharing(const struct cudaDeviceProp *gpu) {
    unsigned hash = 0;
    for (size_t i = 0; i < sizeof gpu->uuid.bytes; i++) {
        hash = 31 * hash + (unsigned char)gpu->uuid.bytes[i];
    }
    sd_group sharers = sd_group_split(sd_node(), (int)(hash >> 1));
    const int count = sharers.size;
    sd_group_free(&sharers);
    return count;
}

void sd_backend_open(sd_platform *platform) {
    if (omp_get_num_devices() == 0) {
        explain_missing_gpu();
    }
    platform->backend = "cuda";
    platform->device_number = sd_device_select();

    struct cudaDeviceProp gpu;
    CHECK_CUDA(cudaGetDeviceProperties(&gpu, sd_cuda_follow_default_device()));
    snprintf(platform->device, sizeof platform->device, "%s", gpu.name);
    snprintf(platform->architecture, sizeof platform->architecture, "sm_%d%d", gpu.major,
             gpu.minor);
    describe_libraries(platform->libraries, sizeof platform->libraries);

    const int sharers = ranks_sharing(&gpu);
    size_t free_bytes = 0;
    size_t total_bytes = 0;
    CHECK_CUDA(cudaMemGetInfo(&free_bytes, &total_bytes));
    platform->device_bytes = (double)free_bytes / sharers;
}

void sd_platform_poll_when_waiting(void) {
    CHECK_CUDA(cudaSetDeviceFlags(cudaDeviceScheduleYield));
}

sd_team_shape sd_platform_team_shape(void) {
    return (sd_team_shape){.most_teams = 8192, .threads = 128};
}

void sd_platform_name_phase(const char *name) {
    static _Thread_local bool named;
    if (named) {
        nvtxRangePop();
    }
    nvtxRangePushA(name);
    named = true;
}

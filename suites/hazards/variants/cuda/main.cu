#include "suites/hazards/variants/cuda/helpers.h"

cudaStream_t first;
cudaStream_t second;

double *device_array(size_t bytes) {
    double *array = NULL;
    cudaMalloc(&array, bytes);
    cudaMemset(array, 0, bytes);
    cudaDeviceSynchronize();
    return array;
}

cublasHandle_t blas_on(cudaStream_t stream) {
    cublasHandle_t handle = NULL;
    cublasCreate(&handle);
    cublasSetStream(handle, stream);
    return handle;
}

int main(int argc, char **argv) {
    const scenario *chosen = choose_scenario(argc, argv);
    cudaStreamCreateWithFlags(&first, cudaStreamNonBlocking);
    cudaStreamCreateWithFlags(&second, cudaStreamNonBlocking);
    chosen->run();
    return cudaDeviceSynchronize();
}

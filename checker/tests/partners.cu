// What the second process does, for the scenarios that have one.
#include "checker/tests/partner.h"
#include "suites/hazards/variants/cuda/driver.h"

SCENARIO(partner_prints_a_size) {
    void *x = NULL;
    size_t bytes = 0;
    cudaIpcOpenMemHandle(&x, message_from_partner<cudaIpcMemHandle_t>(),
                         cudaIpcMemLazyEnablePeerAccess);
    cuMemGetAddressRange(NULL, &bytes, (CUdeviceptr)x);
    printf("%zu\n", bytes);
    cudaIpcCloseMemHandle(x);
}

SCENARIO(partner_waits_for_an_event) {
    cudaEvent_t event = NULL;
    cudaIpcOpenEventHandle(&event, message_from_partner<cudaIpcEventHandle_t>());
    printf("%d\n", cudaEventSynchronize(event));
}

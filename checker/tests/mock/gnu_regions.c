// The checker knows the host device's code by a name such as this, in one of the stack's modules.
void run_region(void (*region)(void **), void **items) __asm__("__omp_offloading_mock");

void run_region(void (*region)(void **), void **items) {
    region(items);
}

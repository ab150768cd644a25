// OpenACC's data clauses, updates and queues, for GCC.
#include "suites/hazards/variants/api.h"
#include "suites/hazards/variants/scenario.h"

#include <stdio.h>
#include <stdlib.h>

enum {
    N = 1 << 15,
    BYTES = N * sizeof(double),
};

// From openacc.h, which Clang's tools lack.
enum {
    acc_async_noval = -1,
    acc_async_sync = -2,
};
void *acc_copyin(void *host, size_t bytes);
void *acc_create(void *host, size_t bytes);
void acc_delete(void *host, size_t bytes);
void acc_wait_all(void);
void acc_wait_async(int awaited, int waiting);
int acc_async_test(int queue);
void *acc_get_cuda_stream(int queue);

static double *x;
static double *y;

static void add_one(double *values, int queue) {
    (void)queue; // for a compiler without OpenACC
#pragma acc parallel loop present(values[0 : N]) async(queue)
    for (int i = 0; i < N; i++) {
        values[i] += 1;
    }
}

SCENARIO(host_reads_before_the_wait) {
#pragma acc data copyin(x[0 : N])
    {
        add_one(x, 1);
#pragma acc update self(x[0 : N]) async(1) // earlier
#pragma acc wait(faulty ? 2 : 1)
        printf("%g\n", x[N / 2]); // nowait-unfinished
#pragma acc wait
    }
}

SCENARIO(update_self_is_missing) {
#pragma acc data copyin(x[0 : N])
    {
        add_one(x, acc_async_sync);
#pragma acc update self(x[0 : N]) if (!faulty)
        printf("%g\n", x[N / 2]); // stale-host-copy
    }
}

SCENARIO(update_device_is_missing) {
#pragma acc data copyin(x[0 : N])
    {
        for (int i = 0; i < N; i++) {
            x[i] = i + 1;
        }
#pragma acc update device(x[0 : N]) if (!faulty)
#pragma acc parallel loop present(x[0 : N]) copyout(y[0 : N]) // stale-device-copy
        for (int i = 0; i < N; i++) {
            y[i] = x[i];
        }
    }
}

SCENARIO(input_is_only_created) {
    (faulty ? acc_create : acc_copyin)(x, BYTES);
#pragma acc parallel loop present(x[0 : N]) copyout(y[0 : N]) // unwritten
    for (int i = 0; i < N; i++) {
        y[i] = x[i];
    }
}

SCENARIO(blocking_update_meets_a_queue) {
#pragma acc enter data copyin(x[0 : N])
    add_one(x, acc_async_noval);
    if (!faulty) {
        acc_wait_all();
    }
#pragma acc update self(x[0 : N]) // nowait-unfinished
}

SCENARIO(two_queues_meet) {
#pragma acc enter data copyin(x[0 : N]) async(1)                // earlier
#pragma acc update self(x[0 : N]) async(2) wait(faulty ? 3 : 1) // nowait-unfinished
#pragma acc wait
}

SCENARIO(data_leaves_too_early) {
    acc_copyin(x, BYTES);
    add_one(x, 100000);
    acc_wait_async(faulty ? 5 : 100000, 2);
    while (!acc_async_test(2)) {
    }
    acc_delete(x, BYTES); // nowait-unfinished
}

SCENARIO(regions_own_copy_is_read_early) {
#pragma acc parallel loop copyout(y[0 : N]) async // earlier
    for (int i = 0; i < N; i++) {
        y[i] = i;
    }
    if (!faulty) {
#pragma acc wait
    }
    printf("%g\n", y[N / 2]); // nowait-unfinished
#pragma acc wait
}

// A mapping is made and ended when its directive is met. Only the copies wait in the queue.
SCENARIO(mappings_do_not_wait) {
    for (int queue = 1; queue <= 4; queue++) {
#pragma acc enter data create(x[0 : N]) async(queue)
#pragma acc parallel loop present(x[0 : N]) create(y[0 : N]) async(queue + 10)
        for (int i = 0; i < N; i++) {
            x[i] = y[i] = queue;
        }
#pragma acc exit data delete (x[0 : N])finalize async(queue + 10)
    }
#pragma acc wait
    puts("done");
}

SCENARIO(cuda_waits_for_the_queues) {
    cudaDeviceSynchronize(); // which starts the mock
#pragma acc data copy(x[0 : N])
    {
        add_one(x, 1);
        cudaDeviceSynchronize();
        add_one(x, 2);
        cudaStreamSynchronize(NULL);
    }
    printf("%g\n", x[N / 2]);
}

#ifndef WITH_MOCK
SCENARIO(library_has_the_wrong_queues_stream) {
    void *blas = NULL;
    cublasCreate_v2(&blas);
#pragma acc data copy(x[0 : N], y[0 : N])
    {
        add_one(y, 2);
#pragma acc wait
        add_one(x, 1);
        cublasSetStream_v2(blas, acc_get_cuda_stream(faulty ? 2 : 1));
#pragma acc host_data use_device(x, y)
        cublasDcopy_v2(blas, N, x, 1, y, 1); // nowait-unfinished
#pragma acc wait
    }
}

SCENARIO(gangs_lack_a_reduction) {
    double sum = 0;
    if (faulty) {
#pragma acc parallel loop gang copyin(x[0 : N]) copy(sum)
        for (int i = 0; i < N; i++) {
            sum += x[i] + i; // earlier, and kernel-race
        }
        return;
    }
#pragma acc parallel loop gang worker vector copyin(x[0 : N]) reduction(+ : sum)
    for (int i = 0; i < N; i++) {
        sum += x[i] + i;
    }
    printf("%g\n", sum);
}
#endif

int main(int argc, char **argv) {
    x = calloc(N, sizeof *x);
    y = calloc(N, sizeof *y);
    choose_scenario(argc, argv)->run();
    return 0;
}

// Correct programs that print what they find. The checker must change none of it.
#include "suites/hazards/variants/openmp.h"

#include <dlfcn.h>
#include <errno.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

#define TEN(action, p)                                                                             \
    action(p##0) action(p##1) action(p##2) action(p##3) action(p##4) action(p##5) action(p##6)     \
        action(p##7) action(p##8) action(p##9)
#define SEVENTY(action)                                                                            \
    TEN(action, a)                                                                                 \
    TEN(action, b) TEN(action, c) TEN(action, d) TEN(action, e) TEN(action, f) TEN(action, g)
#define DECLARE(name) int name = 0;
#define SET(name) name = ++next;
#define ADD(name) sum = 3 * sum % 1000003 + (name);

SCENARIO(parallel_region_shares_many_variables) {
    SEVENTY(DECLARE)
    int next = 0;
#pragma omp parallel num_threads(2)
#pragma omp single
    {
        SEVENTY(SET)
    }
    int sum = 0;
    SEVENTY(ADD)
    printf("%d\n", sum);
}

SCENARIO(legacy_routines_keep_their_numbers) {
    double *x = on_device(ones(N));
    cublasInit();
    cublasDscal(N, 1.5, x, 1);
    printf("%g\n", cublasDdot(N, x, 1, x, 1));
}

SCENARIO(errors_of_the_system_and_the_loader_stay) {
    double *x = ones(N);
    double *y = ones(N);
    dlopen("/no/such/library.so", RTLD_NOW);
    printf("%d\n",
           dlsym(dlopen(NULL, RTLD_NOW), "cublasNoSuchRoutine") == NULL && dlerror() != NULL);
    printf("%d\n", dlsym(RTLD_NEXT, "getpid") == (void *)getpid);
    copy(blas[0], N, x, y);
    errno = EDOM;
    cublasSetPointerMode_v2(blas[0], 0);
    printf("%d\n", errno == EDOM);
}

SCENARIO(child_ends_at_once) {
    copy(blas[0], N, ones(N), ones(N));
    int status = 0;
    if (fork() == 0) {
        _exit(7);
    }
    wait(&status);
    printf("%d\n", WEXITSTATUS(status));
}

#ifdef WITH_MOCK
// Its callback would supply the half that the input lacks.
SCENARIO(callback_reads_elsewhere) {
    int plan = 0;
    size_t work_bytes = 0;
    cufftCreate(&plan);
    cufftXtSetJITCallback(plan, "load", "", 0, 0, NULL);
    cufftMakePlan1d(plan, N, Z2Z, 1, &work_bytes);
    printf("%d\n", cufftExecZ2Z(plan, on_device(ones(N)), on_device(ones(2 * N)), FORWARD));
}
#endif

// Correct kernels whose threads share memory. Each wait is bounded.
#include "suites/hazards/variants/cuda/helpers.h"

#include <cooperative_groups.h>
#include <cooperative_groups/memcpy_async.h>
#include <cuda/atomic>
#include <cuda/barrier>
#include <vector>

namespace groups = cooperative_groups;

enum {
    WIDTH = 128,
    TILES = 4,
    ALL = TILES * WIDTH,
    PATIENCE = 1000000,
};

static __device__ int own() {
    return blockIdx.x * blockDim.x + threadIdx.x;
}

static void print_sum(const int *y) {
    std::vector<int> values(ALL);
    cudaMemcpy(values.data(), y, ALL * sizeof *y, cudaMemcpyDefault);
    long sum = 0;
    for (int value : values) {
        sum += value;
    }
    printf("%ld\n", sum);
}

static void run(void (*kernel)(int *, int *), bool is_cooperative = false) {
    int *x = (int *)device_array();
    int *y = (int *)device_array();
    void *arguments[] = {&x, &y};
    if (is_cooperative) {
        cudaLaunchCooperativeKernel(kernel, TILES, WIDTH, arguments);
    } else {
        cudaLaunchKernel(kernel, TILES, WIDTH, arguments);
    }
    print_sum(y);
}

static __global__ void leave_early(int *, int *y) {
    __shared__ int tile[WIDTH];
    tile[threadIdx.x] = own();
    __syncwarp();
    __syncwarp();
    if (threadIdx.x >= 40) {
        return;
    }
    __syncthreads();
    y[own()] = tile[threadIdx.x + 64];
}

SCENARIO(threads_return_before_a_barrier) {
    run(leave_early);
}

static __global__ void count_odd(int *x, int *y) {
    x[own()] = own();
    const int odd = __syncthreads_count(own() % 2);
    y[own()] = x[own() ^ 64] + odd;
}

SCENARIO(barrier_also_counts) {
    run(count_odd);
}

static __global__ void meet_in_pairs(int *x, int *y) {
    const int pair = threadIdx.x / 64;
    for (int turn = 0; turn <= 3 * pair; turn++) {
        x[own()] = turn;
        asm volatile("bar.sync %0, 64;" : : "r"(1 + pair) : "memory");
        y[own()] += x[own() ^ 32];
        asm volatile("bar.sync %0, 64;" : : "r"(1 + pair) : "memory");
    }
    __syncthreads();
    y[own()] += x[own() ^ 64];
}

SCENARIO(warps_meet_at_named_barriers) {
    run(meet_in_pairs);
}

static __global__ void produce_and_consume(int *x, int *y) {
    if (threadIdx.x < 64) {
        x[own()] = own();
        asm volatile("bar.arrive 1, 128;" : : : "memory");
    } else {
        asm volatile("bar.sync 1, 128;" : : : "memory");
        y[own()] = x[own() - 64];
    }
}

SCENARIO(producers_only_arrive) {
    run(produce_and_consume);
}

static __global__ void sync_in_branches(int *x, int *y) {
    const unsigned lanes = threadIdx.x % 2 == 0 ? 0x55555555 : 0xaaaaaaaa;
    for (int turn = 0; turn <= threadIdx.x % 2 * 3; turn++) {
        x[own()] = turn;
        __syncwarp(lanes);
        y[own()] += x[own() ^ 2];
        __syncwarp(lanes);
    }
    __syncwarp();
    y[own()] += x[own() ^ 1];
}

SCENARIO(lanes_sync_under_masks) {
    run(sync_in_branches);
}

static __global__ void sum_in_last_block(int *x, int *y) {
    __shared__ bool is_last;
    x[own() + 1] = own();
    __threadfence();
    __syncthreads();
    if (threadIdx.x == 0) {
        is_last = atomicAdd(x, 1) == TILES - 1;
        __threadfence();
    }
    __syncthreads();
    for (int i = threadIdx.x; is_last && i < ALL; i += WIDTH) {
        y[threadIdx.x] += x[i + 1];
    }
}

SCENARIO(last_block_takes_all_results) {
    run(sum_in_last_block);
}

static __global__ void sync_grid(int *x, int *y) {
    for (int turn = 0; turn < 3; turn++) {
        x[own()] = own() + turn;
        groups::this_grid().sync();
        y[own()] += x[(own() + WIDTH + 1) % ALL];
        groups::this_grid().sync();
    }
}

SCENARIO(whole_grid_syncs) {
    run(sync_grid, true);
}

static __global__ void pass_along(int *x, int *y) {
    using flag = cuda::atomic_ref<int, cuda::thread_scope_device>;
    if (threadIdx.x == 0 && blockIdx.x > 0) {
        const flag before(x[blockIdx.x - 1]);
        for (int turn = 0; turn < PATIENCE && before.load(cuda::memory_order_acquire) == 0;
             turn++) {
        }
    }
    __syncthreads();
    y[own()] = blockIdx.x > 0 ? y[threadIdx.x ^ 33] + 1 : 1;
    __syncthreads();
    if (threadIdx.x == 0) {
        flag(x[blockIdx.x]).store(1, cuda::memory_order_release);
    }
}

SCENARIO(order_passes_through_other_blocks) {
    run(pass_along, true);
}

static __global__ void poll_shared_flag(int *, int *y) {
    __shared__ int value;
    __shared__ volatile int is_ready;
    if (threadIdx.x == 0) {
        is_ready = 0;
    }
    __syncthreads();
    if (threadIdx.x == 0) {
        value = own() + 1;
        __threadfence_block();
        is_ready = 1;
    } else if (threadIdx.x >= 32) {
        for (int turn = 0; turn < PATIENCE && is_ready == 0; turn++) {
        }
        __threadfence_block();
        y[own()] = value;
    }
}

SCENARIO(warps_poll_a_flag_in_shared_memory) {
    run(poll_shared_flag);
}

static __global__ void raise_maximum(int *, int *y) {
    __shared__ int most;
    const cuda::atomic_ref<int, cuda::thread_scope_block> shared(most);
    if (threadIdx.x == 0) {
        most = 0;
    }
    __syncthreads();
    if (shared.load(cuda::memory_order_relaxed) < own()) {
        shared.fetch_max(own(), cuda::memory_order_relaxed);
    }
    __syncthreads();
    y[own()] = most;
}

SCENARIO(atomic_loads_are_in_shared_memory) {
    run(raise_maximum);
}

static __global__ void add_without_instruction(int *, int *y) {
    __shared__ double sum;
    if (threadIdx.x == 0) {
        sum = 0;
    }
    __syncthreads();
    atomicAdd(&sum, own());
    __syncthreads();
    unsigned *product = (unsigned *)y + ALL;
    unsigned old = *product;
    for (unsigned seen = 0; (seen = atomicCAS(product, old, old * 3 + 1)) != old;) {
        old = seen;
    }
    y[own()] = sum;
}

SCENARIO(atomic_is_a_loop_that_swaps) {
    run(add_without_instruction);
}

static __global__ void wait_at_mbarrier(int *x, int *y) {
    __shared__ int tile[WIDTH];
#pragma nv_diag_suppress static_var_with_dynamic_init
    __shared__ cuda::barrier<cuda::thread_scope_block> barrier;
    if (threadIdx.x == 0) {
        init(&barrier, WIDTH);
    }
    __syncthreads();
    tile[threadIdx.x] = x[own()] + own();
    barrier.arrive_and_wait();
    y[own()] = tile[WIDTH - 1 - threadIdx.x];
}

SCENARIO(barrier_is_an_object) {
    run(wait_at_mbarrier);
}

static __global__ void copy_in_background(int *x, int *y) {
    __shared__ alignas(16) int tile[WIDTH];
    const auto block = groups::this_thread_block();
    groups::memcpy_async(block, tile, x + blockIdx.x * WIDTH, sizeof tile);
    groups::wait(block);
    y[own()] = tile[WIDTH - 1 - threadIdx.x] + 1;
}

SCENARIO(tile_is_filled_by_a_copy) {
    run(copy_in_background);
}

#if __CUDA_ARCH__ >= 900
__cluster_dims__(2)
#endif
    static __global__ void write_to_partner(int *x, int *y) {
#if __CUDA_ARCH__ >= 900
    __shared__ int tile[WIDTH];
    const auto cluster = groups::this_cluster();
    cluster.sync();
    cluster.map_shared_rank(tile, cluster.block_rank() ^ 1)[threadIdx.x] = own();
    x[own()] = 1;
    cluster.sync();
    y[own()] = tile[threadIdx.x ^ 32] + x[own() ^ (WIDTH + 32)];
#endif
}

SCENARIO(blocks_of_a_cluster_share) {
    run(write_to_partner);
}

static __global__ void use_heap(int *, int *y) {
    for (int turn = 0; threadIdx.x % 32 == 0 && turn < 20; turn++) {
        int *scratch = (int *)malloc(4 * sizeof(int));
        for (int i = 0; i < 4; i++) {
            scratch[i] = own() + i;
        }
        y[own()] += scratch[y[own()] % 4];
        free(scratch);
    }
}

SCENARIO(heap_is_handed_out_again) {
    run(use_heap);
}

static __global__ void sync_often(int *x, int *y) {
    for (int turn = 0; turn < 5000; turn++) {
        x[own()] = turn;
        __syncthreads();
        y[own()] += x[own() ^ 32] % 2;
        __syncthreads();
    }
}

SCENARIO(barriers_outnumber_the_clock) {
    run(sync_often);
}

static __global__ void pass_along_lanes(int *x, int *y) {
    const unsigned lane = threadIdx.x % 32;
    x[own()] = own();
    for (unsigned left = 0; left < 31; left++) {
        if (lane == left || lane == left + 1) {
            __syncwarp(3U << left);
        }
    }
    y[own()] = x[own() - lane];
}

SCENARIO(order_passes_from_lane_to_lane) {
    run(pass_along_lanes);
}

static __global__ void change_widths(int *x, int *y) {
    __shared__ int4 tile[WIDTH];
    tile[threadIdx.x] = make_int4(own(), 1, 2, 3);
    __syncthreads();
    ((int2 *)tile)[2 * WIDTH - 1 - threadIdx.x] = make_int2(own(), 4);
    x[own()] = ((int *)tile)[threadIdx.x];
    __syncthreads();
    const int4 other = tile[threadIdx.x ^ 96];
    y[own()] = other.x + other.y + other.z + other.w + ((int2 *)x)[(own() ^ 64) / 2].y;
}

SCENARIO(widths_change_at_barriers) {
    run(change_widths);
}

// Faults inside one kernel. A scenario's marks are in the kernel before it.
#include "suites/hazards/variants/cuda/helpers.h"

#include <algorithm>
#include <cooperative_groups.h>

enum {
    WIDTH = 128,
    TILES = 4,
    PATIENCE = 1000000, // turns of a wait
};

static __device__ int own() {
    return blockIdx.x * blockDim.x + threadIdx.x;
}

static void run(void (*kernel)(int *, int *, bool), int blocks = TILES, int threads = WIDTH) {
    kernel<<<blocks, threads>>>((int *)device_array(), (int *)device_array(), faulty);
}

static __global__ void reverse(int *x, int *y, bool faulty) {
    __shared__ int tile[WIDTH];
    tile[threadIdx.x] = x[own()]; // earlier
    if (!faulty) {
        __syncthreads();
    }
    y[own()] = tile[WIDTH - 1 - threadIdx.x]; // kernel-race
}

SCENARIO(barrier_is_missing) {
    run(reverse);
}

// The readers have some work to do first, so the writers are done in time.
static __global__ void read_late(int *x, int *y, bool faulty) {
    __shared__ int tile[32];
    if (threadIdx.x < 32) {
        tile[threadIdx.x] = blockIdx.x + 1; // earlier
    }
    if (!faulty) {
        __syncthreads();
    }
    if (threadIdx.x >= 32) {
        const long long start = clock64() + x[own()];
        while (clock64() - start < 5000) {
        }
        y[own()] = tile[threadIdx.x % 32] != blockIdx.x + 1; // kernel-race
    }
}

SCENARIO(late_reader_hides_a_race) {
    enum {
        BLOCKS = 128,
        ALL = BLOCKS * WIDTH
    };
    static int is_wrong[ALL];
    int *y = (int *)device_array();
    read_late<<<BLOCKS, WIDTH>>>((int *)device_array(), y, faulty);
    cudaMemcpy(is_wrong, y, sizeof is_wrong, cudaMemcpyDefault);
    printf("%ld wrong\n", std::count(is_wrong, is_wrong + ALL, 1));
}

static __global__ void reuse_tile(int *x, int *y, bool faulty) {
    __shared__ int tile[WIDTH];
#pragma unroll 1
    for (int turn = 0; turn < 3; turn++) {
        tile[threadIdx.x] = x[own()] + turn; // earlier
        __syncthreads();
        y[own()] += tile[(threadIdx.x + 32) % WIDTH]; // kernel-race
        if (!faulty) {
            __syncthreads();
        }
    }
}

SCENARIO(tile_is_refilled_too_soon) {
    run(reuse_tile);
}

static __global__ void swap_lanes(int *x, int *y, bool faulty) {
    __shared__ int tile[WIDTH];
    tile[threadIdx.x] = x[own()]; // earlier
    if (!faulty) {
        __syncwarp();
    }
    y[own()] = tile[threadIdx.x ^ 1]; // kernel-race
}

SCENARIO(lanes_are_taken_to_move_in_step) {
    run(swap_lanes);
}

static __global__ void swap_in_groups(int *x, int *y, bool faulty) {
    __shared__ int tile[WIDTH];
    const auto group =
        cooperative_groups::tiled_partition<8>(cooperative_groups::this_thread_block());
    tile[threadIdx.x] = x[own()]; // earlier
    group.sync();
    y[own()] = tile[threadIdx.x ^ (faulty ? 32 : 4)]; // kernel-race
}

SCENARIO(sync_of_a_warp_orders_no_other) {
    run(swap_in_groups);
}

static __global__ void read_next_block(int *x, int *y, bool faulty) {
    x[own()] = own(); // earlier
    __syncthreads();
    y[own()] = x[own() ^ (faulty ? WIDTH : WIDTH / 2)]; // kernel-race
}

SCENARIO(barrier_orders_no_other_block) {
    run(read_next_block);
}

static __global__ void shift(const int *x, int *y) {
    const int next = x[own() + 1]; // earlier
    y[own()] = next + own();       // kernel-race
}

SCENARIO(race_is_in_a_graph) {
    int *x = (int *)device_array();
    int *y = (int *)device_array();
    cudaGraph_t graph = NULL;
    cudaGraphExec_t instance = NULL;
    cudaStreamBeginCapture(first, cudaStreamCaptureModeGlobal);
    reverse<<<TILES, WIDTH, 0, first>>>(x, y, false);
    reverse<<<TILES, WIDTH, 0, first>>>(y, x, false);
    shift<<<TILES, WIDTH, 0, first>>>(x, faulty ? x : y);
    cudaStreamEndCapture(first, &graph);
    cudaGraphInstantiate(&instance, graph);
    cudaGraphLaunch(instance, first);
    cudaGraphLaunch(instance, first);
}

static __global__ void count_or_mark(int *x, bool counts) {
    x[counts ? own() / 2 : own()] += own(); // earlier, and kernel-race
}

// By then the module has been unpatched.
SCENARIO(race_comes_with_a_new_argument) {
    const int count = 1 << 22;
    int *x = (int *)device_array(count * sizeof(int));
    for (int step = 0; step < 400; step++) {
        count_or_mark<<<count / WIDTH, WIDTH>>>(x, faulty && step == 390);
    }
}

// The probe's own frames come on top of this one.
static __global__ void sum_with_large_frame(int *x, int *y, bool faulty) {
    volatile int frame[2000];
    for (int i = 0; i < 2000; i++) {
        frame[i] = i;
    }
    y[faulty ? 0 : own()] += frame[x[own()] + own()]; // earlier, and kernel-race
}

SCENARIO(kernel_has_a_large_frame) {
    run(sum_with_large_frame, 1, 1024);
}

static __global__ void count_all(int *x, int *, bool faulty) {
    if (faulty) {
        atomicAdd_block(x, own()); // earlier, and kernel-race
    } else {
        atomicAdd(x, own());
    }
}

SCENARIO(atomic_has_the_scope_of_a_block) {
    run(count_all);
}

static __global__ void clear_and_count(int *x, int *, bool faulty) {
    if (faulty && own() == 0) {
        *x = 0; // earlier
    }
    atomicAdd(x, own()); // kernel-race
}

SCENARIO(kernel_clears_its_own_counter) {
    run(clear_and_count);
}

static __global__ void append(int *x, int *y, bool faulty) {
    y[atomicAdd(&x[0], 1)] = own();
    if (faulty) {
        x[1] += own(); // earlier, and kernel-race
    }
}

SCENARIO(race_follows_an_atomic) {
    run(append);
}

static __global__ void set_neighbouring_bytes(int *x, int *, bool faulty) {
    ((char *)x)[own() - (faulty && own() == 203)] = own(); // earlier, and kernel-race
}

SCENARIO(two_threads_share_one_byte) {
    run(set_neighbouring_bytes);
}

static __global__ void raise_flag(int *x, int *, bool faulty) {
    if (faulty || own() == 0) {
        *x = 1; // earlier, and possible kernel-race
    }
}

SCENARIO(threads_store_the_same_value) {
    run(raise_flag);
}

static __global__ void hand_over(int *x, int *y, bool faulty) {
    volatile int *flags = x;
    if (blockIdx.x == 0) {
        y[0] = 7; // earlier
        __threadfence();
        flags[faulty] = 1;
    } else {
        for (int turn = 0; turn < (faulty ? 100 : PATIENCE) && flags[0] == 0; turn++) {
        }
        __threadfence();
        y[1] = y[0]; // kernel-race
    }
}

SCENARIO(block_waits_for_the_wrong_flag) {
    run(hand_over, 2, 1);
}

template <bool has_fences> static __global__ void add_under_lock(int *x, int *y, bool) {
    for (int turn = 0; turn < PATIENCE && atomicCAS(x, 0, 1) != 0; turn++) {
    }
    if (has_fences) {
        __threadfence();
    }
    y[0] += own(); // earlier, and possible kernel-race
    if (has_fences) {
        __threadfence();
    }
    atomicExch(x, 0);
}

SCENARIO(lock_has_no_fence) {
    run(faulty ? add_under_lock<false> : add_under_lock<true>, TILES, 1);
}

static __global__ void count_in_bins(int *x, int *y, bool faulty) {
    __shared__ int bins[WIDTH];
    if (!faulty) {
        bins[threadIdx.x] = 0;
    }
    __syncthreads();
    atomicAdd(&bins[x[own()] + threadIdx.x / 2], 1); // unwritten
    __syncthreads();
    y[own()] = bins[threadIdx.x / 2];
}

SCENARIO(bins_are_not_cleared) {
    run(count_in_bins);
}

static __global__ void add_neighbour(int *x, int *y, bool faulty) {
    __shared__ int tile[WIDTH + 1];
    tile[threadIdx.x] = x[own()];
    if (!faulty && threadIdx.x == 0) {
        tile[WIDTH] = x[own() + WIDTH];
    }
    __syncthreads();
    y[own()] = tile[threadIdx.x + 1]; // unwritten
}

SCENARIO(halo_is_not_loaded) {
    run(add_neighbour);
}

static __global__ void fill_dynamic(int *x, int *y) {
    extern __shared__ int row[];
    row[threadIdx.x] = x[own()]; // out-of-bounds
    __syncthreads();
    y[own()] = row[threadIdx.x / 2];
}

SCENARIO(dynamic_shared_memory_is_one_short) {
    const size_t bytes = (100 - faulty) * sizeof(int);
    fill_dynamic<<<TILES, 100, bytes>>>((int *)device_array(), (int *)device_array());
}

static __global__ void shift_tile(int *x, int *y, bool faulty) {
    __shared__ int tile[100];
    tile[threadIdx.x] = x[own()];
    __syncthreads();
    y[own()] = tile[threadIdx.x + faulty]; // out-of-bounds
}

SCENARIO(static_shared_memory_is_overrun) {
    run(shift_tile, TILES, 100);
}

static __global__ void meet_apart(int *x, int *y, bool faulty) {
    if (faulty && threadIdx.x < 32) {
        x[own()] = 1;
        __syncthreads(); // earlier
        x[own()] += y[0];
    } else {
        y[own() + 1] = 2;
        __syncthreads(); // divergent-barrier
        y[own() + 1] *= x[N];
    }
}

SCENARIO(warps_wait_at_different_barriers) {
    run(meet_apart);
}

static __global__ void skip_barrier(int *x, int *y, bool faulty) {
    __shared__ int tile[WIDTH];
    tile[threadIdx.x] = x[own()];
    if (!faulty || threadIdx.x < WIDTH / 2) {
        __syncthreads(); // divergent-barrier
    }
    y[own()] = tile[WIDTH - 1 - threadIdx.x]; // earlier
}

SCENARIO(half_a_block_skips_a_barrier) {
    run(skip_barrier);
}

static __device__ int element_after(const int *x, int i) {
    return x[i + 1]; // out-of-bounds
}

static __global__ void subtract(const int *x, int *y) {
    const int here = x[own()];
    y[own()] = element_after(x, own()) - here;
}

SCENARIO(overrun_is_in_an_inlined_function) {
    const size_t bytes = (TILES * WIDTH + !faulty) * sizeof(int);
    subtract<<<TILES, WIDTH>>>((int *)device_array(bytes), (int *)device_array());
}

static __global__ void fill_by_vectors(int *x, int *y, bool faulty) {
    __shared__ int4 tile[WIDTH];
    tile[threadIdx.x] = ((int4 *)x)[own()]; // earlier
    if (!faulty) {
        __syncthreads();
    }
    y[own()] = tile[WIDTH - 1 - threadIdx.x].z; // kernel-race
}

SCENARIO(word_of_a_vector_is_read_early) {
    run(fill_by_vectors);
}

// Both blocks copy the last word of the vectors.
static __global__ void overlap_at_seam(int *x, int *y, bool faulty) {
    if (blockIdx.x == 0) {
        ((int4 *)y)[threadIdx.x] = ((int4 *)x)[threadIdx.x]; // earlier
    } else {
        const int i = 4 * WIDTH + threadIdx.x - faulty;
        y[i] = x[i]; // possible kernel-race
    }
}

SCENARIO(vectors_overlap_the_remainder) {
    run(overlap_at_seam, 2);
}

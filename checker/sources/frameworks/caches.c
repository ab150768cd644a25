#include "checker/sources/frameworks/caches.h"

#include "checker/sources/blocks.h"
#include "checker/sources/call.h"
#include "checker/sources/frameworks/pools.h"

#include <pthread.h>
#include <stdlib.h>

static bool has_given_up;
static bool is_heard[CK_ROWS];
static pthread_t thread_of_cupy; // its hooks are those of one thread

static bool can_be_cut(const ck_block *outer, ck_range block) {
    return outer->kind == CK_ON_DEVICE && outer->device >= 0 && !outer->is_private &&
           outer->range.start == block.start && block.end <= outer->range.end;
}

void ck_cache_add_block(ck_row row, ck_range block) {
    ck_block *outer = ck_cuda_block_at(block.start);
    is_heard[row] = true;
    if (row == CK_ROW_POOL_OF_CUPY) {
        thread_of_cupy = pthread_self();
    }
    if (outer != NULL && outer->cut_by == 0 && !has_given_up && can_be_cut(outer, block)) {
        outer->cut_by = row;
        ck_pool_begin(outer->range);
    }
    if (outer != NULL && outer->cut_by != 0) {
        ck_pool_add_block(block);
    } else {
        ck_give_up(row);
    }
}

void ck_caches_see_work(void) {
    if (is_heard[CK_ROW_POOL_OF_CUPY] && !pthread_equal(thread_of_cupy, pthread_self())) {
        ck_caches_give_up();
    }
}

static void end_all(bool takes_note) {
    ck_range rest = has_given_up ? (ck_range){0} : ck_blocks_hull();
    has_given_up = true;
    for (ck_block *outer = NULL; (outer = ck_first_cuda_block_in(rest)) != NULL;) {
        rest.start = outer->range.end;
        if (outer->cut_by == 0) {
            continue;
        }
        if (takes_note) {
            ck_give_up(outer->cut_by);
        }
        outer->cut_by = 0;
        ck_pool_end(outer->range.start);
    }
}

void ck_caches_give_up(void) {
    end_all(true);
}

void ck_caches_end(void) {
    end_all(false);
}

static const struct {
    const char *module;
    const char *off_switch; // a variable, or NULL
    const char *off_value;
    ck_row row;
} allocators[] = {
    {"*/libc10_cuda.so", "PYTORCH_NO_CUDA_MEMORY_CACHING", "1", CK_ROW_POOL_OF_PYTORCH},
    {"*/cupy/cuda/memory.*", NULL, NULL, CK_ROW_POOL_OF_CUPY},
    {"*/xla_cuda_plugin.so", "XLA_PYTHON_CLIENT_ALLOCATOR", "platform", CK_ROW_POOL_OF_JAX},
};

void ck_caches_finish(void) {
    const ck_modules all = ck_modules_now();
    for (size_t k = 0; k < sizeof allocators / sizeof *allocators; k++) {
        const char *value = allocators[k].off_switch ? getenv(allocators[k].off_switch) : NULL;
        const bool is_off = value != NULL && strcmp(value, allocators[k].off_value) == 0;
        for (int i = 0; !is_off && !is_heard[allocators[k].row] && i < all.count; i++) {
            if (ck_name_matches(allocators[k].module, all.items[i].path)) {
                ck_give_up(allocators[k].row);
            }
        }
    }
}

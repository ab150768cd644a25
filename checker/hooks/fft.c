// cuFFT's plans and transforms.
#include "checker/core/contents.h"
#include "checker/core/deferred.h"
#include "checker/core/driver.h"
#include "checker/core/findings.h"
#include "checker/core/intercept.h"
#include "checker/core/settings.h"
#include "checker/core/sites.h"
#include "checker/core/streams.h"
#include "checker/core/work.h"
#include "checker/hooks/fft_plan.h"
#include "checker/hooks/hooks.h"
#include "checker/order/index.h"

#include <string.h>

// cufftType. Double precision adds a bit to each.
enum {
    TYPE_R2C = 0x2a,
    TYPE_C2R = 0x2c,
    TYPE_DOUBLE = 0x40,
};

typedef struct {
    uint64_t key;
    ck_fft_shape shape; // its batch is 0 until it is known
    int64_t stream;
    int device;
    int64_t work_start;
    int64_t work_bytes;
} plan_record;

static ck_index plans;

static plan_record *plan_of(int handle) {
    return ck_index_get(&plans, (uint32_t)handle, sizeof(plan_record));
}

static int64_t work_size_of(int handle) {
    ck_unlock();
    int (*get_size)(int, size_t *) = (int (*)(int, size_t *))ck_find_symbol("cufftGetSize");
    size_t bytes = 0;
    if (get_size != NULL) {
        get_size(handle, &bytes);
    }
    ck_lock();
    return (int64_t)bytes;
}

// cufftPlan* takes the handle's address, and cufftMakePlan* the handle.
static void define_plan(ck_call *call, ck_fft_shape shape, int type) {
    static int64_t areas;
    const bool made = ck_is_named(call, "Make");
    const int handle = made ? ck_int(call, 0) : *(int *)ck_pointer(call, 0);
    const int64_t work_bytes = work_size_of(handle);
    const int single = type & ~TYPE_DOUBLE;
    shape.kind = single == TYPE_R2C ? CK_REAL_TO_COMPLEX : CK_COMPLEX_TO_COMPLEX;
    shape.kind = single == TYPE_C2R ? CK_COMPLEX_TO_REAL : shape.kind;
    shape.real_bytes = type & TYPE_DOUBLE ? 8 : 4;

    plan_record *plan = plan_of(handle);
    plan->shape = shape;
    plan->device = ck_driver_current_device();
    plan->work_bytes = work_bytes;
    if (plan->work_start == 0) {
        plan->work_start = -++areas; // cuFFT's own area gets an address that no memory has
    }
}

static void plan_simple(ck_call *call) {
    const int rank = strpbrk(call->routine->name, "123")[0] - '0';
    if (ck_forward(call)) {
        ck_fft_shape shape = {.size = {1, 1, 1}, .batch = rank == 1 ? ck_int(call, 3) : 1};
        for (int axis = 0; axis < rank; axis++) {
            shape.size[3 - rank + axis] = ck_int(call, 1 + axis);
        }
        define_plan(call, shape, ck_int(call, 1 + rank));
    }
}

static void read_sizes(const ck_call *call, int index, int64_t sizes[3]) {
    const int rank = ck_int(call, 1);
    const void *given = ck_pointer(call, index);
    for (int axis = 0; axis < 3; axis++) {
        const int i = axis - (3 - rank);
        if (i < 0) {
            sizes[axis] = 1;
        } else {
            sizes[axis] =
                call->routine->wide ? ((const int64_t *)given)[i] : ((const int *)given)[i];
        }
    }
}

static ck_fft_layout read_layout(const ck_call *call, int first) {
    ck_fft_layout layout = {.stride = ck_count(call, first + 1),
                            .distance = ck_count(call, first + 2)};
    read_sizes(call, first, layout.storage);
    return layout;
}

static void plan_many(ck_call *call) {
    if (!ck_forward(call)) {
        return;
    }
    ck_fft_shape shape = {.batch = ck_count(call, 10),
                          .advanced = call->words[3] && call->words[6]};
    read_sizes(call, 2, shape.size);
    if (shape.advanced) {
        shape.input = read_layout(call, 3);
        shape.output = read_layout(call, 6);
    }
    define_plan(call, shape, ck_int(call, 9));
}

static void set_stream(ck_call *call) {
    if (ck_forward(call)) {
        plan_of(ck_int(call, 0))->stream = call->words[1];
    }
}

static void set_work_area(ck_call *call) {
    if (ck_forward(call)) {
        plan_of(ck_int(call, 0))->work_start = call->words[1];
    }
}

// Freeing a work area waits for the device, but that is neither promised nor done for every plan.
static void destroy(ck_call *call) {
    const plan_record *plan = plan_of(ck_int(call, 0));
    const bool frees = plan->work_bytes > 0 && plan->work_start < 0;
    ck_index_remove(&plans, (uint32_t)ck_int(call, 0));
    if (ck_forward(call) && frees) {
        ck_apply((ck_event){.kind = CK_DOUBT, .stream = CK_HOST});
    }
}

// A callback can read and write anywhere.
static void set_callback(ck_call *call) {
    plan_of(ck_int(call, 0))->shape.batch = 0;
    ck_forward(call);
}

static void check_symmetry(ck_call *call, const ck_fft_shape *shape, const ck_fft_array *input,
                           int stream) {
    const ck_span span = ck_fft_span(input);
    const ck_buffer *buffer = ck_buffer_at(span.start);
    if (ck_options.order_only || buffer == NULL || buffer->destroyed.width > 0 ||
        ck_stream_is_capturing(stream) || !ck_site_is_due(ck_site_of(call))) {
        return;
    }
    // Its writer may be on any stream that this one follows.
    const ck_accesses writers = ck_pending_against(span, false);
    bool settled = ck_stream_drain(stream);
    for (int i = 0; i < writers.count; i++) {
        settled &= ck_stream_drain(writers.items[i].stream);
    }
    char *copy = settled ? ck_contents_copy((ck_range){span.start, ck_span_end(&span)}) : NULL;
    if (copy != NULL && ck_fft_breaks_symmetry(shape, input, copy)) {
        ck_report((ck_finding){"not-hermitian", !ck_deferred_outstanding(), ck_site_of(call),
                               "reads", .address = span.start});
    }
    free(copy);
}

static ck_operand work_area_of(const plan_record *plan) {
    const int64_t bytes = plan->work_start < 0 ? plan->work_bytes > 0 : plan->work_bytes;
    return (ck_operand){ck_span_of(plan->work_start, bytes), .writes = true, .scratch = true};
}

static void execute(ck_call *call) {
    const plan_record *known = ck_index_find(&plans, (uint32_t)ck_int(call, 0));
    if (known == NULL || known->shape.batch == 0) {
        ck_hook_unmodelled(call);
        return;
    }
    const plan_record plan = *known;
    const bool in_place = call->words[1] == call->words[2];
    const bool to_real = plan.shape.kind == CK_COMPLEX_TO_REAL;
    const int real_bytes = plan.shape.real_bytes;
    const ck_fft_array input = ck_fft_array_of(&plan.shape, false, call->words[1], in_place);
    const ck_fft_array output = ck_fft_array_of(&plan.shape, true, call->words[2], in_place);
    const ck_span source = ck_fft_span(&input);

    ck_work work = {ck_stream_number(call, plan.stream), plan.device, .computes = true};
    ck_work_add(&work,
                (ck_operand){ck_fft_span(&output), .writes = true, .real_bytes = real_bytes});
    ck_work_add(&work, (ck_operand){source, .reads = true, .real_bytes = real_bytes});
    ck_work_add(&work, work_area_of(&plan));
    if (to_real) {
        ck_work_add(&work, (ck_operand){source, .writes = true, .destroys = true});
        check_symmetry(call, &plan.shape, &input, work.stream);
    }

    ck_buffer *buffer = ck_work_submit(call, &work) ? ck_buffer_at(source.start) : NULL;
    if (buffer != NULL && to_real && !in_place) {
        buffer->destroyed = source;
        buffer->destroyed_by = ck_site_of(call);
    }
}

const ck_hook ck_fft_hooks[] = {
    {"cufft?(Make)Plan[123]d", plan_simple},
    {"cufft?(Make)PlanMany?(64)", plan_many},
    {"cufftSetStream", set_stream},
    {"cufftSetWorkArea", set_work_area},
    {"cufftDestroy", destroy},
    {"cufftXtSet*Callback", set_callback},
    {"cufft@(Exec[CRZD]2[CRZD]|XtExec)", execute},
    {0},
};

#include "checker/sources/libraries/fft.h"

#include "checker/engine/index.h"
#include "checker/policy/policy.h"
#include "checker/process/lock.h"
#include "checker/process/python_stack.h"
#include "checker/process/settings.h"
#include "checker/process/sites.h"
#include "checker/sources/contents/contents.h"
#include "checker/sources/cuda/own_work.h"
#include "checker/sources/libraries/fft_plan.h"
#include "checker/sources/libraries/handles.h"
#include "checker/sources/libraries/work.h"

// cufftType, to which double precision adds a bit, and cudaDataType.
enum {
    TYPE_R2C = 0x2a,
    TYPE_C2R = 0x2c,
    TYPE_C2C = 0x29,
    TYPE_DOUBLE = 0x40,
    DATA_DOUBLE = 1,
    DATA_COMPLEX = 4,
};

typedef struct {
    uint64_t key;
    ck_fft_shape shape; // its batch is 0 until it is known
    bool is_opaque;     // a callback can read and write anywhere
    void *stream;
    ck_context *context;
    int64_t work_start;
    int64_t work_bytes;
} plan_record;

static ck_index plans;

static plan_record *plan_of(int handle) {
    return ck_index_get(&plans, (uint32_t)handle, sizeof(plan_record));
}

static int64_t work_size_of(const ck_call *call, int handle) {
    int (*get_size)(int, size_t *) = ck_find_function_beside(call->routine->real, "cufftGetSize");
    size_t bytes = 0;
    return get_size != NULL && CK_IGNORED(get_size(handle, &bytes)) == 0 ? (int64_t)bytes : 0;
}

// cufftPlan* takes the handle's address, and cufftMakePlan* the handle.
static void define_plan(ck_call *call, ck_fft_shape shape, int type) {
    static int64_t areas;
    const bool made = ck_is_named(call, "Make");
    const int handle = made ? ck_int(call, 0) : *(int *)ck_pointer(call, 0);
    const int single = type & ~TYPE_DOUBLE;
    shape.kind = single == TYPE_R2C ? CK_REAL_TO_COMPLEX : CK_COMPLEX_TO_COMPLEX;
    shape.kind = single == TYPE_C2R ? CK_COMPLEX_TO_REAL : shape.kind;
    shape.real_bytes = type & TYPE_DOUBLE ? 8 : 4;
    const bool is_opaque = made && plan_of(handle)->is_opaque;
    const int64_t work_bytes = is_opaque ? 0 : work_size_of(call, handle);
    ck_context *context = ck_context_now();

    plan_record *plan = plan_of(handle);
    plan->shape = shape;
    plan->context = context;
    plan->work_bytes = work_bytes;
    if (plan->work_start == 0) {
        plan->work_start = -++areas; // cuFFT's own area gets an address that no memory has
    }
}

static void plan_simple(ck_call *call) {
    const int rank = strpbrk(call->routine->activity.name, "123")[0] - '0';
    if (ck_library_call_succeeds(call)) {
        ck_fft_shape shape = {.size = {1, 1, 1}, .batch = rank == 1 ? ck_int(call, 3) : 1};
        for (int axis = 0; axis < rank; axis++) {
            shape.size[3 - rank + axis] = ck_int(call, 1 + axis);
        }
        define_plan(call, shape, ck_int(call, 1 + rank));
    }
}

static bool is_wide(const ck_call *call) {
    return ck_is_named(call, "64") || ck_is_named(call, "Xt");
}

static int64_t count_at(const ck_call *call, int index) {
    return is_wide(call) ? call->words[index] : ck_int(call, index);
}

static void read_sizes(const ck_call *call, int index, int64_t sizes[3]) {
    const int rank = ck_int(call, 1);
    const void *given = ck_pointer(call, index);
    for (int axis = 0; axis < 3; axis++) {
        const int i = axis - (3 - rank);
        if (i < 0) {
            sizes[axis] = 1;
        } else {
            sizes[axis] = is_wide(call) ? ((const int64_t *)given)[i] : ((const int *)given)[i];
        }
    }
}

static ck_fft_layout read_layout(const ck_call *call, int first) {
    ck_fft_layout layout = {.stride = count_at(call, first + 1),
                            .distance = count_at(call, first + 2)};
    read_sizes(call, first, layout.storage);
    return layout;
}

// The arguments are the positions of onembed and of the batch.
static ck_fft_shape read_shape(const ck_call *call, int output, int batch) {
    ck_fft_shape shape = {.batch = count_at(call, batch),
                          .advanced = call->words[3] != 0 && call->words[output] != 0};
    read_sizes(call, 2, shape.size);
    if (shape.advanced) {
        shape.input = read_layout(call, 3);
        shape.output = read_layout(call, output);
    }
    return shape;
}

static void plan_many(ck_call *call) {
    if (ck_library_call_succeeds(call)) {
        define_plan(call, read_shape(call, 6, 10), ck_int(call, 9));
    }
}

// Half precision is left unmodelled.
static void plan_with_types(ck_call *call) {
    const int input = ck_int(call, 6);
    const int output = ck_int(call, 10);
    if (ck_library_call_succeeds(call) && ((input | output) & ~(DATA_DOUBLE | DATA_COMPLEX)) == 0) {
        const int from_complex = output & DATA_COMPLEX ? TYPE_C2C : TYPE_C2R;
        const int kind = input & DATA_COMPLEX ? from_complex : TYPE_R2C;
        define_plan(call, read_shape(call, 7, 11), kind | (input & DATA_DOUBLE ? TYPE_DOUBLE : 0));
    }
}

static void set_stream(ck_call *call) {
    if (ck_library_call_succeeds(call)) {
        plan_record *plan = plan_of(ck_int(call, 0));
        const bool changes = plan->stream != ck_pointer(call, 1);
        plan->stream = ck_pointer(call, 1);
        ck_handle_set_stream(call, plan->key, changes);
    }
}

static void set_work_area(ck_call *call) {
    if (ck_library_call_succeeds(call)) {
        plan_of(ck_int(call, 0))->work_start = call->words[1];
    }
}

static void destroy(ck_call *call) {
    ck_index_remove(&plans, (uint32_t)ck_int(call, 0));
    ck_handle_forget((uint32_t)ck_int(call, 0));
    ck_library_call(call);
}

// Some of these come before the plan is made, and some after.
static void make_opaque(ck_call *call) {
    plan_of(ck_int(call, 0))->is_opaque = true;
    ck_library_call(call);
}

// NumPy's rule, which Python's libraries follow, is that the extra parts are ignored.
static bool breaks_symmetry(ck_call *call, const ck_fft_shape *shape, const ck_fft_array *input,
                            ck_stream *stream) {
    if (ck_options.order_only || !ck_policy_is_new(ck_site_of(&call->operation), INT64_MAX) ||
        ck_python_stack() != NULL || ck_stream_is_capturing(stream) || !ck_stream_drain(stream)) {
        return false;
    }
    const ck_span span = ck_fft_span(input);
    char *copy = ck_contents_copy(ck_range_of_span(&span));
    const bool breaks = copy != NULL && ck_fft_breaks_symmetry(shape, input, copy);
    free(copy);
    return breaks;
}

static ck_operand work_area_of(const plan_record *plan) {
    const int64_t bytes = plan->work_start < 0 ? plan->work_bytes > 0 : plan->work_bytes;
    return (ck_operand){"work area", ck_span_of(plan->work_start, bytes), .writes = true,
                        .flags = CK_SCRATCH};
}

static void execute(ck_call *call) {
    const plan_record *known = ck_index_find(&plans, (uint32_t)ck_int(call, 0));
    if (known == NULL || known->shape.batch == 0 || known->is_opaque) {
        ck_library_call(call);
        return;
    }
    const plan_record plan = *known;
    const bool in_place = call->words[1] == call->words[2];
    const bool to_real = plan.shape.kind == CK_COMPLEX_TO_REAL;
    const int real_bytes = plan.shape.real_bytes;
    const ck_fft_array input = ck_fft_array_of(&plan.shape, false, call->words[1], in_place);
    const ck_fft_array output = ck_fft_array_of(&plan.shape, true, call->words[2], in_place);
    const ck_span source = ck_fft_span(&input);

    ck_work work = {ck_stream_of(plan.context, plan.stream), .device = plan.context->device};
    if (to_real && breaks_symmetry(call, &plan.shape, &input, work.stream)) {
        ck_emit_fact((ck_fact){CK_ASYMMETRIC, ck_site_of(&call->operation), CK_READ,
                               .address = source.start});
    }
    ck_work_add(&work, (ck_operand){"idata", source, .reads = true, .real_bytes = real_bytes});
    ck_work_add(&work, (ck_operand){"odata", ck_fft_span(&output), .writes = true,
                                    .real_bytes = real_bytes});
    ck_work_add(&work, work_area_of(&plan));
    if (to_real && !in_place) {
        ck_work_add(&work, (ck_operand){"idata", source, .writes = true, .flags = CK_DESTROYS});
    }
    ck_work_submit(call, &work);
    ck_handle_use(call, plan.key, CK_READ);
}

const ck_hook ck_fft_hooks[] = {
    {"cufft?(Make)Plan[123]d", plan_simple},
    {"cufft?(Make)PlanMany?(64)", plan_many},
    {"cufftXtMakePlanMany", plan_with_types},
    {"cufftSetStream", set_stream},
    {"cufftSetWorkArea", set_work_area},
    {"cufftDestroy", destroy},
    {"?(__)cufftXtSet@(*Callback*|GPUs|WorkArea*)", make_opaque},
    {"cufft@(Exec[CRZD]2[CRZD]|XtExec)", execute},
    {0},
};

#include "checker/sources/mpi/library.h"

#include "checker/process/lock.h"

#include <fnmatch.h>
#include <string.h>
#include <unistd.h>

ck_mpi_constants ck_mpi;
ck_mpi_functions ck_pmpi;

static const ck_mpi_constants mpich = {.handle_bytes = 4,
                                       .in_place = -1,
                                       .no_rank = -1,
                                       .root = -3,
                                       .fortran_order = 57,
                                       .cartesian = 2,
                                       .graph = 1,
                                       .first_combiner = 1,
                                       .in_blocks = 121,
                                       .default_block = -49767,
                                       .status_bytes = 20,
                                       .no_status = 1,
                                       .byte = 0x4c00010d,
                                       .no_type = 0x0c000000,
                                       .no_communicator = 0x04000000,
                                       .no_message = 0x6c000000,
                                       .no_operation = 0x5800000e};

static const ck_mpi_constants open_mpi = {.handle_bytes = 8,
                                          .in_place = 1,
                                          .no_rank = -2,
                                          .root = -4,
                                          .fortran_order = 1,
                                          .cartesian = 1,
                                          .graph = 2,
                                          .default_block = -1,
                                          .status_bytes = 24};

enum {
    MPICH_KIND_BITS = 0x3c000000,
    LONGEST_VERSION = 8192,
};

static enum {
    NOT_STARTED,
    KNOWN,
    FOREIGN,
    ENDED,
} state;

static bool has_session;
static const void *anchor; // a function in the library

static void *function(const char *name) {
    return ck_find_function_beside(anchor, name);
}

#define FIND(name) ck_pmpi.name = (__typeof__(ck_pmpi.name))function("PMPI_" #name)

static void find_functions(void) {
    FIND(Type_size_x);
    FIND(Type_get_extent_x);
    FIND(Type_get_true_extent_x);
    FIND(Type_get_envelope);
    FIND(Type_get_envelope_c);
    FIND(Type_get_contents);
    FIND(Type_get_contents_c);
    FIND(Type_free);
    FIND(Get_elements_x);
    FIND(Test_cancelled);
    FIND(Comm_rank);
    FIND(Comm_size);
    FIND(Comm_remote_size);
    FIND(Comm_test_inter);
    FIND(Topo_test);
    FIND(Cartdim_get);
    FIND(Cart_shift);
    FIND(Graph_neighbors_count);
    FIND(Dist_graph_neighbors_count);
    FIND(Dist_graph_neighbors);
}

static ck_handle from_fortran(const char *converter, int number) {
    ck_handle (*convert)(int) = function(converter);
    return CK_IGNORED(convert(number));
}

// Its handles are addresses, which Fortran knows by the fixed numbers in mpif-handles.h.
static ck_mpi_constants constants_of_open_mpi(void) {
    ck_mpi_constants constants = open_mpi;
    constants.no_type = from_fortran("PMPI_Type_f2c", 0);
    constants.byte = from_fortran("PMPI_Type_f2c", 1);
    constants.no_communicator = from_fortran("PMPI_Comm_f2c", 2);
    constants.no_message = from_fortran("PMPI_Message_f2c", 1);
    constants.no_operation = from_fortran("PMPI_Op_f2c", 14);
    return constants;
}

static bool has_started(void) {
    int (*initialized)(int *) = function("PMPI_Initialized");
    int answer = 0;
    CK_IGNORED(initialized(&answer));
    return answer != 0 || has_session;
}

// Each interface has its own name for the function behind MPI_COMM_DUP_FN.
bool ck_mpi_is_known(void) {
    if (state != NOT_STARTED) {
        return state == KNOWN;
    }
    anchor = ck_find_function("PMPI_Type_size_x");
    const bool is_mpich = function("MPIR_Dup_fn") != NULL;
    const bool is_open_mpi = function("OMPI_C_MPI_COMM_DUP_FN") != NULL;
    if (!(is_mpich || is_open_mpi) || strcmp(ck_module_at(anchor)->name, "libmpi_abi") == 0) {
        state = FOREIGN;
    } else if (has_started()) {
        find_functions();
        ck_mpi = is_mpich ? mpich : constants_of_open_mpi();
        state = KNOWN;
    }
    return state == KNOWN;
}

bool ck_mpi_is_foreign(void) {
    return state == FOREIGN;
}

void ck_mpi_see_session(void) {
    has_session = true;
}

void ck_mpi_see_finalize(void) {
    if (!has_session && state != FOREIGN) {
        state = ENDED;
    }
}

ck_handle ck_handle_in(int64_t word) {
    return ck_mpi.handle_bytes == 4 ? (uint32_t)word : word;
}

ck_handle ck_handle_at(const void *array, int64_t index) {
    return ck_mpi.handle_bytes == 4 ? ((const uint32_t *)array)[index]
                                    : ((const int64_t *)array)[index];
}

// MPICH's null handle of a kind has only the bits of that kind.
static bool is_of_kind(ck_handle handle, ck_handle null) {
    if (ck_mpi.handle_bytes == 4) {
        return (handle & MPICH_KIND_BITS) == null && handle >> 30 != 0;
    }
    return handle != 0 && handle != null;
}

bool ck_is_datatype(ck_handle type) {
    return is_of_kind(type, ck_mpi.no_type);
}

bool ck_is_communicator(ck_handle communicator) {
    return is_of_kind(communicator, ck_mpi.no_communicator);
}

static bool environment_has(const char *pattern) {
    for (char **entry = environ; *entry != NULL; entry++) {
        if (fnmatch(pattern, *entry, FNM_EXTMATCH | FNM_CASEFOLD) == 0) {
            return true;
        }
    }
    return false;
}

// By default these two let the receiver fetch a long message. Their relatives may not.
static bool receiver_fetches(void) {
    int (*get_version)(char *, int *) = function("PMPI_Get_library_version");
    char version[LONGEST_VERSION] = "";
    int length = 0;
    CK_IGNORED(get_version(version, &length));
    return fnmatch("@(MPICH Version|Open MPI)*", version, FNM_EXTMATCH) == 0 &&
           !environment_has("@(UCX_RNDV_SCHEME=put*|UCX_RNDV_THRESH=*|OMPI_MCA_btl_*_flags=*|PSM?_"
                            "KASSIST_MODE=*)");
}

bool ck_mpi_writes_only_in_calls(void) {
    static bool has_asked;
    static bool answer;
    if (!has_asked) {
        answer = receiver_fetches() &&
                 !environment_has("*([!=])@(ASYNC_PROGRESS|PROGRESS_THREAD)*([!=])=!(0|no|false)");
        has_asked = true;
    }
    return answer;
}

// UCX may carry device memory for an MPI that knows nothing of it.
static bool has_cuda_transport(void) {
    const ck_modules all = ck_modules_now();
    for (int i = 0; i < all.count; i++) {
        if (strcmp(all.items[i].name, "libuct_cuda") == 0) {
            return true;
        }
    }
    return false;
}

static ck_gpu_awareness ask_about_gpus(void) {
    int (*ask_mpich)(int, int *) = function("MPIX_GPU_query_support");
    int (*ask_open_mpi)(void) = function("MPIX_Query_cuda_support");
    int supported = environment_has("@(MPICH_GPU_SUPPORT_ENABLED|MV2_USE_CUDA|MVP_ENABLE_GPU|"
                                    "PSP_CUDA|I_MPI_OFFLOAD)=[1-9]");
    // Cray's and MVAPICH's switches mean nothing to an MPI that can be asked.
    if (ask_mpich != NULL) {
        CK_IGNORED(ask_mpich(0, &supported)); // 0 is CUDA
    } else if (ask_open_mpi != NULL) {
        supported = CK_IGNORED(ask_open_mpi());
    }
    if (supported) {
        return CK_GPU_AWARE;
    }
    const bool has_said_no = ask_mpich != NULL || ask_open_mpi != NULL;
    return has_said_no && !has_cuda_transport() ? CK_NOT_GPU_AWARE : CK_PERHAPS_GPU_AWARE;
}

ck_gpu_awareness ck_mpi_gpu_awareness(void) {
    static bool has_asked;
    static ck_gpu_awareness answer;
    if (!has_asked) {
        answer = ask_about_gpus();
        has_asked = true;
    }
    return answer;
}

// The MPI library in the process: its constants, and the questions that the checker asks it.
//
// MPICH's handles are 32-bit numbers and Open MPI's are pointers. Both are kept here as 64 bits.
#ifndef CK_SOURCES_MPI_LIBRARY_H
#define CK_SOURCES_MPI_LIBRARY_H

#include "checker/interpose/modules.h"

typedef int64_t ck_handle;

typedef struct {
    int handle_bytes;
    int64_t in_place;
    int no_rank; // MPI_PROC_NULL
    int root;
    int fortran_order;
    int cartesian;
    int graph;
    int first_combiner;
    int in_blocks; // MPI_DISTRIBUTE_BLOCK, which MPI_DISTRIBUTE_CYCLIC and _NONE follow
    int default_block;
    int status_bytes;
    int64_t no_status; // MPI_STATUS_IGNORE and MPI_STATUSES_IGNORE
    ck_handle byte;
    ck_handle no_type;
    ck_handle no_communicator;
    ck_handle no_message; // MPI_MESSAGE_NO_PROC
    ck_handle no_operation;
} ck_mpi_constants;

// Those that end in _c are NULL before MPI 4.
typedef struct {
    int (*Type_size_x)(ck_handle, int64_t *);
    int (*Type_get_extent_x)(ck_handle, int64_t *, int64_t *);
    int (*Type_get_true_extent_x)(ck_handle, int64_t *, int64_t *);
    int (*Type_get_envelope)(ck_handle, int *, int *, int *, int *);
    int (*Type_get_envelope_c)(ck_handle, int64_t *, int64_t *, int64_t *, int64_t *, int *);
    int (*Type_get_contents)(ck_handle, int, int, int, int *, int64_t *, void *);
    int (*Type_get_contents_c)(ck_handle, int64_t, int64_t, int64_t, int64_t, int *, int64_t *,
                               int64_t *, void *);
    int (*Type_free)(void *);
    int (*Get_elements_x)(const void *, ck_handle, int64_t *);
    int (*Test_cancelled)(const void *, int *);
    int (*Comm_rank)(ck_handle, int *);
    int (*Comm_size)(ck_handle, int *);
    int (*Comm_remote_size)(ck_handle, int *);
    int (*Comm_test_inter)(ck_handle, int *);
    int (*Topo_test)(ck_handle, int *);
    int (*Cartdim_get)(ck_handle, int *);
    int (*Cart_shift)(ck_handle, int, int, int *, int *);
    int (*Graph_neighbors_count)(ck_handle, int, int *);
    int (*Dist_graph_neighbors_count)(ck_handle, int *, int *, int *);
    int (*Dist_graph_neighbors)(ck_handle, int, int *, int *, int, int *, int *);
} ck_mpi_functions;

extern ck_mpi_constants ck_mpi;
extern ck_mpi_functions ck_pmpi;

// Whether MPI is running, and has the binary interface of MPICH or Open MPI. Nothing else here may
// be used unless it is. This and the two questions below may let go of the lock.
bool ck_mpi_is_known(void);

// Whether the last question found another interface.
bool ck_mpi_is_foreign(void);

// For a start that MPI_Initialized doesn't tell of, and for the end.
void ck_mpi_see_session(void);
void ck_mpi_see_finalize(void);

ck_handle ck_handle_in(int64_t word);
ck_handle ck_handle_at(const void *array, int64_t index);

// False for a handle that the library would refuse.
bool ck_is_datatype(ck_handle type);
bool ck_is_communicator(ck_handle communicator);

// Whether a receive's buffer is only written while one of our threads is in MPI.
bool ck_mpi_writes_only_in_calls(void);

typedef enum {
    CK_GPU_AWARE,
    CK_NOT_GPU_AWARE,
    CK_PERHAPS_GPU_AWARE,
} ck_gpu_awareness;

ck_gpu_awareness ck_mpi_gpu_awareness(void);

#endif

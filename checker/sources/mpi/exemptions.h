// Exempts the memory that MPI may touch, so that a watched page fails none of its copies. The
// pages of LLVM's host device are watched too.
#ifndef CK_SOURCES_MPI_EXEMPTIONS_H
#define CK_SOURCES_MPI_EXEMPTIONS_H

#include "checker/sources/call.h"
#include "checker/sources/mpi/uses.h"

typedef struct {
    ck_exemption *exemption;
    ck_range range;
    ck_need need;
    bool is_guarded;
} ck_exempt;

// Starts as {0}.
typedef CK_LIST(ck_exempt) ck_exemptions;

void ck_exemptions_add(ck_exemptions *exemptions, ck_range range, ck_need need, int site);
void ck_exemptions_add_uses(ck_exemptions *exemptions, const ck_uses *uses, int site);

// What MPI may do with a request's incoming bytes while no thread of this process is in it.
typedef enum {
    CK_LEAVES_ALONE,
    CK_PASSES_ON, // another process may fetch them, as in a broadcast's next round
    CK_MAY_WRITE,
} ck_meanwhile;

// From now on, what is exempt for writing is taken back while no thread is in MPI. So the
// program's own use of it shows.
void ck_exemptions_guard(ck_exemptions *exemptions, ck_meanwhile meanwhile);

// Each of these three empties `exemptions`.
void ck_exemptions_end(ck_exemptions *exemptions);
void ck_exemptions_keep_for_good(ck_exemptions *exemptions);

// `holder` is a handle, such as a window's, and `part` is a rank or an address.
void ck_exemptions_keep_for(ck_exemptions *exemptions, int64_t holder, int64_t part);

// Ends the exemptions of those parts.
void ck_exemptions_end_for(int64_t holder, ck_range parts);

// ck_forward, for a call in which MPI may work on any request.
bool ck_forward_with_progress(ck_call *call);

#endif

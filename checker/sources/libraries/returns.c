#include "checker/sources/libraries/returns.h"

#include <fnmatch.h>
#include <string.h>

// They return something else, or an earlier call's status.
static const char others[] =
    "*@(ErrorString|ErrorName|StatusString|StatusName|LastError*|GetError|CudartVersion|"
    "LtGetVersion|cudnnGetVersion|cutensorGetVersion|MaxDeviceVersion|Xerbla|"
    "DisableCpuInstructionsSetMask|cusparseGetMat@(DiagType|FillMode|IndexBase|Type)|"
    "ResetDebugInit)";

bool ck_routine_gives_status(const char *name, bool has_successor) {
    const bool is_legacy = has_successor && strncmp(name, "cublas", 6) == 0;
    return !is_legacy && fnmatch(others, name, FNM_EXTMATCH) != 0;
}

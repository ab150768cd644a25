#include "checker/sources/host/staging.h"

#include "checker/sources/blocks.h"
#include "checker/sources/host/host.h"
#include "checker/sources/operation.h"
#include "checker/sources/pages/extents.h"
#include "checker/sources/pages/forced_copy.h"
#include "checker/sources/pages/pages.h"

#include <stdlib.h>

bool ck_staging_is_due(void) {
    return (ck_runtime_copy_flags & CK_TRANSFER) && ck_task_peek().site != 0;
}

// A GPU copies pinned memory past any protection.
void *ck_staging_begin(ck_range host, bool uploads) {
    const int64_t size = ck_range_size(host);
    if (size <= 0 || !ck_pages_stop_in(host, !uploads) || ck_storage_around(host.start) != NULL ||
        ck_cuda_block_at(host.start) != NULL) {
        return NULL;
    }
    void *buffer = malloc(size);
    if (buffer != NULL && uploads) {
        ck_pages_read(buffer, host);
    }
    return buffer;
}

void ck_staging_end(void *buffer, ck_range downloaded) {
    if (buffer != NULL && ck_range_size(downloaded) > 0) {
        ck_pages_write(downloaded, buffer);
    }
    free(buffer);
}

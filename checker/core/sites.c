#include "checker/core/sites.h"

#include "checker/core/log.h"
#include "checker/order/index.h"
#include "checker/order/memory.h"
#include "offload/random.h"

#include <dlfcn.h>
#include <execinfo.h>
#include <link.h>
#include <string.h>

typedef struct {
    uint64_t hash;
    int number;
    const char *routine;
    char *construct;
    void *frames[CK_MOST_FRAMES];
    int frame_count;
    bool logged;
    uint64_t requests;
} site_record;

static ck_index by_hash;
static CK_LIST(site_record *) by_number;

// The start of LLVM's ident_t.
typedef struct {
    int32_t reserved[4];
    const char *text; // with -g: ";FILE;FUNCTION;LINE;COLUMN;;"
} source_location;

int ck_site_from(const char *routine, const char *construct, void *const *frames, int count) {
    uint64_t hash = sd_random_bits((uintptr_t)routine, (uintptr_t)construct);
    for (int i = 0; i < count; i++) {
        hash = sd_random_bits(hash, (uintptr_t)frames[i]);
    }
    site_record *site = ck_index_get(&by_hash, hash, sizeof *site);
    if (site->number == 0) {
        CK_APPEND(by_number, site); // NOLINT(bugprone-sizeof-expression)
        site->number = by_number.count;
        site->routine = routine;
        site->construct = construct != NULL ? ck_allocated(strdup(construct)) : NULL;
        site->frame_count = count;
        memcpy((void *)site->frames, (const void *)frames, count * sizeof *frames);
    }
    return site->number;
}

int ck_site_of(ck_call *call) {
    if (call->site == 0) {
        void *frames[CK_MOST_FRAMES];
        const int count = backtrace(frames, CK_MOST_FRAMES);
        // Clang's line tables often give a construct the line of the statement before it.
        const source_location *location = call->routine->is_construct ? ck_pointer(call, 0) : NULL;
        const char *construct = location != NULL ? location->text : NULL;
        call->site = ck_site_from(call->routine->name, construct, frames, count);
    }
    return call->site;
}

int ck_site_logged(int site) {
    site_record *record = site > 0 ? by_number.items[site - 1] : NULL;
    if (record == NULL || record->logged) {
        return site;
    }
    record->logged = true;
    ck_log("site\t%d\t%s", site, record->routine);
    if (record->construct != NULL) {
        ck_log("construct\t%d\t%s", site, record->construct);
    }
    for (int i = 0; i < record->frame_count; i++) {
        // A return address belongs to the next line as often as to that of the call.
        char *address = (char *)record->frames[i] - 1;
        Dl_info symbol;
        struct link_map *owner = NULL;
        if (dladdr1(address, &symbol, (void **)&owner, RTLD_DL_LINKMAP) != 0) {
            ck_log("frame\t%d\t%lu\t%s", site, (uintptr_t)address - owner->l_addr,
                   ck_module_path(owner->l_name));
        }
    }
    return site;
}

bool ck_site_is_due(int site) {
    const uint64_t requests = ++by_number.items[site - 1]->requests;
    return requests <= 4 || (requests & (requests - 1)) == 0;
}

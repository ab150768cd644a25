#include "checker/sources/pages/holds.h"

#include "checker/sources/pages/hold_table.h"
#include "checker/sources/pages/pages.h"

#include <stddef.h>

// A signal handler leaves this list as it found it.
static _Thread_local ck_hold *volatile own_holds;

static ck_hold *publish(ck_range bytes, bool writes) {
    const ck_range pages = ck_pages_of(bytes);
    if (pages.start == pages.end) {
        return NULL;
    }
    ck_hold *hold = ck_hold_publish((ck_range){pages.start / CK_PAGE, pages.end / CK_PAGE}, writes);
    if (hold == NULL) {
        ck_pages_give_up(CK_ROW_MOST_HOLDS);
    }
    ck_pages_refresh(pages);
    return hold;
}

void ck_hold_open(ck_range bytes, bool writes, const void *owner) {
    ck_hold *hold = publish(bytes, writes);
    if (hold != NULL) {
        hold->bytes = bytes;
        hold->writes = writes;
        hold->owner = owner;
        hold->next = own_holds;
        own_holds = hold;
    }
}

// `see` may itself end holds, of another owner.
void ck_holds_end(const void *owner, void (*see)(ck_range bytes, const void *owner)) {
    ck_hold *volatile *link = &own_holds;
    while (*link != NULL) {
        ck_hold *hold = *link;
        if (owner != NULL && hold->owner != owner) {
            link = &hold->next;
            continue;
        }
        *link = hold->next;
        const ck_range bytes = hold->bytes;
        if (hold->writes && see != NULL) {
            see(bytes, owner);
        }
        ck_hold_withdraw(hold);
        ck_pages_refresh(bytes);
        link = &own_holds;
    }
}

void ck_holds_tell_later(ck_range bytes, const void *owner) {
    (void)owner;
    ck_pages_tell_later(bytes);
}

void ck_hold_for_good(ck_range bytes) {
    publish(bytes, true);
    ck_pages_tell_later(bytes);
}

#include "checker/analyses/rules.h"

#include "checker/analyses/buffers.h"
#include "checker/analyses/findings.h"

// A failure is reported at once, as the program may not end in good order. "handled" takes it back.
static const struct {
    const char *kind;
    bool has_verb;
    bool is_about_data;
} rules[CK_FACT_KINDS] = {
    [CK_CALL_FAILED] = {"failed-call"},
    [CK_FAILURE_HANDLED] = {"handled"},
    [CK_WORKSPACE_SHORT] = {"small-workspace", .has_verb = true},
    [CK_WORKSPACE_BYTES_SHORT] = {"small-workspace:bytes", .has_verb = true},
    [CK_INFO_FAILED] = {"info-unread"},
    [CK_ASYMMETRIC] = {"not-hermitian", .has_verb = true, .is_about_data = true},
    [CK_FILL_READ] = {"unwritten", .has_verb = true, .is_about_data = true},
    [CK_HOST_ADDRESS] = {"host-pointer", .has_verb = true},
    [CK_OTHER_DEVICE] = {"wrong-device", .has_verb = true},
    [CK_KERNEL_CRASHED] = {"out-of-bounds:crash"},
    [CK_KERNEL_STOPPED] = {"kernel-crash"},
    [CK_MAP_TOO_LONG] = {"map-too-long"},
    [CK_DEVICE_ADDRESS] = {"device-pointer", .has_verb = true},
};

void ck_rules_see_access(const ck_access *access) {
    const ck_range range = ck_bytes_range(access->bytes);
    const ck_buffer *buffer = access->flags & CK_SIZED ? ck_buffer_at(range.start) : NULL;
    if (buffer != NULL && (buffer->allocation.flags & CK_WHOLE) &&
        range.end > buffer->allocation.range.end) {
        ck_report((ck_finding){"past-end", true, ck_party_of(access),
                               .bytes = {range.start, range.start},
                               .number = range.end - buffer->allocation.range.end});
    }
}

void ck_rules_see_fact(const ck_fact *fact, bool settled) {
    if (fact->what == CK_KERNEL_CRASHED && ck_has_raced_with_construct(fact->site)) {
        return; // it has overtaken the construct that maps its data
    }
    const bool certain = !fact->doubtful && (settled || !rules[fact->what].is_about_data);
    const ck_party call = {fact->site, rules[fact->what].has_verb ? ck_verb_of(fact->mode) : NULL};
    ck_report((ck_finding){rules[fact->what].kind, certain, call,
                           .bytes = {fact->address, fact->address}, .number = fact->number});
}

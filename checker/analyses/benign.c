#include "checker/analyses/benign.h"

#include "checker/analyses/buffers.h"

static bool is_construct(const ck_access *access) {
    return access->actor == CK_BY_CONSTRUCT || access->actor == CK_BY_DEFERRED;
}

static int64_t start_of(const ck_access *access) {
    return access->bytes.items[0].span.start;
}

// A deletion takes no account of another construct's reference.
static bool are_ordered_by_count(const ck_access *a, const ck_access *b) {
    const bool deletes = (a->flags | b->flags) & CK_DESTROYS;
    return (a->flags & b->flags & CK_COUNTED) && (!deletes || (a->flags & b->flags & CK_FREES));
}

// A runtime's own memory, such as a kernel's stacks, is its own business.
static bool is_runtimes_affair(const ck_access *later, ck_conflict conflict) {
    const ck_access *earlier = conflict.earlier;
    const ck_buffer *buffer = ck_buffer_at(conflict.meeting.range.start);
    return ((earlier->flags | later->flags) & CK_SERIALISED) ||
           are_ordered_by_count(earlier, later) ||
           (buffer != NULL && (buffer->allocation.flags & CK_RECYCLED));
}

// A region with its own `map(to)` reads the same values before and after another's map ends.
static bool needs_no_mapping(const ck_access *region, const ck_access *end) {
    return (end->flags & CK_REPLACEABLE) && (region->mode == CK_READ || region->mode == CK_MAY_USE);
}

static bool is_vector_store(const ck_access *access) {
    return (access->flags & CK_WIDE) && access->mode == CK_WRITE;
}

// The host's atomic loads and stores look like plain ones, but a vector is never one of them. Only
// a footprint shows whether a kernel uses pinned memory in a way that the host may poll.
static bool is_beyond_scope(const ck_access *code, const ck_access *other) {
    if (code->actor == CK_BY_CODE && other->actor == CK_BY_CODE) {
        return !is_vector_store(code) && !is_vector_store(other);
    }
    return code->actor == CK_BY_CODE && other->actor == CK_BY_STREAM && other->mode == CK_MAY_USE;
}

static bool are_both_atomic(const ck_access *load, const ck_access *other) {
    return (load->flags & CK_ATOMIC_LOAD) && other->mode == CK_ATOMIC;
}

// The ends of a section are told as the two bytes around each. They matter only to a construct
// that maps both of those.
static bool is_beside_section(const ck_access *end, const ck_access *other, ck_meeting meeting) {
    const ck_range bytes = ck_bytes_range(end->bytes);
    const bool is_end =
        end->mode == CK_MAY_USE && bytes.start >= CK_PRESENCE && ck_range_size(bytes) == 2;
    return is_end && (!(other->flags & CK_ALLOCATES) || ck_range_size(meeting.range) < 2);
}

// Kernels that only have addresses in one buffer are most often working on its slices.
bool ck_is_benign(const ck_access *later, ck_conflict conflict) {
    const ck_access *earlier = conflict.earlier;
    if (are_both_atomic(earlier, later) || are_both_atomic(later, earlier)) {
        return true;
    }
    const bool both_unknown = earlier->mode == CK_MAY_USE && later->mode == CK_MAY_USE;
    if (is_construct(earlier) && is_construct(later)) {
        return both_unknown || is_runtimes_affair(later, conflict) ||
               needs_no_mapping(earlier, later) || needs_no_mapping(later, earlier) ||
               is_beside_section(earlier, later, conflict.meeting) ||
               is_beside_section(later, earlier, conflict.meeting);
    }
    return is_beyond_scope(earlier, later) || is_beyond_scope(later, earlier) ||
           (both_unknown && start_of(earlier) != start_of(later));
}

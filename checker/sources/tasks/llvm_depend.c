#include "checker/sources/tasks/llvm_depend.h"

enum {
    IN = 0x1,
    INOUTSET = 0x8,
    KINDS = 0xf,
    ALL_MEMORY = 0x80,
};

static ck_depend_kind kind_of(ck_llvm_dependence item) {
    if ((item.flags & ALL_MEMORY) || item.address == -1) {
        return CK_DEPEND_ALL;
    }
    if ((item.flags & KINDS) == INOUTSET) {
        return CK_DEPEND_SET;
    }
    return (item.flags & KINDS) == IN ? CK_DEPEND_IN : CK_DEPEND_OUT;
}

void ck_llvm_read_dependences(ck_dependences *list, const ck_llvm_dependence *items, int count) {
    for (int i = 0; items != NULL && i < count; i++) {
        CK_APPEND(*list, ((ck_dependence){items[i].address, kind_of(items[i])}));
    }
}

#include "checker/sources/host/host.h"

#include "checker/engine/memory.h"
#include "checker/process/queue.h"

struct ck_loan {
    ck_range range;
    ck_need need;
    int site;
};

void ck_host_access(const ck_access *access) {
    ck_emit(&(ck_event){CK_ACCESS, .access = *access});
}

void ck_host_forget(ck_range range) {
    const ck_piece piece = {ck_span_of_range(range)};
    ck_emit(&(ck_event){CK_HOST_REUSE, .access.bytes = {&piece, 1}});
}

ck_loan *ck_loan_begin(ck_range range, ck_need need, int site) {
    ck_loan *loan = CK_NEW(ck_loan);
    *loan = (ck_loan){range, need, site};
    return loan;
}

void ck_loan_change(ck_loan *loan, ck_need need) {
    loan->need = need;
}

void ck_loan_end(ck_loan *loan) {
    free(loan);
}

ck_range ck_host_array_at(int64_t address) {
    return (ck_range){address, address};
}

#include "checker/sources/mpi/receipts.h"

#include "checker/process/lock.h"

bool ck_has_receipt(const ck_mpi_row *row) {
    return row->received.shape == CK_ONE_BLOCK &&
           (row->family == CK_POINT_TO_POINT || row->family == CK_FILE);
}

ck_receipt ck_receipt_of(const ck_mpi_row *row, const int64_t *words) {
    const ck_datatype *type = ck_datatype_of(ck_handle_in(words[row->received.type]));
    ck_receipt receipt = {words[row->received.pointer], {.extent = type->extent, type->size}};
    ck_layout_add_copies(&receipt.element.layout, &type->layout, (ck_copies){.count = 1});
    return receipt;
}

// Both libraries keep the count in bytes. That of a cancelled receive has no meaning.
int64_t ck_bytes_received(const void *status) {
    int is_cancelled = 0;
    int64_t bytes = 0;
    ck_ignore_begin();
    ck_pmpi.Test_cancelled(status, &is_cancelled);
    if (!is_cancelled) {
        ck_pmpi.Get_elements_x(status, ck_mpi.byte, &bytes);
    }
    ck_ignore_end();
    return ck_greatest(bytes, 0);
}

// A layout is sorted by address, and doesn't tell which bytes of an element come first.
ck_uses ck_receipt_uses(const ck_receipt *receipt, int64_t bytes) {
    const ck_datatype *element = &receipt->element;
    ck_uses uses = {0};
    ck_layout layout = {0};
    if (element->size == 0) {
        return uses;
    }
    const int64_t whole = bytes / element->size;
    ck_layout_add_copies(&layout, &element->layout,
                         (ck_copies){receipt->start, whole, element->extent});
    for (int i = 0; bytes % element->size != 0 && i < element->layout.count; i++) {
        ck_piece piece = {element->layout.items[i].span, .partial = true};
        piece.span.start += receipt->start + whole * element->extent;
        ck_layout_add(&layout, piece);
    }
    ck_uses_add(&uses, &layout, CK_WRITE, CK_NEEDS_WRITING);
    return uses;
}

void ck_receipt_free(const ck_receipt *receipt) {
    free(receipt->element.layout.items);
}

// A routine may overwrite its arguments on the stack, and so may we.
void *ck_statuses_request(ck_call *call, int position, int count) {
    if (count <= 0 || call->words[position] != ck_mpi.no_status) {
        return NULL;
    }
    void *statuses = ck_allocated(calloc(count, ck_mpi.status_bytes));
    call->words[position] = (int64_t)statuses;
    if (position >= CK_REGISTER_WORDS) {
        ((int64_t *)call->registers->stack)[position - CK_REGISTER_WORDS] = (int64_t)statuses;
    }
    return statuses;
}

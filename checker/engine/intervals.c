// A treap, ordered by start and number.
#include "checker/engine/intervals.h"

#include "offload/random.h"

#include <stddef.h>

static bool follows(const ck_interval *a, const ck_interval *b) {
    return a->range.start != b->range.start ? a->range.start > b->range.start
                                            : a->number > b->number;
}

static bool outranks(const ck_interval *a, const ck_interval *b) {
    return sd_random_bits(0, a->number) > sd_random_bits(0, b->number);
}

static ck_interval *updated(ck_interval *node) {
    node->furthest_end = node->range.end;
    for (int side = 0; side < 2; side++) {
        if (node->children[side] != NULL) {
            node->furthest_end =
                ck_greatest(node->furthest_end, node->children[side]->furthest_end);
        }
    }
    return node;
}

void ck_intervals_add(ck_interval **tree, ck_interval *interval) {
    ck_interval *top = *tree;
    if (top == NULL) {
        interval->children[0] = interval->children[1] = NULL;
        *tree = updated(interval);
        return;
    }
    const bool side = follows(interval, top);
    ck_intervals_add(&top->children[side], interval);
    ck_interval *child = top->children[side];
    if (outranks(child, top)) {
        top->children[side] = child->children[!side];
        child->children[!side] = updated(top);
        top = child;
    }
    *tree = updated(top);
}

static ck_interval *merged(ck_interval *low, ck_interval *high) {
    if (low == NULL || high == NULL) {
        return low != NULL ? low : high;
    }
    if (outranks(low, high)) {
        low->children[1] = merged(low->children[1], high);
        return updated(low);
    }
    high->children[0] = merged(low, high->children[0]);
    return updated(high);
}

void ck_intervals_remove(ck_interval **tree, const ck_interval *interval) {
    ck_interval *top = *tree;
    if (top == interval) {
        *tree = merged(top->children[0], top->children[1]);
    } else {
        ck_intervals_remove(&top->children[follows(interval, top)], interval);
        updated(top);
    }
}

bool ck_intervals_each(ck_interval *tree, ck_range range, bool (*visit)(ck_interval *, void *),
                       void *argument) {
    if (tree == NULL || tree->furthest_end <= range.start) {
        return true;
    }
    if (tree->range.start < range.end) {
        if (!ck_intervals_each(tree->children[1], range, visit, argument)) {
            return false;
        }
        if (tree->range.end > range.start && !visit(tree, argument)) {
            return false;
        }
    }
    return ck_intervals_each(tree->children[0], range, visit, argument);
}

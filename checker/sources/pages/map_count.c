#include "checker/sources/pages/map_count.h"

#include "checker/engine/bytes.h"
#include "checker/ledger/ledger.h"

#include <stdio.h>

static int64_t most_pieces(void) {
    long most = 0;
    FILE *file = fopen("/proc/sys/vm/max_map_count", "rce");
    if (file != NULL) {
        most = fscanf(file, "%ld", &most) == 1 ? most : 0; // NOLINT(cert-err34-c)
        fclose(file);
    }
    return most > 0 ? most : INT32_MAX;
}

static int64_t pieces_now(void) {
    int64_t count = 0;
    FILE *file = fopen("/proc/self/maps", "rce");
    if (file != NULL) {
        for (int letter = 0; (letter = getc_unlocked(file)) != EOF;) {
            count += letter == '\n';
        }
        fclose(file);
    }
    return count;
}

// Counting them is slow. So they are counted only when half of the reserve could have gone.
bool ck_map_count_has_room(uint64_t calls) {
    static uint64_t due;
    if (calls < due) {
        return true;
    }
    const int64_t most = most_pieces();
    const int64_t reserve = most / CK_MAP_COUNT_SHARE;
    const int64_t left = most - pieces_now();
    due = calls + ck_greatest(left - reserve / 2, 0) / 2;
    return left >= reserve;
}

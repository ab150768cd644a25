// OpenMP's locks, and its constructs that act as one. Programs call these very often, so each is
// handled in a shortcut.
#include "checker/sources/tasks/hooks.h"
#include "checker/sources/tasks/locks.h"
#include "checker/sources/tasks/teams.h"

typedef enum {
    TAKES,
    TRIES, // it has taken the lock unless it gives 0
    GIVES,
} action;

typedef enum {
    FIRST_ARGUMENT,
    THIRD_ARGUMENT,
    TEAM,
    UNNAMED_CRITICAL,
    ATOMIC,
} key_source;

typedef struct {
    const char *names;
    action does;
    key_source key;
} lock_row;

static const lock_row rows[] = {
    {"omp_set_?(nest_)lock?(_)", TAKES, FIRST_ARGUMENT},
    {"omp_test_?(nest_)lock?(_)", TRIES, FIRST_ARGUMENT},
    {"omp_unset_?(nest_)lock?(_)", GIVES, FIRST_ARGUMENT},
    {"__kmpc_@(critical?(_with_hint)|set_?(nest_)lock)", TAKES, THIRD_ARGUMENT},
    {"__kmpc_test_?(nest_)lock", TRIES, THIRD_ARGUMENT},
    {"__kmpc_@(end_critical|unset_?(nest_)lock)", GIVES, THIRD_ARGUMENT},
    {"@(__kmpc_ordered|GOMP_ordered_start|@(__kmpc|GOMP)_doacross_?(ull_)wait)", TAKES, TEAM},
    {"@(__kmpc_end_ordered|GOMP_ordered_end|@(__kmpc|GOMP)_doacross_?(ull_)post)", GIVES, TEAM},
    {"GOMP_critical_name_start", TAKES, FIRST_ARGUMENT},
    {"GOMP_critical_name_end", GIVES, FIRST_ARGUMENT},
    {"GOMP_critical_start", TAKES, UNNAMED_CRITICAL},
    {"GOMP_critical_end", GIVES, UNNAMED_CRITICAL},
    {"GOMP_atomic_start", TAKES, ATOMIC},
    {"GOMP_atomic_end", GIVES, ATOMIC},
};

static int64_t key_of(const lock_row *row, const ck_registers *registers) {
    switch (row->key) {
    case FIRST_ARGUMENT:
        return registers->words[0];
    case THIRD_ARGUMENT:
        return registers->words[2];
    case TEAM:
        return ck_job_now() != NULL ? ck_team_key() : 0;
    case UNNAMED_CRITICAL:
        return CK_CRITICAL_KEY;
    default:
        return CK_ATOMIC_KEY;
    }
}

static bool use_lock(const ck_routine *routine, ck_registers *registers) {
    const lock_row *row = routine->row;
    const int64_t key = key_of(row, registers);
    if (row->does == GIVES) {
        ck_release_at(key);
    }
    ck_routine_invoke(routine, registers);
    if (row->does == TAKES || (row->does == TRIES && (int)registers->result_words[0] != 0)) {
        ck_acquire_at(key);
    }
    return true;
}

bool ck_openmp_locks_claim(ck_routine *routine) {
    for (size_t i = 0; i < sizeof rows / sizeof *rows; i++) {
        if (ck_name_matches(rows[i].names, routine->activity.name)) {
            routine->row = &rows[i];
            routine->shortcut = use_lock;
            return true;
        }
    }
    return false;
}

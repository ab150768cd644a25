#include "checker/sources/footprint/observer.h"

#include "checker/engine/index.h"
#include "checker/interpose/modules.h"
#include "checker/ledger/ledger.h"
#include "checker/process/lock.h"
#include "checker/process/proxies.h"
#include "checker/process/sites.h"
#include "checker/sources/blocks.h"
#include "checker/sources/footprint/crashes.h"
#include "checker/sources/footprint/faults.h"
#include "checker/sources/footprint/recorder.h"
#include "checker/sources/footprint/runs.h"
#include "offload/timer.h"

#include <sched.h>
#include <string.h>

typedef struct {
    uint64_t number;
    ck_part_kind kind;
    ck_launch launch;
    ck_place *place;
    ck_kernel_traits traits;
    ck_records records;
    ck_inside inside;
} part_record;

struct ck_observation {
    unsigned number;
    ck_recorder *recorder;
    unsigned division;
    unsigned arena;        // or 0
    ck_index parts;        // empty once it is judged
    part_record *arriving; // or NULL
    bool is_awaited;       // its collector is queued, and it is not judged
    bool may_wait_for_host;
    bool has_all_parts;
    ck_records early; // faults, from a graph whose parts are yet to be added
    bool is_late;     // it has outlasted a wait
};

static ck_observation *by_number[CK_LAUNCHES];
static int awaited;
static int awaited_briefly; // as they may be waiting for the host
static int late;
static uint64_t arrivals;

static void emit_footprint(const part_record *part) {
    ck_runs_emit(part->records, part->launch.access, part->place);
    if (part->kind != CK_PROLOGUE) {
        ck_launch_emit(&part->launch,
                       part->traits.has_unseen_copies ? CK_WAS_UNSEEN : CK_WAS_OBSERVED,
                       part->place);
    }
}

static void emit_escapes(const part_record *part) {
    int64_t known_until = 0;
    for (int i = 0; i < part->records.count; i++) {
        const ck_block *block = ck_block_at((int64_t)part->records.items[i].fields.start);
        if (block != NULL && block->range.end != known_until) {
            known_until = block->range.end;
            ck_place_add(part->place, &(ck_event){CK_ESCAPE, .escape = {block->range.start}});
        }
    }
    if (known_until != 0) {
        ck_give_up(CK_ROW_LAUNCHED_BY_KERNELS);
    }
}

static void judge_part(void *record, void *is_whole) {
    part_record *part = record;
    ck_inside_emit(&part->inside, &part->launch.access, part->traits, part->place);
    if (part->kind == CK_OTHER_KERNELS) {
        emit_escapes(part);
    } else if (*(bool *)is_whole) {
        emit_footprint(part);
    } else if (part->kind != CK_PROLOGUE) {
        ck_launch_emit(&part->launch, CK_WAS_UNSEEN, part->place);
    }
    ck_place_close(part->place);
    ck_launch_free(&part->launch);
    free(part->records.items);
}

static void judge(ck_observation *observation, bool is_whole) {
    ck_index_each(&observation->parts, judge_part, &is_whole);
    ck_index_clear(&observation->parts);
    observation->arriving = NULL;
    if (observation->is_awaited) {
        observation->is_awaited = false;
        awaited--;
        awaited_briefly -= observation->may_wait_for_host;
        late -= observation->is_late;
    }
}

// A graph's kernels are observed together, so each counts for the accesses of all.
static void tell_accesses(void *record, void *accesses) {
    const uint64_t key = ((const part_record *)record)->launch.access.key;
    if (key != 0) {
        ck_policy_see_accesses(key, *(int64_t *)accesses);
    }
}

static void finish(ck_observation *observation, ck_record record) {
    if (record.done.has_overflowed) {
        ck_give_up(CK_ROW_TABLE_SHARE);
    }
    if (record.done.has_gap) {
        ck_give_up(CK_ROW_CELLS);
    }
    int64_t accesses = (int64_t)record.done.sampled_accesses * CK_BLOCKS_FOR_A_SAMPLE;
    ck_index_each(&observation->parts, tell_accesses, &accesses);
    judge(observation, !record.done.has_overflowed);
    observation->recorder->arenas[observation->arena].launches -= observation->arena != 0;
    by_number[observation->number] = NULL;
    free(observation);
    arrivals++;
}

static void take(ck_record record) {
    ck_observation *observation = by_number[record.fields.launch];
    const int kind = record.fields.kind;
    CK_ASSERT(observation != NULL);
    if (observation == NULL) {
        return;
    }
    if (!observation->has_all_parts) {
        CK_APPEND(observation->early, record);
        return;
    }
    if (kind == CK_RECORD_PART || kind == CK_RECORD_INSTRUCTION) {
        const uint64_t part =
            kind == CK_RECORD_PART ? record.fields.width : record.instruction.part;
        observation->arriving = ck_index_find(&observation->parts, part)
                                    ?: ck_index_find(&observation->parts, CK_PARTS);
    }
    if (kind == CK_RECORD_DONE) {
        finish(observation, record);
    } else if (observation->arriving != NULL && kind >= CK_RECORD_INSTRUCTION) {
        ck_inside_take(&observation->arriving->inside, record);
    } else if (observation->arriving != NULL && kind != CK_RECORD_PART) {
        CK_APPEND(observation->arriving->records, record);
    }
}

// Their numbers stay taken, as their pages do.
void ck_observer_give_up(void) {
    for (int number = 1; number < CK_LAUNCHES && awaited > 0; number++) {
        if (by_number[number] != NULL && by_number[number]->is_awaited) {
            ck_give_up(CK_ROW_MOST_HELD_EVENTS);
            judge(by_number[number], false);
        }
    }
}

typedef struct {
    const char *kernel;
    int site;
} kernel_search;

// A function that isn't inlined has another name than its kernel.
static void match_part(void *record, void *argument) {
    const int site = ((const part_record *)record)->launch.access.site;
    kernel_search *sought = argument;
    const char *kernel = site != 0 ? ck_site_kernel(site) : NULL;
    if (sought->site == 0 || (kernel != NULL && strcmp(kernel, sought->kernel) == 0)) {
        sought->site = site;
    }
}

static int site_in_launch(unsigned launch, const char *kernel) {
    kernel_search sought = {kernel};
    if (by_number[launch] != NULL) {
        ck_index_each(&by_number[launch]->parts, match_part, &sought);
    }
    return sought.site;
}

// No collector will run.
void ck_observer_see_crash(int status) {
    ck_observer_poll();
    ck_crash_report(status, site_in_launch);
    ck_observer_give_up();
}

void ck_observer_poll(void) {
    if (!ck_recorders_read(take) || ck_queue_length() > CK_MOST_HELD_EVENTS) {
        ck_observer_give_up();
    }
}

bool ck_observer_is_behind(void) {
    return awaited > 0;
}

static bool is_waiting_for(uint64_t key) {
    return awaited > 0 && ck_policy_accesses_of(key) < 0;
}

static void end_if_crashed(void) {
    const int status = ck_recorders_failure();
    if (status != 0) {
        ck_observer_see_crash(status);
    }
}

// Goes on for as long as footprints keep coming.
static void wait_for_arrivals(double seconds, uint64_t key) {
    double deadline = sd_seconds() + seconds;
    double next_question = sd_seconds() + 1e-3 * CK_CRASH_POLL_MILLISECONDS;
    ck_observer_poll();
    while (is_waiting_for(key) && sd_seconds() < deadline) {
        if (sd_seconds() > next_question && !ck_is_proxy()) {
            next_question = sd_seconds() + 1e-3 * CK_CRASH_POLL_MILLISECONDS;
            end_if_crashed();
        }
        const uint64_t before = arrivals;
        (void)CK_UNLOCKED(sched_yield());
        ck_observer_poll();
        deadline = arrivals != before ? sd_seconds() + seconds : deadline;
    }
}

static void wait_for_policy(uint64_t key) {
    ck_observer_poll();
    if (late > 0 || ck_streams_are_held()) {
        return;
    }
    wait_for_arrivals(awaited_briefly > 0 ? CK_BRIEF_WAIT_MILLISECONDS * 1e-3 : CK_BUSY_SECONDS,
                      key);
    if (!is_waiting_for(key)) {
        return;
    }
    for (int number = 1; number < CK_LAUNCHES && late < awaited; number++) {
        ck_observation *observation = by_number[number];
        if (observation != NULL && observation->is_awaited && !observation->is_late) {
            observation->is_late = true;
            late++;
        }
    }
}

void ck_observer_settle(void) {
    ck_streams_release();
    wait_for_arrivals(CK_BUSY_SECONDS, 0);
    ck_observer_give_up();
}

// The ring must be read even while every thread of the program waits.
static void *keep_reading(void *unused) {
    ck_lock();
    while (true) {
        ck_observer_poll();
        ck_pause(1e-3 *
                 (awaited > 0 ? CK_BUSY_READING_MILLISECONDS : CK_IDLE_READING_MILLISECONDS));
    }
    return unused;
}

// This comes before the driver's own handler, which ends the kernels.
static void settle_at_exit(void) {
    if (awaited > 0 && ck_lock_within(CK_BUSY_SECONDS)) {
        ck_observer_settle();
        ck_unlock();
    }
}

static bool start_reading(void) {
    static bool is_reading;
    if (!is_reading) {
        is_reading = ck_start_thread(keep_reading) && atexit(settle_at_exit) == 0;
        ck_policy_wait_with(wait_for_policy);
        ck_queue_find_lines_with(ck_reaches_site_of);
    }
    return is_reading;
}

void ck_observer_open(ck_context *context) {
    const char *file = ck_collector_file(context->device);
    if (file != NULL && !(start_reading() && ck_recorder_make(context, file))) {
        ck_give_up(CK_ROW_PATCHING);
    }
}

void ck_observer_close(void *context) {
    ck_recorder *recorder = ck_recorder_of(context);
    if (recorder != NULL) {
        ck_observer_settle();
        recorder->context = NULL;
    }
}

ck_observation *ck_observation_begin(void *context, unsigned division) {
    static unsigned number;
    ck_recorder *recorder = ck_recorder_of(context);
    for (int tries = 1; recorder != NULL && tries < CK_LAUNCHES; tries++) {
        number = number % (CK_LAUNCHES - 1) + 1;
        if (by_number[number] == NULL) {
            by_number[number] = CK_NEW(ck_observation);
            *by_number[number] = (ck_observation){number, recorder, division};
            return by_number[number];
        }
    }
    return NULL;
}

// The first arena is the largest, and its last launch may be over.
void ck_observation_look_inside(ck_observation *observation, const ck_stream *stream) {
    ck_observer_poll();
    observation->arena = ck_recorder_lend(observation->recorder, stream->timeline);
    if (observation->arena == 0) {
        ck_give_up(CK_ROW_ARENAS);
    }
}

static ck_word choices_for_inside(const ck_observation *observation,
                                  const Sanitizer_LaunchData *data) {
    if (observation->arena == 0) {
        return 0;
    }
    if (!ck_shows_order(data->module)) {
        ck_give_up(CK_ROW_PATCHING);
        return 0;
    }
    ck_functions_locate(data->module, data->functionName);
    return observation->arena << CK_ARENA_SHIFT |
           (ck_is_of_gcc(data->module) ? CK_LANES_ARE_ONE : 0);
}

bool ck_observation_attach(const ck_observation *observation, const Sanitizer_LaunchData *data) {
    if (!ck_is_patched(data->module)) {
        return false;
    }
    ck_word argument = 0;
    if (observation != NULL && observation->recorder->context == data->context) {
        argument = (ck_word)observation->number << CK_LAUNCH_SHIFT | observation->recorder->table |
                   observation->division | choices_for_inside(observation, data) |
                   (observation->recorder->slot_bits - CK_FEWEST_SLOT_BITS);
    }
    const SanitizerResult result = CK_IGNORED(ck_sanitizer.sanitizerSetLaunchCallbackData(
        data->hLaunch, data->function, data->hStream, ck_address((int64_t)argument)));
    return result == SANITIZER_SUCCESS && argument != 0;
}

static bool has_host_memory(ck_reach reach) {
    bool found = false;
    for (int i = 0; i < reach.count && !found; i++) {
        const ck_block *block = ck_cuda_block_at(reach.items[i].start);
        found = block != NULL && block->kind == CK_PINNED;
    }
    return found;
}

void ck_observation_add(ck_observation *observation, unsigned part, ck_part_kind kind,
                        ck_launch *launch, const ck_kernel_traits *traits) {
    const ck_kernel_traits known = traits != NULL ? *traits : (ck_kernel_traits){0};
    const uint64_t number = kind == CK_OTHER_KERNELS ? CK_PARTS : part;
    CK_ASSERT(ck_index_find(&observation->parts, number) == NULL);
    observation->may_wait_for_host |=
        has_host_memory(launch->reach) || has_host_memory(launch->indirect);
    if (known.has_unseen_copies) {
        ck_give_up(CK_ROW_UNSEEN_COPIES);
        launch->access.key = 0; // such a footprint can't stand for other launches
    }
    *(part_record *)ck_index_get(&observation->parts, number, sizeof(part_record)) =
        (part_record){number, kind, *launch, ck_place_keep(), known};
    *launch = (ck_launch){0};
}

// Once the collector is queued, another thread may finish the observation.
void ck_observation_collect(ck_observation *observation, ck_stream *stream) {
    observation->has_all_parts = true;
    for (int i = 0; i < observation->early.count; i++) {
        take(observation->early.items[i]);
    }
    free(observation->early.items);
    observation->may_wait_for_host |= stream->is_doubtful;
    observation->is_awaited = true;
    awaited++;
    awaited_briefly += observation->may_wait_for_host;
    if (!ck_recorder_collect(observation->recorder, observation->number, observation->arena,
                             stream)) {
        ck_give_up(CK_ROW_PATCHING);
        judge(observation, false);
    }
}

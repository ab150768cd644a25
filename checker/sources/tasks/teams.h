// The implicit tasks of a parallel region or a league of teams, and their barriers.
#ifndef CK_SOURCES_TASKS_TEAMS_H
#define CK_SOURCES_TASKS_TEAMS_H

#include "checker/sources/call.h"
#include "checker/sources/tasks/jobs.h"

typedef struct {
    ck_origin origin;
    const ck_job *creator; // NULL once one member has taken its timeline over
    ck_timeline primary;
} ck_team;

// These bracket the team's life, on the thread that makes it.
ck_team ck_team_begin(const void *code);
void ck_team_end(const ck_team *team);

// Runs the program's code as a member. This takes the lock.
void ck_team_run(ck_team *team, void (*code)(void *), void *argument);

// For a team of one whose code the program calls itself.
void ck_team_enter_alone(void);
void ck_team_leave_alone(void);

// Gives a thread's first job its barriers, and ends them.
void ck_team_found(ck_job *job);
void ck_team_dissolve(const ck_job *job);

// A barrier is an arrival and then a departure. Where the runtime lets a member go on before the
// others have come, that one resumes, and arrives again later.
void ck_barrier_arrive(void);
void ck_barrier_depart(void);
void ck_barrier_resume(void);

// The handler of a routine that is a barrier.
void ck_barrier_pass(ck_call *call);

// What stands for the address of a lock that this thread's team shares. It needs no lock.
int64_t ck_team_key(void);

#endif

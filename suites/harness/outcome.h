// Where a case has got to, and how it ends.
#ifndef CASE_OUTCOME_H
#define CASE_OUTCOME_H

typedef struct {
    int rank;
    int ranks;
    int round;
    const char *form; // of a hazard: "faulty" or "repaired"
} case_position;

extern case_position case_now;

void case_say_verdict(const char *verdict);
void case_say_replay(void);

// Prints the verdict, and ends this process at once.
_Noreturn void case_end(const char *verdict, int status);

// Ends a failing case, with the seed and the command that replays it.
_Noreturn void case_fail(const char *verdict);

#endif

// One run of a plan: nvcc, and then the steps that complete its output.
#pragma once

#include "engine/planner.h"
#include "engine/relay.h"

typedef struct {
    Plan plan;
    Command command;
    Relay relay;
    Exit exit;
    // Of one that failed; in English, where that can be had. Of one that passed, see rules_doubts.
    Output output;
    bool is_wrong;       // it has led to a repair, so it cannot be the result
    bool is_unexplained; // its errors led to no new repair
    StrList
        set_aside; // the files of one that may have passed wrongly, which have another name for now
    // With --run.
    const char *program_stamps; // of the files that the program may be linked to, beforehand
    bool has_started_program;
} Attempt;

// Runs the plan. `shown_before` is what earlier attempts have shown; the first has none, and is
// the only one that shows anything before relay_release.
Attempt *attempt_run(const Planner *planner, const Plan *plan, const Output *shown_before);
// A plan that was made before nvcc ran only predicts a failure, so this runs the command as the
// user wrote it. Returns that attempt if it is the result, and NULL if the plan stands.
Attempt *attempt_as_written(const Planner *planner, const Plan *plan);
// Whether it failed in a way that a repair or advice could help with, or may have passed wrongly.
bool attempt_has_failed(const Attempt *attempt);
// Puts back or removes the files that were set aside.
void attempt_settle_outputs(Attempt *attempt, bool are_right);
// Why a second run would not be the same as a first, as a sentence; NULL if it would.
const char *attempt_obstacle(const Plan *plan);

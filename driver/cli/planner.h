// The pipeline: gather facts, apply the rules, and arrive at a command or a refusal.
#pragma once

#include "cli/call.h"
#include "rules/plan.h"

typedef struct {
    Call *call;
    Prober prober;
    Toolkit toolkit;
    const char *launcher; // absolute, or NULL
    const char *store;
    StrList argv; // the user's, without the program
} Planner;

// Finds the toolkit. False, with an error added, if there is none.
bool planner_start(Planner *planner, Call *call, StrList argv, Prober prober,
                   Diagnostics *problems);
// Loads the settings, starts, and says what is wrong.
bool planner_open(Planner *planner, Call *call, StrList argv, bool may_write_cache);
// `evidence` is what earlier runs of this command printed. A refusal has errors among its
// diagnostics, and no repairs.
Plan planner_plan(const Planner *planner, StrList evidence);
// What to tell the user after `plan` has failed for good.
Diagnostics planner_advise(const Planner *planner, const Plan *plan, Failure failure);
Command planner_command(const Planner *planner, const Plan *plan);

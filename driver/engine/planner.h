// Gathers facts and applies the rules, to arrive at a plan or a refusal.
#pragma once

#include "engine/invocation.h"
#include "rules/plan.h"

// To what the rules have asked so far.
typedef struct {
    Trials trials;
    const Machine *machine;
} Answers;

typedef struct {
    Invocation *invocation;
    Prober prober;
    StrList argv;      // the user's, without the program
    StrList host_argv; // if the command is gcc's own; `argv` then only stands for it
    Toolkit toolkit;
    const char *launcher; // absolute, or NULL
    const char *shim_dir, *library_dir;
    size_t folders_tried; // for those two
    Answers *answers;
    Topics withdrawn;         // the rules whose guesses did not help
    const char *scratch;      // for `explain --try`: the folder that takes the output; else NULL
    unsigned timeout_seconds; // for nvcc, as in Command; 0 for a user's build
} Planner;

// What the failed attempts printed; see Plan.
typedef struct {
    Output output;
    const Message *unexplained;
} Evidence;

// Finds the toolkit. False, with an error added, if there is none.
bool planner_start(Planner *planner, Invocation *invocation, StrList argv, Prober prober,
                   Diagnostics *problems);
// If that error is that none is installed, gives it a fix that says which to install.
void planner_advise_on_absence(const Planner *planner, Diagnostics problems);
// What a choice of toolkit must meet. `line` may be NULL. The active PyTorch counts only for a
// build that may be of its extensions.
Machine planner_needs(const Planner *planner, const Cmdline *line, bool counts_torch);
// The same, with all that is installed, which takes longer.
Machine planner_machine(const Planner *planner, const Cmdline *line, bool counts_torch);
// Loads the settings, starts, and reports what is wrong.
bool planner_open(Planner *planner, Invocation *invocation, StrList argv, bool may_write_cache);
// A refusal has errors among its diagnostics, and no repairs.
Plan planner_plan(const Planner *planner, Evidence evidence);
// The plan that changes nothing.
Plan planner_as_written(const Planner *planner, const Facts *facts);
// Caches what the plan has learnt of the toolchain.
void planner_remember(const Planner *planner, const Plan *plan);
// What to tell the user of a failure that no repair is left for.
Diagnostics planner_advise(const Planner *planner, const Plan *plan, Output output, Exit exit);
Command planner_command(const Planner *planner, const Plan *plan);
// A command of nvccw's own: it has the plan's variables, but none of the user's nvcc flags.
Command planner_side_command(const Plan *plan, StrList argv);

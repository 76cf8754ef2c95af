// What nvccw has decided to do. Rules build it, without I/O; cli/ prints or runs it.
#pragma once

#include "cmdline/job.h"
#include "diag/diagnostic.h"
#include "toolchain/facts.h"

typedef struct {
    // What the rules go by.
    Arena *arena;
    const Facts *facts;
    StrList evidence; // the awaited lines that this command's failed runs printed
    Job job;          // kept in step with `line`

    // What they decide.
    Cmdline line;
    Env env;
    StrList folders;  // to make first
    StrList symptoms; // patterns to watch nvcc's output for
    Diagnostics diagnostics;

    const Topic *topic; // of the rule at work
} Plan;

// Says that the command would have failed for `cause`, and that the plan mends it by `change`,
// which begins with a verb in -ing. Use SEVERITY_WARNING when that alters what the program does or
// where it runs, and SEVERITY_DETAIL when the command may well have worked.
Diagnostic *plan_repair(Plan *plan, Severity severity, const char *cause, const char *change);
// Stops the build.
Diagnostic *plan_refuse(Plan *plan, const char *cause, const char *fix);
// For what only a failure can prove. Returns the line of an earlier run that fits `pattern` (see
// str_matches). Without one it returns NULL, and the rules are asked again if nvcc prints such a
// line and fails.
const char *plan_await(Plan *plan, const char *pattern);
// Makes `value` the -ccbin in force: in place, since a second one draws a warning.
void plan_set_ccbin(Plan *plan, const char *value);

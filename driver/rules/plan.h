// What nvccw has decided to do. Rules build it, without I/O; cli/ prints or runs it.
#pragma once

#include "cmdline/job.h"
#include "diag/diagnostic.h"
#include "toolchain/facts.h"

#include <stdint.h>

// A file that nvcc must build from shims before the user's command can run.
typedef struct {
    const char *path;
    StrList args; // for nvcc, without -o
    const Topic *topic;
} Product;

// What completes nvcc's output, once nvcc has succeeded.
typedef struct {
    LIST(StrList) steps; // each begins with a program's absolute path, or its name on PATH
    StrList scratch;     // files to remove afterwards
    StrList outputs;     // files to remove if a step fails, lest a build tool take them for done
} Finish;

// How the last run ended.
typedef struct {
    StrList lines; // of its output, without colour; of a long one, the first and the last
    int64_t status;
    int signal;
} Failure;

typedef struct {
    // What the rules go by.
    Arena *arena;
    const Facts *facts;
    StrList evidence;         // the awaited lines that this command's failed runs printed
    const char *trial_output; // see plan_try
    Failure failure;          // in STAGE_FAILURE
    Job job;                  // kept in step with `line`

    // What they decide.
    Cmdline line;
    Env env;
    StrList folders; // to make first
    StrList shims;   // to unpack first
    LIST(Product) products;
    Finish finish;
    StrList trial;    // see plan_try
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
// Returns what nvcc prints for `args`, with which it must write no file. The first answer is "",
// and the rules are then asked again. A plan has room for one trial.
const char *plan_try(Plan *plan, StrList args);
// Makes `value` the -ccbin in force: in place, since a second one draws a warning.
void plan_set_ccbin(Plan *plan, const char *value);
// Returns the place where shims/`name`, a file or a folder, will be when nvcc starts.
const char *plan_use_shim(Plan *plan, const char *name);
// The same place, without asking for the shim.
const char *plan_shim_path(const Plan *plan, const char *name);
// Returns the place where a file of this name will be, built by nvcc with `args`. It is built once
// for each toolkit and `args`.
const char *plan_use_product(Plan *plan, const char *name, StrList args);

// The parts of `nvccw run`.
#pragma once

#include "engine/journal.h"
#include "engine/planner.h"

// Set for the build's calls if the settings choose the toolkit, so that no path in the build does.
#define PINNED_ROOT_VARIABLE "NVCCW_PINNED_ROOT"

// toolkit.c. Replaces the planner's toolkit, and says so, if it cannot serve this machine and an
// installed one can. Returns warnings that matter only if the build then fails.
Diagnostics run_choose_toolkit(Planner *planner, StrList command);

// environment.c. Whether a setting chooses the toolkit.
bool run_is_pinned(const Invocation *invocation);
// Whether a variable such as CUDA_HOME names a toolkit that exists.
bool run_has_named_toolkit(const Planner *planner);
// Makes the toolkit's root, and leads `env` to it. Returns the root, or NULL.
const char *run_enter_root(Planner *planner, Env *env);
// `folder` is the run's own. False if a call by a fixed path will bypass nvccw.
bool run_preload(const Planner *planner, const char *folder, Env *env);
// For a failed build without the preloaded library: warns of a toolkit's path in its Makefile.
void run_warn_of_fixed_path(Invocation *invocation, const char *root);

// call.c. `run --call PROGRAM ARGS...`, which only the preloaded library starts.
Exit run_call(Invocation *invocation, StrList argv);

// summary.c. Errors count only if `has_failed`, since a build may probe with commands that fail.
const char *summary_as_text(Arena *arena, Journal journal, bool has_failed, bool is_quiet);
const char *summary_as_json(Arena *arena, Journal journal, StrList command, const Toolkit *toolkit,
                            int64_t status);

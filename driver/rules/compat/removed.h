// What the rules for removed API share. Only the compiler's error proves that a file needs one of
// them: a project may use such a name in dead code, or define it itself.
#pragma once

#include "rules/rule.h"

// The first of `names` that a failed run has printed in one of `patterns`, where @ stands for the
// name; otherwise NULL. See plan_await.
const char *removed_await(Plan *plan, StrList patterns, StrList names);
// The same, for headers that the preprocessor could not find.
const char *removed_await_header(Plan *plan, StrList names);
// Says that the toolkit no longer has `what`.
void removed_report(Plan *plan, Severity severity, const char *what, const char *change);
// Puts shims/compat/root/include, the headers for CUDA 13 and later, in front of the toolkit's.
void removed_use_overlay(Plan *plan);
// Includes a header of shims/compat before all of the user's code.
void removed_use_header(Plan *plan, const char *name);
// The toolkit's folder of headers; NULL if it is not known.
const char *removed_include_folder(Plan *plan);

// What the rules about the host compiler share.
#pragma once

#include "rules/rule.h"

// Whether the toolkit's header would stop a CUDA source on this line. rules/windows sees to MSVC.
bool host_is_unsupported(const Plan *plan);
// The best compiler to use in place of the current one, or NULL.
const Compiler *host_replacement(Plan *plan);
// Switches to `compiler` because of `cause`.
Diagnostic *host_replace(Plan *plan, const Compiler *compiler, const char *cause);
// "gcc 14.2 (/usr/bin/gcc), from PATH, nvcc's default"
const char *host_description(Plan *plan);
// Adds to `details` each other compiler that was tried, and how it fared.
void host_list_candidates(Plan *plan, StrList *details);

// What the rules know of a command's GPU architectures.
#pragma once

#include "cmdline/gencode.h"
#include "rules/rule.h"

// Whether this was once an architecture, and is older than all that the toolkit builds.
bool target_is_removed(const Plan *plan, Target target);
// The number that the toolkit now gives this architecture; 0 unless it was renamed.
int target_new_number(const Plan *plan, Target target);
// The oldest architecture that the sources are compiled for, nvcc's default included; 0 if that
// cannot be known, as with -arch=native.
int targets_oldest(const Plan *plan);

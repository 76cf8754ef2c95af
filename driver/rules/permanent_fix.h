// Says how a project can do without a repair, in the terms of its own build system.
#pragma once

#include "rules/plan.h"

// From what one rule changed since `before`. NULL if that was nothing that a user could write.
const char *permanent_fix_of_edit(const Plan *plan, const Cmdline *before);
// For a repair that adds a shim, from the error that it cures.
const char *permanent_fix_of_source(const Plan *plan, const Message *error);

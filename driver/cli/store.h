// The store: where shims are unpacked, and where what is built from them is kept.
#pragma once

#include "cli/call.h"
#include "rules/plan.h"

// A folder in the cache; after `failures` tries that could not write, one in a temp folder.
const char *store_choose(const Call *call, const Cache *cache, size_t failures);
// A command of nvccw's own: it has the plan's variables, but none of the user's nvcc flags.
Command store_side_command(const Plan *plan, StrList argv);
// Puts the plan's shims and products in place. Safe beside other calls that do the same.
// False, with an error added, if it cannot.
bool store_supply(const Plan *plan, Diagnostics *errors);

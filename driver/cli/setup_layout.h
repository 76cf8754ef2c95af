// What a root holds: one layout, whichever way the real toolkit was installed.
#pragma once

#include "cli/planner.h"
#include "cli/setup_folder.h"

// The planner's toolkit must have had its parts located. Warns of what had to be left out.
Entries layout_entries(const Planner *planner, const char *root);

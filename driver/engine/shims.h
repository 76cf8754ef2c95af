// Puts shims on disk, and builds libraries from them.
//
// Dependency files and debug information name the shims, so those go in the data folder, under a
// checksum of their text, and are never removed. A library can be built again, so it is cached.
#pragma once

#include "engine/planner.h"

// In the data folder. The number is the version of its layout.
#define SHIMS_FOLDER "shims-1"

// Sets the planner's two folders: to the user's own at the first call, and then to a temp folder.
// False once there are none left to try.
bool shims_use_next_folder(Planner *planner);
// Puts the plan's shims and libraries in place. Safe beside other calls that do the same. False,
// with an error added, if it cannot.
bool shims_supply(const Plan *plan, Diagnostics *errors);
// The same for one shim.
bool shims_unpack(const Plan *plan, const char *shim, Diagnostics *errors);

// A pin is a project's choice of toolkit and host compiler, in its nvccw.ini.
#pragma once

#include "engine/planner.h"

// Whether a pin such as "gcc 12" is for this platform. A team can pin one for each.
bool pins_is_for(Platform platform, const char *pin);
// The compiler that is pinned for this platform, or NULL.
const char *pins_compiler(const Invocation *invocation);
// Warnings for the pins of the command's source that something else has overruled.
Diagnostics pins_not_in_force(const Planner *planner, const Plan *plan);

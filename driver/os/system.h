#pragma once

#include "base/env.h"

// Reads this process's surroundings.
Env system_env(Arena *arena);

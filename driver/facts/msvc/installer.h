// The commands that install parts of Visual Studio. `present` is a compiler of the
// Visual Studio to add them to. If it has no installer, the command installs Build Tools.
#pragma once

#include "facts/compiler/compiler.h"

// For the newest toolset in this range of _MSC_VER. NULL if no installer offers one.
const char *installer_add_toolset(Arena *arena, const Compiler *present, int oldest, int newest);
const char *installer_add_sdk(Arena *arena, const Compiler *present);
// "run this: COMMAND"
const char *installer_advice(Arena *arena, const char *command);

// What the rules about Visual Studio share.
#pragma once

#include "rules/rule.h"

// "MSVC 19.44 of Visual Studio 2022"
const char *studio_name(Arena *arena, const Compiler *compiler);
// The same of the compiler that nvcc would use, with its path and how it was found.
const char *studio_current(Plan *plan);
// Has nvcc run the chosen cl.exe in its own variables. False, after a refusal, if they are unknown.
bool studio_enter(Plan *plan);
// Enters the chosen toolset because of `cause`; or, with none, refuses and lists what was found.
void studio_replace(Plan *plan, Severity severity, const char *cause);

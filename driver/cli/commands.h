// What nvccw can be asked to do. Each command has a file, and gets the words after its name.
#pragma once

#include "cli/call.h"

// `argv` is the whole of it, program included.
Exit commands_dispatch(Arena *arena, Env env, StrList argv);

Exit command_compile(Call *call, StrList args);
Exit command_doctor(Call *call, StrList args);
Exit command_explain(Call *call, StrList args);
Exit command_help(Call *call, StrList args);
Exit command_setup(Call *call, StrList args);
Exit command_version(Call *call, StrList args);

// `explain --msbuild FILE`, which only shims/msbuild/nvccw.targets calls.
Exit command_explain_msbuild(Call *call, const char *file);

// What nvccw can be asked to do. Each command has a file, and gets the words after its name.
#pragma once

#include "engine/invocation.h"

// scripts/bundle reads this line too.
#define NVCCW_VERSION "0.1.0"

// `argv` includes the program. Whatever is not one of the commands below is a command for nvcc.
Exit commands_dispatch(Arena *arena, Env env, StrList argv);

Exit command_doctor(Invocation *invocation, StrList args);
Exit command_explain(Invocation *invocation, StrList args);
Exit command_help(Invocation *invocation, StrList args);
Exit command_install(Invocation *invocation, StrList args);
Exit command_pin(Invocation *invocation, StrList args);
Exit command_run(Invocation *invocation, StrList args);
Exit command_setup(Invocation *invocation, StrList args);
Exit command_version(Invocation *invocation, StrList args);

Exit command_explain_try(Invocation *invocation, StrList args);
// `explain --msbuild FILE`, which only shims/msbuild/nvccw.targets calls.
Exit command_explain_msbuild(Invocation *invocation, const char *file);

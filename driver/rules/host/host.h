// What the rules about the host compiler share.
#pragma once

#include "rules/rule.h"

// host.c. Whether the toolkit's header would stop a CUDA source for the sake of this gcc or clang.
bool host_is_unsupported(const Plan *plan);
// Whether -ccbin names a gcc or clang, which nvcc.exe cannot use.
bool host_is_gcc_on_windows(const Plan *plan);
// "gcc 14.2 (/usr/bin/gcc), from PATH, nvcc's default"
const char *host_description(const Plan *plan);
// Switches to the chosen compiler because of `cause`. With none, refuses and says what to install.
void host_replace(Plan *plan, Severity severity, const char *cause);

// windows/variables.c. Has nvcc run the chosen cl.exe with its toolset's variables. False, after a
// refusal, if they are unknown.
bool msvc_enter(Plan *plan);

// What cl.exe and link.exe say without a Windows SDK.
#define NO_WINDOWS_SDK                                                                             \
    "*C1083*'corecrt.h'*\n*C1083*'windows.h'*\n*C1083*: corecrt.h:*\n*C1083*: windows.h:*\n"       \
    "*LNK1104*'kernel32.lib'*\n*LNK1104*'libucrt.lib'*\n*LNK1104*'uuid.lib'*"

// An MSVC toolset: what the place of its cl.exe tells, and the variables that it runs in.
#pragma once

#include "base/env.h"
#include "base/version.h"

// All NULL for a cl.exe that is in no Visual Studio's folders.
typedef struct {
    const char *installation;  // of Visual Studio
    const char *home;          // the folder that holds include and lib
    const char *name;          // "14.29.30133"; NULL before Visual Studio 2017
    const char *host, *target; // "x64", "x86", "arm64"
} Toolset;

// `folder` is that of cl.exe, and need not exist.
Toolset toolset_at(Arena *arena, const char *folder);
// The version of its cl.exe, going by the folders' names; zeros if they do not say.
Version toolset_version_from_path(const Toolset *toolset);
// The version in cl.exe's banner, whatever its language; zeros if there is none.
Version toolset_read_banner(const char *banner);
// The installations in what `vswhere -property installationPath` printed.
StrList toolset_read_installations(Arena *arena, const char *listing);

// _MSC_VER
int toolset_number(Version compiler_version);
// Of the Visual Studio that came with this _MSC_VER.
int toolset_year(int number);
// `path` with this toolset's folder in place of another release's. NULL if it has no such folder.
const char *toolset_move_path(Arena *arena, const Toolset *toolset, const char *path);

// Its vcvarsall.bat, and the first argument for that.
const char *toolset_script(Arena *arena, const Toolset *toolset);
const char *toolset_platform(Arena *arena, const Toolset *toolset);
// `env` without what an earlier vcvars left, and with a PATH short enough for cmd to extend.
Env toolset_clean_env(Arena *arena, const Env *env);
// The variables in the output of cmd's `set`.
Variables toolset_read_variables(Arena *arena, const char *listing);
// Adds to `env` the variables that a toolset's vcvars sets, in place of any other toolset's.
void toolset_enter(Arena *arena, const Toolset *toolset, Variables variables, Env *env);

// The doctor's examinations. Each adds its findings to the checkup, and prints nothing.
#pragma once

#include "commands/doctor/checkup.h"
#include "engine/planner.h"

typedef struct {
    Invocation *invocation;
    Checkup *checkup;
    Planner planner;        // for a compile of one CUDA source; it bypasses the cache
    const Toolkit *toolkit; // the one in use, or NULL
    Diagnostics problems;   // with the settings, and in finding that toolkit
    Compiler newest_msvc;   // whose Visual Studio CMake would take; zeros if there is none
} Doctor;

// toolchain.c
void examine_toolchain(Doctor *doctor);
// gpu.c
void examine_gpus(Doctor *doctor);
// environment.c
void examine_folders(Doctor *doctor);
void examine_settings(Doctor *doctor);
void examine_path(Doctor *doctor);
// build.c. It tries no build if an error has been found, so it comes after those.
void examine_build(Doctor *doctor);
// windows.c
void examine_windows(Doctor *doctor);

// "12.4", or NULL if unknown.
const char *doctor_version(Arena *arena, Version version);
// "gcc 12.2"
const char *doctor_compiler_name(Arena *arena, const Compiler *compiler);

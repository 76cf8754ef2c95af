// nvccw's own settings, from its variables and nvccw.ini files.
#pragma once

#include "base/env.h"
#include "diag/diagnostic.h"
#include "facts/toolkit/releases.h"

typedef enum {
    SETTING_MODE,
    SETTING_NVCC,
    SETTING_TOOLKIT,
    SETTING_COMPILER,
    SETTING_HOST_COMPILER,
    SETTING_SKIP,
    SETTING_QUIET,
    SETTING_LAUNCHER,
    SETTING_CACHE_DIR,
    SETTING_DATA_DIR,
    SETTING_COUNT,
} SettingId;

typedef struct {
    const char *key;
    const char *value;  // checked, and in its plain form; NULL if unset
    const char *origin; // "NVCCW_MODE", or "/src/nvccw.ini:3"
    int rank;           // higher for a stronger source; 0 for the default
} Setting;

typedef struct {
    Setting of[SETTING_COUNT];
} Settings;

Settings settings_load(Arena *arena, const Env *env, Diagnostics *problems);
// The nvccw.ini at or above `folder`, or NULL.
const char *settings_project_file(Arena *arena, Platform platform, const char *folder);
// What that one file sets. Its faults are left to the builds that read it.
Settings settings_of_file(Arena *arena, const Env *env, const char *path);
const char *settings_variable(SettingId id);
bool settings_equal(const Settings *settings, SettingId id, const char *value);
// config/toolkits.ini, overlaid with the user's.
Releases settings_load_releases(Arena *arena, const Env *env, Diagnostics *problems);

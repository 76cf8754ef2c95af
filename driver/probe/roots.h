// Recognises the stand-in toolkit roots that `nvccw setup` makes.
#pragma once

#include "base/path.h"

// A settings file at the top of a root, whose one key names the real nvcc.
#define ROOT_SETTINGS "nvccw-root.ini"

// Where that file is if `program` lies in a root's bin folder. NULL for a NULL `program`.
const char *root_settings_of(Arena *arena, Platform platform, const char *program);
// The real nvcc that `program` stands in for; NULL unless it is in a root, and that nvcc exists.
const char *root_nvcc_behind(Arena *arena, Platform platform, const char *program);

#pragma once

#include "base/env.h"

// Reads this process's environment.
Env system_env(Arena *arena);
// "Windows 10 Pro 10.0.19045"
const char *system_description(Arena *arena);
bool system_change_folder(const char *folder);
int system_process_id(void);
// A name that no other process gets. Later ones sort after earlier ones.
const char *system_unique_name(Arena *arena);
// Whether a person can be asked: stdin and stderr are terminals.
bool system_is_interactive(void);
// One line of stdin; "" at its end.
const char *system_read_line(Arena *arena);
// A string in Windows' registry, under a key that begins HKLM\ or HKCU\. NULL if there is none.
const char *system_registry_text(Arena *arena, const char *key, const char *name);

// A process's environment, as data. Nothing else in the driver reads the real environment.
#pragma once

#include "base/path.h"

typedef struct {
    const char *name, *value;
} Variable;

typedef LIST(Variable) Variables;

typedef struct {
    Platform platform;
    const char *processor; // as uname spells it: "x86_64", "aarch64"
    const char *folder;    // the working folder
    const char *self;      // the real path of this program
    Variables variables;
    const char *command_line; // on Windows, the text that the arguments were cut from; else NULL
} Env;

// NULL when unset. Names ignore letter case on Windows.
const char *env_get(const Env *env, const char *name);
// As env_get, but an empty variable counts as unset.
const char *env_get_filled(const Env *env, const char *name);
// A NULL value unsets. Copies of `env` made earlier do not change.
void env_set(Arena *arena, Env *env, const char *name, const char *value);
// Replaces a leading ~, $NAME or ${NAME} with its value; NULL if that variable is unset.
const char *env_expand(Arena *arena, const Env *env, const char *path);
// The folders of PATH, in order.
StrList env_path(Arena *arena, const Env *env);

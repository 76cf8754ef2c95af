// Asks programs questions, and remembers their answers.
#pragma once

#include "probe/cache.h"

// Counts the calls of nvccw above this one. A probe sets it to the limit, so a program that leads
// back to nvccw gives itself away at once.
#define DEPTH_VARIABLE "NVCCW_DEPTH"
enum { DEEPEST_CALL = 8 };

typedef struct {
    Arena *arena;
    const Env *env;
    Cache cache;
    bool is_afresh; // ask again, whatever is remembered
} Prober;

typedef struct {
    bool succeeded;
    const char *output; // stdout, then stderr
} Answer;

// Runs `argv` in the C locale, under a time limit. The answer is remembered until the variables
// that steer compilers change, or a file that `argv` names by its absolute path does.
Answer prober_ask(const Prober *prober, StrList argv);
// Whether this is ccache or the like, which acts on the name of the link that it is called by.
bool prober_is_launcher(const Prober *prober, const char *real_path);
// The existing paths that fit a pattern for env_expand and fs_glob.
StrList prober_glob(const Prober *prober, const char *pattern);

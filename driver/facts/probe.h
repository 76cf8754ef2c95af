// Runs programs to learn about them. Like every file named *probe.c, this one does I/O.
#pragma once

#include "base/env.h"

// Counts the calls of nvccw above this one. A probe sets it to the limit, so a program that leads
// back to nvccw fails at once with a known message.
#define DEPTH_VARIABLE "NVCCW_DEPTH"
enum { DEEPEST_CALL = 8 };
// Names the temp folder of the `nvccw run` that this call is part of.
#define RUN_VARIABLE "NVCCW_RUN"

typedef struct {
    Arena *arena;
    const Env *env;
    const char *cache_folder;     // NULL if there is none that can be trusted
    const char *data_folder;      // NULL if there is none
    bool is_read_only;            // the cache is not written
    bool bypass_cache;            // the cache is not read
    const char *uncached_program; // nor is it for this program's answers; may be NULL
} Prober;

typedef struct {
    bool succeeded;
    const char *output; // stdout, then stderr
} Answer;

// Shortens an output to the part that is worth caching.
typedef const char *OutputFilter(Arena *arena, const char *output);

// Runs `argv` in the C locale, under a time limit. The answer is cached until the variables that
// affect compilers change, or a file that `argv` names by its absolute path does.
Answer prober_ask(const Prober *prober, StrList argv);
Answer prober_ask_filtered(const Prober *prober, StrList argv, OutputFilter *filter);
// A key for cache_get: `text`, and the variables that affect compilers.
const char *prober_key(const Prober *prober, const char *text);
// Whether this is ccache or the like, which acts on the name of the link that it is called by.
bool prober_is_launcher(const Prober *prober, const char *real_path);
// The existing paths that match a pattern for env_expand and fs_glob.
StrList prober_glob(const Prober *prober, const char *pattern);
// The same, among what `nvccw install` has installed.
StrList prober_installed(const Prober *prober, const char *pattern);
// The first program of this name on PATH, or NULL.
const char *prober_which(const Prober *prober, const char *name);

// What the unit tests share. Criterion runs each test in a process of its own.
#pragma once

#include "cmdline/cmdline.h"

#include <criterion/criterion.h>

extern Arena *const arena;

// Compares a list with its words joined by |.
#define EXPECT_WORDS(list, joined) cr_expect_str_eq(str_join(arena, list, "|"), joined)

// From "NAME=value" strings.
Env make_env(Platform platform, StrList assignments);
// Gives parse_line an options file to read, in place of any earlier one. A NULL text removes it.
void add_file(const char *path, const char *text);
// `words` is cut at spaces. `env` may be NULL.
Cmdline parse_line(const char *words, const Env *env);
Cmdline parse_argv(StrList argv, const Env *env);

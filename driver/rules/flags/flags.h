// What the rules about a command's flags share.
#pragma once

#include "rules/rule.h"

// Whether the host's tools take gcc's flags, and the command is one that runs them.
bool flags_go_to_gcc(const Plan *plan);
// Whether nvcc itself hands unknown options to the host compiler.
bool flags_reach_compiler(const Plan *plan);
// Whether it hands them to the compiler or the linker, and so does not stop at them.
bool flags_reach_host(const Plan *plan);

// One program's complaint about an option in a failed attempt, or NULL.
const Message *flags_rejected_by_nvcc(const Plan *plan);
const Message *flags_rejected_by_compiler(const Plan *plan);
const Message *flags_rejected_by_linker(const Plan *plan);

// Whether nvcc has no such option, or would misread it as -O or -t with a value: -trigraphs.
bool flag_is_foreign(const Plan *plan, const Arg *arg);
// Whether the command has an argument that may be foreign. It saves a search of a long command.
bool flags_may_be_foreign(const Plan *plan);
// Whether `word` is an option by the installed nvcc's help, which may be newer than our table.
bool flag_is_documented(const Plan *plan, const char *word);
// Whether `arg` is really the value of such an option.
bool flag_is_new_value(const Plan *plan, const Arg *arg);

// The argument that gets `word` to that program unchanged, through nvcc and its shell.
const char *flag_for_compiler(Arena *arena, const char *word);
const char *flag_for_linker(Arena *arena, const char *word);

// Removes and returns the word after `arg`, a foreign flag that has a value. NULL if there is none.
const char *flag_take_value(Plan *plan, Arg *arg);
// One note for all the arguments in `texts`, if there are any: "`fault` -a, -b; `change`".
void flags_report(Plan *plan, const char *fault, StrList texts, const char *change);

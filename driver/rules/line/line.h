// What the rules about a line's words share.
#pragma once

#include "rules/rule.h"

// The inputs that nvcc knows by their suffix.
#define NVCC_INPUTS                                                                                \
    "*.cu *.c *.cc *.cpp *.cxx *.o *.obj *.a *.lib *.so *.res *.ptx *.cubin *.fatbin *.ltoir "     \
    "*.i *.ii *.s"

// nvcc answers --version and --help whatever unknown options and inputs stand beside them.
bool line_is_query(const Plan *plan);
// Whether the host's tools take gcc's flags, and the line is one that runs them.
bool line_is_for_gcc(const Plan *plan);
// Whether nvcc itself hands unknown options to the host compiler.
bool line_forwards_unknown(const Plan *plan);
// Whether it hands them to the compiler or the linker, and so does not stop at them.
bool line_passes_unknown(const Plan *plan);
// Whether nvcc has no such option, or would misread it as -O or -t with a value: -trigraphs.
bool line_is_foreign(const Plan *plan, const Arg *arg);
// Whether `word` is an option by the installed nvcc's help, which may be newer than our table.
bool line_is_documented(const Plan *plan, const char *word);
// Whether `arg` is really the value of such an option.
bool line_is_new_value(const Plan *plan, const Arg *arg);

// Each is plan_await for one program's complaints about an option.
const char *line_await_nvcc_refusal(Plan *plan);
const char *line_await_compiler_refusal(Plan *plan);
const char *line_await_linker_refusal(Plan *plan);

// The argument that gets `word` to that program unchanged, through nvcc and its shell.
const char *line_for_compiler(Arena *arena, const char *word);
const char *line_for_linker(Arena *arena, const char *word);

// Takes the word after `arg`, a flag of gcc's that nvcc cannot know to have a value. NULL at the
// line's end.
const char *line_take_value(Plan *plan, Arg *arg);
// "-a, -b and 9 more"
const char *line_listed(Arena *arena, StrList texts);
// One note for all the arguments in `texts`, if there are any: "`fault` -a, -b; `change`".
void line_report(Plan *plan, const char *fault, StrList texts, const char *change);

// The failures that nvccw knows by their symptoms, and explains after nvcc's own output.
#pragma once

#include "rules/rule.h"

enum { MOST_SYMPTOMS = 14 };

// A line of nvcc's output that fits a symptom.
typedef struct {
    const char *text;
    StrList sequel; // the lines after it, up to the next error: notes, and the echo of the source
    bool is_first_error;
} Clue;

// Adds the cause and the fix with plan_refuse, or nothing if the facts do not bear the clue out.
typedef void Explainer(Plan *plan, Clue clue);

typedef struct {
    Topic topic;
    // For str_matches. Every kind of quote in the output has become '.
    const char *symptoms[MOST_SYMPTOMS];
    // Either the message, where the symptom says it all, or the function that makes it.
    const char *cause, *fix;
    Explainer *explain;
} KnownFailure;

// The first row that explains a failure wins. Ends with a row of zeros.
extern const KnownFailure known_failures[];

// A failed run's output, in the form that symptoms are written for.
StrList failure_lines(Arena *arena, const Failure *failure);
// Explains those lines, if they show a failure of this kind and the plan has no error yet.
void failure_explain(Plan *plan, const KnownFailure *kind, StrList lines);

// The first name in quotes in a line of output, or "".
const char *failure_quoted(Arena *arena, const char *line);
// The first of `texts` that fits one of the patterns, or NULL.
const char *failure_find(StrList texts, StrList patterns);
bool failure_fits(const char *text, StrList patterns);
// The flags that an argument passes on to the host compiler or linker.
StrList failure_passed_flags(Arena *arena, const Arg *arg);
// The last argument that passes on a flag that fits one of the patterns, or NULL.
const Arg *failure_passing(const Plan *plan, StrList patterns);
// The language that nvcc takes an argument for; LANGUAGE_NONE unless it is a source file.
Language failure_language(const Plan *plan, const Arg *arg);

// arguments.c
Explainer explain_msvc_flag, explain_stray_argument, explain_new_dialect;
// cuda_language.c
Explainer explain_host_source;
// compiler.c
Explainer explain_host_system, explain_32_bits, explain_forced_compiler, explain_clang_library,
    explain_header_clash, explain_vcvars;
// features.c
Explainer explain_missing_feature, explain_special_instruction;
// linking.c
Explainer explain_separate_compilation, explain_device_symbol, explain_device_link,
    explain_position_dependent, explain_host_lto, explain_cxx_runtime;
// tools.c
Explainer explain_mixed_toolkit, explain_missing_part, explain_out_of_memory, explain_crash;
// old_code.c
Explainer explain_sample_header, explain_half_operator;

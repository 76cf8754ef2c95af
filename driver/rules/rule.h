// A rule is one repair, check or piece of advice. Its topic's name is also its off switch.
#pragma once

#include "rules/plan.h"

typedef enum {
    STAGE_SPELLING, // repairs the arguments, knowing only the toolkit
    STAGE_BUILD,    // knows all the facts; runs only for a command that has inputs
    STAGE_HOST,     // for a command of gcc's own under `nvccw run`; see host_command.h
    STAGE_ADVICE,   // explains, once nvcc has failed and no repair is left
} Stage;

typedef struct Symptom Symptom;

// A message of a failed attempt that shows a symptom.
typedef struct {
    const Symptom *symptom;
    const Message *message;
    const char *text; // the message's
} Match;

// A failure that is known by its message. In the texts, @ stands for one of `names`, and $TOOLKIT
// for the toolkit's name.
struct Symptom {
    const char *patterns; // for message_matches
    const char *names;    // with spaces between; may be NULL
    const char *code;     // if set, the source that the message points at must match this too
    bool (*applies)(const Plan *plan); // may be NULL
    // Is given each match until it adds a diagnostic. Without it, `cause` and `remedy` are an
    // error.
    void (*handle)(Plan *plan, Match match);
    const char *cause, *remedy;

    // For restore_old_api, which repairs with these.
    bool uses_overlay;  // our versions of the toolkit's headers come before the real ones
    const char *header; // in shims/compat, to include before the user's code
    const char *words;  // to add to the command; one that begins with compat/ is a shim
    bool is_warning, is_guess;
};

#define SYMPTOMS(...)                                                                              \
    .symptoms = (const Symptom[])                                                                  \
    {                                                                                              \
        __VA_ARGS__,                                                                               \
        {                                                                                          \
            NULL                                                                                   \
        }                                                                                          \
    }

// It has `apply`, `symptoms` or both. It must leave a working command alone, and find nothing to do
// in its own result.
typedef struct {
    Topic topic;
    Stage stage;
    void (*apply)(Plan *plan);
    const Symptom *symptoms;
    bool serves_host; // it is also applied in STAGE_HOST
} Rule;

#define RULE(name) extern const Rule rule_##name;
#include "rules/rules.def"
#undef RULE

// Those of all the rules, in the order of application.
Topics rules_topics(Arena *arena);
// Whether `skipped`, a list of names and codes, switches this rule off.
bool rule_is_skipped(const Rule *rule, StrList skipped);
// Applies a stage's rules, but for those that are skipped, until one refuses.
void rules_apply(Plan *plan, Stage stage, StrList skipped);
// Replaces the plan's diagnostics with advice on its `output` and `exit_status`.
void rules_advise(Plan *plan, StrList skipped);
// The warnings in `output` that may mean a wrong program, although nvcc passed.
Output rules_doubts(Arena *arena, Output output);
// Turns each repair into an error that says what to change, and `reason` for not doing it.
Diagnostics repairs_as_errors(const Plan *plan, Diagnostics diagnostics, const char *reason);

// Those of a symptom's names that the failed attempts complained of.
StrList symptom_names(const Plan *plan, const Symptom *symptom);
// One of a symptom's texts, with `name` and the toolkit's filled in.
const char *symptom_text(const Plan *plan, const char *text, const char *name);

// A rule is one repair or check, in one file. Its topic's name is also its off switch.
#pragma once

#include "rules/plan.h"

typedef enum {
    STAGE_SPELLING, // mends the words, knowing only the toolkit
    STAGE_BUILD,    // knows all the facts; runs only for a line that has inputs
    STAGE_FAILURE,  // advises, once nvcc has failed and no repair is left
} Stage;

typedef struct {
    Topic topic;
    Stage stage;
    // Must leave a working command alone, and find nothing to do in its own result.
    void (*apply)(Plan *plan);
} Rule;

// Every rule, in the order of application. Ends with NULL.
extern const Rule *const rules[];

// By name or code, in any letter case; NULL if there is none.
const Rule *rules_find(const char *name);
// All that can be switched off: the rules, then the known failures.
Topics rules_topics(Arena *arena);
// Applies a stage's rules, but for those that `skipped` names, until one refuses. In STAGE_FAILURE
// the known failures come after them.
void rules_apply(Plan *plan, Stage stage, StrList skipped);
// Turns each repair into a refusal that says what to change, and `excuse` for not doing it.
void rules_forbid_repairs(Plan *plan, const char *excuse);

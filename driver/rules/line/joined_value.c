#include "rules/line/line.h"

#include <string.h>

// gcc lets a value touch these names, and nvcc does not. The patterns keep out other options that
// begin alike, such as -openmp.
static const struct {
    const char *patterns, *prefix, *name;
} joinable[] = {
    {"-isystem*", "-isystem", "-isystem"},
    {"-include*.*", "-include", "-include"},
    {"-MF*", "-MF", "-MF"},
    {"-MT*", "-MT", "-MT"},
    {"-MQ*", "-MQ", "-MT"},
    {"-o*.* -o*/*", "-o", "-o"},
    {"-xc -xc++ -xcu", "-x", "-x"},
};

static void apply(Plan *plan)
{
    Arena *arena = plan->arena;
    StrList texts = {0};
    if (line_is_query(plan) || line_passes_unknown(plan))
        return;
    LIST_EACH (Arg, arg, plan->line.args) {
        for (size_t i = 0; i < COUNT_OF(joinable) && arg->kind == ARG_UNKNOWN_OPTION; i++) {
            if (!str_matches_any(arg->value, joinable[i].patterns) || !line_is_foreign(plan, arg))
                continue;
            const char *name = joinable[i].name, *value = arg->value + strlen(joinable[i].prefix);
            cmdline_replace(arena, &plan->line, arg, *value ? STRS(name, value) : STRS(name));
            strlist_push(arena, &texts, arg_text(arena, arg));
        }
    }
    line_report(plan, "nvcc does not take gcc's spelling", texts,
                "writing nvcc's own option, and its value apart");
}

const Rule rule_joined_value = {
    {"NW214", "joined-value", "a value touches the name of its option",
     "gcc takes -isystemDIR, -includeFILE, -MFfile and -oFILE. nvcc has the same options, but needs\n"
     "a space or = before the value, which nvccw supplies. gcc's -MQ becomes -MT.\n"},
    STAGE_SPELLING,
    apply,
};

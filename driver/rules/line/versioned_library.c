#include "rules/line/line.h"

#include <ctype.h>

static bool is_versioned_library(const Plan *plan, const Arg *arg)
{
    if (arg->kind != ARG_INPUT)
        return false;
    const char *version = str_after(path_name(plan->env.platform, arg->value), ".so.");
    return version && isdigit((unsigned char)*version) &&
           !str_matches_any(arg->value, NVCC_INPUTS) && !line_is_new_value(plan, arg);
}

static void apply(Plan *plan)
{
    Arena *arena = plan->arena;
    StrList texts = {0};
    if (!line_is_for_gcc(plan))
        return;
    LIST_EACH (Arg, arg, plan->line.args) {
        if (!is_versioned_library(plan, arg))
            continue;
        cmdline_replace(arena, &plan->line, arg, STRS(line_for_linker(arena, arg->value)));
        strlist_push(arena, &texts, arg_text(arena, arg));
    }
    line_report(plan, "nvcc goes by the suffix, and does not know a library in", texts,
                "forwarding with -Xlinker");
}

const Rule rule_versioned_library = {
    {"NW213", "versioned-library", "an input is a shared library with a version in its name",
     "nvcc tells a file's kind from its suffix, so it takes libz.so but not libz.so.1.3. nvccw\n"
     "hands such a file to the linker with -Xlinker.\n"},
    STAGE_SPELLING,
    apply,
};

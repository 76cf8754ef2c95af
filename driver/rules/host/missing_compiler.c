#include "rules/host/host.h"

static void explain_absence(Plan *plan)
{
    Arena *arena = plan->arena;
    const Host *host = &plan->facts->host;
    const char *found_by = host->current.found_by;
    StrList words = str_split(arena, host->request, " ");
    bool is_command = words.count > 1 && (path_is_bare(plan->env.platform, words.items[0]) ||
                                          words.items[1][0] == '-' || words.items[1][0] == '/');
    if (is_command) {
        plan_refuse(plan,
                    str_format(arena, "%s must be a single program, not the command [%s]", found_by,
                               host->request),
                    "name the compiler alone; give flags with -Xcompiler, and a launcher such as "
                    "ccache with NVCCW_LAUNCHER");
        return;
    }
    Diagnostic *error = plan_refuse(
        plan,
        str_format(arena, "there is no host compiler at %s, from %s", host->request, found_by),
        "install it, correct the path, or remove the -ccbin and let nvccw choose");
    LIST_EACH (const Compiler, candidate, host->candidates)
        if (candidate->verdict == VERDICT_ACCEPTED && candidate->processor &&
            str_equal(candidate->processor, plan->env.processor))
            strlist_push(
                arena, &error->details,
                str_format(arena, "installed and supported: %s", compiler_name(arena, candidate)));
}

static void replace_or_explain(Plan *plan, const char *cause)
{
    const Compiler *replacement = host_replacement(plan);
    if (replacement) {
        host_replace(plan, replacement, cause);
        return;
    }
    Diagnostic *error = plan_refuse(plan, cause, "install g++ (Fedora: gcc-c++; conda: gxx)");
    host_list_candidates(plan, &error->details);
}

static void apply(Plan *plan)
{
    Arena *arena = plan->arena;
    const Host *host = &plan->facts->host;
    const Compiler *current = &host->current;
    if (plan->env.platform == PLATFORM_WINDOWS)
        return;
    if (current->verdict == VERDICT_NO_CXX) {
        replace_or_explain(plan, str_format(arena, "%s, needs g++ installed: %s",
                                            host_description(plan), current->complaint));
    } else if (current->verdict == VERDICT_ABSENT && !host->request) {
        replace_or_explain(plan, "nvcc's default host compiler, gcc, is not on PATH");
    } else if (current->verdict == VERDICT_ABSENT) {
        explain_absence(plan); // we cannot know what it was to build for, so none can stand in
    } else if (current->verdict == VERDICT_UNKNOWN && current->path &&
               plan_await(plan, "*Failed to preprocess host compiler properties*")) {
        plan_refuse(plan, str_format(arena, "%s, does not run", host_description(plan)),
                    "repair that compiler, or name another with -ccbin");
    }
}

const Rule rule_missing_compiler = {
    {"NW106", "missing-compiler", "the host compiler is absent, or has no C++",
     "nvcc runs a host compiler for every job, and reports any fault in it as \"Failed to\n"
     "preprocess host compiler properties\". If gcc is absent or lacks its C++ half (cc1plus),\n"
     "nvccw takes another compiler. If -ccbin names one that is not there, it stops: that may\n"
     "have been a cross compiler.\n"},
    STAGE_BUILD,
    apply,
};

#include "rules/compat/removed.h"

static const char *await_clash(Plan *plan)
{
    if (plan_await(plan, "*error*dynamic exception specifications*"))
        return "has a throw(...) specification, which C++17 removed";
    if (plan_await(plan, "*error*C++17 does not allow*register*"))
        return "has the keyword register, which C++17 removed";
    const char *name = removed_await(
        plan, STRS("*error: \"@\" is ambiguous*", "*error: reference to *@* is ambiguous*"),
        STRS("byte", "data", "size", "empty", "sample", "gcd", "lcm", "apply", "beta"));
    return name ? str_format(plan->arena, "has a name, %s, that C++17 added to std", name) : NULL;
}

static void apply(Plan *plan)
{
    // A dialect that the build chose is never lowered.
    LIST_EACH (const Arg, arg, plan->line.args)
        if (arg->option == OPTION_STD ||
            (arg->option == OPTION_COMPILER_OPTIONS && str_matches(arg->value, "*std*++*")))
            return;
    const char *clash = await_clash(plan);
    if (!clash)
        return;
    cmdline_add(plan->arena, &plan->line, STRS("-std=c++14"));
    plan_repair(plan, SEVERITY_WARNING,
                str_format(plan->arena, "the build names no dialect, and the code %s", clash),
                "using -std=c++14");
}

const Rule rule_older_cxx = {
    {"NW514", "older-cxx", "the code was written before C++17, which is now the default",
     "C++17 removed throw(...) and register, and added std::byte, std::data and std::size, which\n"
     "clash with a project's own names after `using namespace std`. If the command has no -std,\n"
     "nvccw compiles a file that fails so as C++14. CUDA 13's Thrust and CUB need C++17, so a\n"
     "file that also uses those must be changed.\n"},
    STAGE_BUILD,
    apply,
};

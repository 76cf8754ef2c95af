#include "rules/rule.h"

#include <string.h>

// How the toolkit's headers demand a dialect. Its year is the first number after "C++".
static const char *const demands[] = {
    "*error*Thrust requires at least C++*",
    "*error*CUB requires at least C++*",
    "*error*libcu++ requires at least C++*",
    "*error*libcu++ requires C++*",
    "*error*C++* is required for this Thrust feature*",
    "*error*This file requires compiler support for the ISO C++ 2011 standard*",
};

// The newest that a failed run asked for, as 17; 0 if none did.
static int demanded_year(Plan *plan)
{
    int newest = 0;
    for (size_t i = 0; i < COUNT_OF(demands); i++) {
        const char *line = plan_await(plan, demands[i]);
        // 12.x only warns, in the same words, and a path may hold "error".
        if (!line || str_contains(line, "warning"))
            continue;
        const char *year = str_after(str_after(line, "error"), "C++");
        int number = version_parse(year + strspn(year, " ")).major % 100;
        newest = number > newest ? number : newest;
    }
    return newest;
}

// A -std that is forwarded to the host compiler outranks nvcc's own.
static void raise_forwarded(Plan *plan, int year)
{
    static const char *const older[] = {"++98", "++03", "++0x", "++11", "++1y", "++14"};
    Arena *arena = plan->arena;
    LIST_EACH (Arg, arg, plan->line.args) {
        if (arg->option != OPTION_COMPILER_OPTIONS || !str_matches(arg->value, "*std*++*"))
            continue;
        const char *value = arg->value;
        for (size_t i = 0; i < COUNT_OF(older); i++)
            value = str_replace(arena, value, older[i], str_format(arena, "++%d", year));
        if (!str_equal(value, arg->value))
            cmdline_set_value(arena, &plan->line, arg, value);
    }
}

static void apply(Plan *plan)
{
    Arena *arena = plan->arena;
    int year = demanded_year(plan);
    if (!year)
        return;
    const char *dialect = str_format(arena, "c++%d", year);
    Arg *given = cmdline_last(&plan->line, OPTION_STD);
    raise_forwarded(plan, year);
    if (!given)
        cmdline_add(arena, &plan->line, STRS(str_format(arena, "-std=%s", dialect)));
    else if (plan->job.dialect < 2000 + year)
        cmdline_set_value(arena, &plan->line, given, dialect);
    if (!plan->line.has_pending_edits)
        return;
    plan_repair(plan, SEVERITY_WARNING,
                str_format(arena,
                           "this file includes a header of %s that needs C++%d, newer than %s",
                           toolkit_name(arena, &plan->facts->toolkit), year,
                           given ? arg_text(arena, given) : "the host compiler's dialect"),
                str_format(arena, "using -std=%s", dialect));
}

const Rule rule_old_dialect = {
    {"NW231", "old-dialect", "the C++ dialect is too old for Thrust, CUB or libcu++",
     "CUDA 13's libraries need C++17, and stop with an #error below it. When that error shows,\n"
     "nvccw compiles the file again in the dialect that it asks for. Other files keep the dialect\n"
     "that the build gave them, so raise it there for good.\n"},
    STAGE_BUILD,
    apply,
};

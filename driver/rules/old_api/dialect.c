// Code and headers that need another C++ than the build asks for.
#include "cmdline/host_flags.h"
#include "rules/old_api/old_api.h"

#include <string.h>

// How the headers of the toolkit, PyTorch and Abseil demand a dialect. Its year follows "C++".
static const char demands[] = "#*error*Thrust requires at least C++*\n"
                              "#*error*CUB requires at least C++*\n"
                              "#*error*libcu++ requires at least C++*\n"
                              "#*error*libcu++ requires C++*\n"
                              "#*error*C++* is required for this Thrust feature*\n"
                              "#*error*C++* or later compatible compiler is required*\n"
                              "#*error*You need C++* to compile PyTorch*\n"
                              "#*error*C++ versions less than C++* are not supported*\n"
                              "#*error*This file requires compiler support for the ISO C++ 2011*";

// The newest that a failed attempt asked for, as 17; 0 if none did.
static int demanded_year(const Plan *plan)
{
    int newest = 0;
    LIST_EACH (const Message, message, plan->output) {
        if (!message_matches(message, demands))
            continue;
        const char *year = str_after(str_after(message->text, "error"), "C++");
        year = str_starts_with(year, " versions") ? str_after(year, "C++") : year;
        int number = version_parse(year + strspn(year, " ")).major % 100;
        newest = number > newest ? number : newest;
    }
    return newest;
}

// A -std that is forwarded to the host compiler outranks nvcc's own. Returns whether one changed.
static bool raise_forwarded(Plan *plan, int year)
{
    Arena *arena = plan->arena;
    const HostFlag *flag = host_flags_find(host_flags_of(arena, &plan->line), "*std*++*");
    if (!flag)
        return false;
    const char *old = str_after(flag->text, "++");
    bool is_older = str_matches_any(old, "98 03 0x") ||
                    (str_matches_any(old, "11 1y 14") && year > (str_equal(old, "11") ? 11 : 14));
    if (is_older)
        host_flags_replace(arena, &plan->line, flag,
                           str_format(arena, "%.*s%d", (int)(old - flag->text), flag->text, year));
    return is_older;
}

// Below C++17 these headers are empty, so the errors do not say what is wrong.
static const Message *missing_cxx17_library(const Plan *plan)
{
    const Message *error = output_first_error(plan->output);
    StrList names = STRS("optional", "nullopt", "variant", "string_view", "filesystem");
    bool is_unknown =
        error &&
        message_matches(
            error,
            "*has no member*\n*is not a member of*\n*does not name a*\n*name followed by '::'*\n*qualified name is not allowed*\n*explicit type is missing*");
    LIST_EACH (const char *, name, names)
        if (is_unknown && plan->job.dialect && plan->job.dialect < 2017 &&
            str_contains(error->code, str_format(plan->arena, "std::%s", *name)))
            return error;
    return NULL;
}

static void raise_dialect(Plan *plan)
{
    Arena *arena = plan->arena;
    int year = demanded_year(plan);
    if (!year && plan_guess(plan, missing_cxx17_library(plan)))
        year = 17;
    // The C++ library of gcc 14 has code for C++14 that only gcc itself takes in C++11.
    if (!year && plan->job.dialect == 2011 &&
        plan_guess(plan,
                   plan_printed(plan, "*/type_traits(*): error*is not a function or static data*")))
        year = 14;
    if (!year || plan->job.is_feature_probe)
        return;
    const char *dialect = str_format(arena, "c++%d", year);
    Arg *given = cmdline_last(&plan->line, OPTION_STD);
    bool has_raised = raise_forwarded(plan, year);
    if (!given)
        cmdline_add(arena, &plan->line, STRS(str_format(arena, "-std=%s", dialect)));
    else if (plan->job.dialect < 2000 + year)
        cmdline_set_value(arena, &plan->line, given, dialect);
    else if (!has_raised)
        return;
    plan_repair(plan, SEVERITY_WARNING,
                str_format(arena, "this file uses a library that needs C++%d, newer than %s", year,
                           given ? arg_text(arena, given) : "the host compiler's dialect"),
                str_format(arena, "using -std=%s", dialect));
}

const Rule rule_old_dialect = {
    {"NW231", "old-dialect", "the C++ dialect is too old for a library that the file uses",
     "CUDA 13's libraries need C++17, and stop with an #error below it. So do PyTorch and Abseil,\n"
     "and std::optional and its kin are absent. When such an error shows,\n"
     "nvccw compiles the file again in the dialect that it asks for. Other files keep the dialect\n"
     "that the build gave them, so it is better to raise it in the build.\n"},
    STAGE_BUILD,
    raise_dialect,
};

// A dialect that the build chose is never lowered.
static bool names_no_dialect(const Plan *plan)
{
    return !cmdline_has(&plan->line, OPTION_STD) && !plan->line.has_pending_edits &&
           !host_flags_have(plan->arena, &plan->line, &plan->env, "*std*++*");
}

#define BEFORE_CXX17(what)                                                                         \
    .applies = names_no_dialect, .handle = restore_old_api,                                        \
    .cause = "the build names no dialect, and the code has " what, .remedy = "using -std=c++14",   \
    .words = "-std=c++14", .is_warning = true, .is_guess = true

const Rule rule_older_cxx = {
    {"NW514", "older-cxx", "the code was written before C++17, which is now the default",
     "C++17 removed throw(...) and register, and added std::byte, std::data and std::size, which\n"
     "clash with a project's own names after `using namespace std`. If the command has no -std,\n"
     "nvccw compiles a file with such errors as C++14. CUDA 13's Thrust and CUB need C++17, so a\n"
     "file that also uses those must be changed.\n"},
    STAGE_BUILD,
    SYMPTOMS({"*error*dynamic exception specifications*",
              BEFORE_CXX17("a throw(...) specification, which C++17 removed")},
             {"*error*C++17 does not allow*register*",
              BEFORE_CXX17("the keyword register, which C++17 removed")},
             {"*error: '@' is ambiguous*\n*error: reference to '@' is ambiguous*",
              "byte data size empty sample gcd lcm apply beta",
              BEFORE_CXX17("a name that C++17 added to std: @")}),
    .serves_host = true,
};

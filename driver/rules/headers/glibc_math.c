#include "rules/rule.h"

static void apply(Plan *plan)
{
    Arena *arena = plan->arena;
    if (!plan->job.has_cuda_source || plan->env.platform != PLATFORM_POSIX)
        return;
    const char *clash = plan_await(plan, "*mathcalls.h*exception specification*\"*pi*\"*");
    if (!clash && !plan_await(plan, "*mathcalls.h*exception specification*\"rsqrt*"))
        return;

    // The shim must be found before any other glibc, and -I outranks -isystem.
    const char *shim = plan_use_shim(plan, "glibc");
    Arg *first = plan->line.args.items, *end = first + plan->line.args.count;
    while (first < end && first->option != OPTION_INCLUDE_PATH)
        first++;
    if (first == end)
        cmdline_add(arena, &plan->line, STRS("-I", shim));
    else if (!str_equal(first->value, shim))
        cmdline_replace(arena, &plan->line, first, STRS("-I", shim, "-I", first->value));
    else
        return;
    plan_repair(plan, SEVERITY_NOTE,
                str_format(arena,
                           "glibc %s and later clash over %s with %s, as with all before CUDA %s",
                           clash ? "2.41" : "2.42", clash ? "cospi and sinpi" : "rsqrt",
                           toolkit_name(arena, &plan->facts->toolkit), clash ? "13.0" : "13.2"),
                "hiding glibc's declarations from CUDA sources");
}

const Rule rule_glibc_math = {
    {"NW230", "glibc-math", "the C library's math.h clashes with the toolkit's",
     "glibc 2.41 added cospi and sinpi, and 2.42 rsqrt. CUDA has long declared them too, without\n"
     "noexcept, so even an empty kernel fails, whichever gcc is used. CUDA 13.0 mends the first two\n"
     "and 13.2 the last. When that error shows, nvccw compiles again with a header that hides\n"
     "glibc's declarations, and CUDA's own serve as they did before. No installed file changes.\n"},
    STAGE_BUILD,
    apply,
};

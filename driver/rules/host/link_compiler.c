#include "rules/host/host.h"

#include "rules/failures/failure.h"

// Such a link passes with undefined symbols, so nothing would tell us that the swap did harm.
static bool is_partial(const Plan *plan)
{
    return cmdline_has(&plan->line, OPTION_SHARED) ||
           cmdline_has(&plan->line, OPTION_RELOCATABLE_LINK) ||
           failure_passing(plan, STRS("-shared", "-r", "*unresolved-symbols*"));
}

static void apply(Plan *plan)
{
    Arena *arena = plan->arena;
    const Job *job = &plan->job;
    if (job->phase < PHASE_DEVICE_LINK || job->has_cuda_source || job->has_host_source ||
        !host_is_unsupported(plan) || (job->phase == PHASE_LINK && is_partial(plan)))
        return;
    const Compiler *replacement = host_replacement(plan);
    // Plain C++ objects were built by the original, and may need its newer libraries.
    if (!replacement || plan_await(plan, "*undefined reference to*") ||
        plan_await(plan, "*error: *"))
        return;
    const char *cause =
        str_format(arena, "CUDA sources are not compiled by %s", host_description(plan));
    host_replace(plan, replacement, cause)->severity = SEVERITY_DETAIL;
}

const Rule rule_link_compiler = {
    {"NW109", "link-compiler", "a link uses the compiler that was chosen for the CUDA sources",
     "Links never meet the toolkit's check, so they are never refused. But where compiles get a\n"
     "replacement, links get the same one, without a message. If that link fails, it is run again\n"
     "as you wrote it. A link with -shared always is, since it would fail only when loaded.\n"},
    STAGE_BUILD,
    apply,
};

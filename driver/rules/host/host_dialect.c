#include "rules/host/host.h"

static void apply(Plan *plan)
{
    Arena *arena = plan->arena;
    const Compiler *current = &plan->facts->host.current;
    int first = compiler_first_with_dialect(current->family, plan->job.dialect);
    // nvcc only warns, and source that does not need the dialect still builds.
    if (current->verdict != VERDICT_ACCEPTED || current->version.major >= first ||
        !plan_await(plan, "*not supported with the configured host compiler*"))
        return;

    const char *family = compiler_family_name(current->family);
    const char *cause = str_format(arena, "nvcc ignores %s, which needs %s %d or later, with %s",
                                   arg_text(arena, cmdline_last(&plan->line, OPTION_STD)), family,
                                   first, host_description(plan));
    const Compiler *replacement = host_replacement(plan);
    Diagnostic *message =
        replacement
            ? host_replace(plan, replacement, cause)
            : plan_refuse(plan, cause, str_format(arena, "install %s %d or later", family, first));
    host_list_candidates(plan, &message->details);
}

const Rule rule_host_dialect = {
    {"NW107", "host-dialect", "the host compiler is too old for the -std asked for",
     "nvcc drops a -std that the host compiler lacks, with only a warning. If the build then\n"
     "fails, nvccw runs it again with a compiler that has the dialect.\n"},
    STAGE_BUILD,
    apply,
};

#include "rules/targets/targets.h"

static const Arg *single_output_option(const Cmdline *line)
{
    const Arg *found = NULL;
    LIST_EACH (const Arg, arg, line->args)
        if (arg->option == OPTION_PTX || arg->option == OPTION_CUBIN ||
            arg->option == OPTION_OPTIX_IR || arg->option == OPTION_LTOIR)
            found = arg;
    return found;
}

static void apply(Plan *plan)
{
    Arena *arena = plan->arena;
    if (plan->job.phase != PHASE_DEVICE_CODE)
        return;
    Gencodes gencodes = gencodes_of(arena, &plan->line);
    const Arg *option = single_output_option(&plan->line);
    bool is_certain = false;
    LIST_EACH (const Gencode, gencode, gencodes)
        is_certain |= option->option == OPTION_PTX && plan->job.has_cuda_source &&
                      gencode->arch.number && gencodes.items[0].arch.number &&
                      gencode->arch.number != gencodes.items[0].arch.number;
    if (!is_certain && !plan_await(plan, "*is not allowed when compiling for multiple GPU*"))
        return;
    plan_refuse(plan,
                str_format(arena, "%s writes the code of one architecture, but the line has %s",
                           arg_text(arena, option),
                           str_join(arena, gencodes_words(arena, gencodes), " ")),
                "give this command a single -arch, and run it once for each architecture; or use "
                "-fatbin, which holds them all");
}

const Rule rule_single_target = {
    {"NW205", "single-target", "-ptx or -cubin was given several GPU architectures",
     "A .ptx, .cubin or .optixir file holds code for one architecture. The list usually comes from\n"
     "a variable that is shared with the commands that make objects. nvccw cannot tell which one\n"
     "you want.\n"},
    STAGE_BUILD,
    apply,
};

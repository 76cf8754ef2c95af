#include "rules/windows/studio.h"

static void apply(Plan *plan)
{
    Arena *arena = plan->arena;
    const Msvc *msvc = &plan->facts->host.msvc;
    if (!msvc->lifts_toolkit_check || !msvc->choice)
        return;
    const char *toolkit = toolkit_name(arena, &plan->facts->toolkit);
    Arg *flag = cmdline_last(&plan->line, OPTION_ALLOW_UNSUPPORTED_COMPILER);
    if (flag && !facts_trait(plan->facts, TRAIT_HAS_OVERRIDE)) {
        cmdline_remove(arena, &plan->line, flag);
        plan_repair(plan, SEVERITY_NOTE,
                    str_format(arena, "%s has no %s", toolkit, arg_text(arena, flag)),
                    "dropping it, and keeping your compiler");
    }
    if (plan->job.has_cuda_source && msvc->choice->stl_demand.major && !msvc->lifts_stl_check) {
        cmdline_add(arena, &plan->line, STRS("-D" STL_OVERRIDE));
        plan_repair(plan, SEVERITY_WARNING,
                    str_format(arena, "the STL of %s refuses %s with a check of its own (STL1002)",
                               studio_name(arena, msvc->choice), toolkit),
                    "lifting that too, with -D" STL_OVERRIDE);
    }
}

const Rule rule_msvc_override = {
    {"NW306", "msvc-override", "-allow-unsupported-compiler is not enough on its own",
     "The flag lifts the toolkit's check, but not the STL's check of the toolkit, so nvccw lifts\n"
     "that too. Before CUDA 11 there is no such flag, and the check is lifted by editing the\n"
     "limit in host_config.h. nvccw goes by the edited header.\n"},
    STAGE_BUILD,
    apply,
};

#include "rules/host/host.h"

static void apply(Plan *plan)
{
    Arena *arena = plan->arena;
    const Host *host = &plan->facts->host;
    if (!host->measured || host->current.verdict != VERDICT_ACCEPTED ||
        host->measured->version.major == host->current.version.major ||
        !(plan_await(plan, "*/include/*c++/*): error*") || plan_await(plan, "*/bits/*): error*")))
        return;
    plan_set_ccbin(plan, host->current.path);
    plan_repair(plan, SEVERITY_NOTE,
                str_format(arena, "nvcc measured %s, but ran %s",
                           compiler_name(arena, host->measured),
                           compiler_name(arena, &host->current)),
                str_format(arena, "using -ccbin %s for both", host->current.path));
}

const Rule rule_toolkit_gcc = {
    {"NW108", "toolkit-gcc", "the gcc in the toolkit's folder is not the gcc on PATH",
     "nvcc asks the gcc on PATH for its version, then puts its own folder first and runs the gcc\n"
     "linked there. With two releases, the standard library may not parse. When that happens,\n"
     "nvccw names the toolkit's gcc with -ccbin and runs the build again.\n"},
    STAGE_BUILD,
    apply,
};

#include "rules/windows/studio.h"

// With --use-local-env, nvcc takes the variables as they are.
static void mend_local_variables(Plan *plan)
{
    const Msvc *msvc = &plan->facts->host.msvc;
    // A line can name every folder with -I, and then needs no INCLUDE.
    if (msvc->setup == SETUP_PRESENT || (msvc->is_on_path && !plan_await(plan, "*error C10*")))
        return;
    if (studio_enter(plan))
        plan_repair(plan, SEVERITY_NOTE,
                    str_format(plan->arena, "--use-local-env is given, but %s is not that of %s",
                               msvc->is_on_path ? "INCLUDE" : "PATH", studio_current(plan)),
                    "using the variables of its vcvars");
}

// Without it, nvcc runs vcvars each time, which sets up the default toolset whatever -ccbin says.
static void spare_vcvars(Plan *plan)
{
    const Msvc *msvc = &plan->facts->host.msvc;
    bool sees_prompt = plan->facts->toolkit.version.major >= 13 && env_get(&plan->env, "VSCMD_VER");
    if (msvc->setup == SETUP_FAILED || (msvc->setup == SETUP_PRESENT && sees_prompt) ||
        cmdline_has(&plan->line, OPTION_FORCE_CL_ENV_SETUP) ||
        plan_await(plan, "nvcc*fatal*use-local-env*") || plan_await(plan, "nvcc*fatal*cl-version*"))
        return;
    studio_enter(plan);
    plan_repair(plan, SEVERITY_DETAIL, "nvcc would run vcvars, for the default toolset",
                str_format(plan->arena, "giving it the variables of %s",
                           studio_name(plan->arena, msvc->choice)));
}

static void apply(Plan *plan)
{
    const Msvc *msvc = &plan->facts->host.msvc;
    if (msvc->fault != MSVC_SOUND || msvc->setup == SETUP_UNKNOWN)
        return;
    if (cmdline_has(&plan->line, OPTION_USE_LOCAL_ENV))
        mend_local_variables(plan);
    else
        spare_vcvars(plan);
}

const Rule rule_studio_variables = {
    {"NW305", "studio-variables", "nvcc gets the variables of the toolset that it is to use",
     "On its own, nvcc runs vcvars64.bat for every file. That is slow, fails with a long PATH, and\n"
     "sets up the default toolset's headers even when -ccbin names another. nvccw runs the script\n"
     "once for each toolset, keeps what it set, and passes --use-local-env.\n"},
    STAGE_BUILD,
    apply,
};

#include "rules/windows/studio.h"

static void apply(Plan *plan)
{
    const Host *host = &plan->facts->host;
    const Toolset *toolset = &host->current.toolset;
    // Up to Visual Studio 2015, -ccbin VC\bin stands for any target, and nvcc's vcvars picks one.
    bool may_work = !toolset->name && !cmdline_has(&plan->line, OPTION_USE_LOCAL_ENV);
    if (host->msvc.fault != MSVC_WRONG_TARGET || (may_work && host->msvc.setup != SETUP_CAPTURED))
        return;
    studio_replace(plan, may_work ? SEVERITY_DETAIL : SEVERITY_NOTE,
                   str_format(plan->arena, "this is a %s-bit build, but the target is %s for %s",
                              str_equal(host->msvc.need.processor, "x86") ? "32" : "64",
                              toolset->target, studio_current(plan)));
}

const Rule rule_cl_target = {
    {"NW304", "cl-target", "cl.exe builds for 32 bits and nvcc for 64, or the reverse",
     "The plain Developer Command Prompt has the x86 cl.exe, with which nvcc's front end crashes\n"
     "or complains about size_t. nvccw takes the same toolset's compiler for the right target.\n"},
    STAGE_BUILD,
    apply,
};

#include "rules/windows/studio.h"

static void apply(Plan *plan)
{
    const Host *host = &plan->facts->host;
    // nvcc.profile may lead to a compiler that we do not see, so nvcc has the last word.
    if (host->msvc.fault != MSVC_ABSENT || (!host->candidates.count && !host->request &&
                                            !plan_await(plan, "*Cannot find compiler 'cl.exe'*")))
        return;
    studio_replace(plan, SEVERITY_NOTE,
                   host->msvc.choice || !host->candidates.count
                       ? "cl.exe is not on PATH"
                       : str_format(plan->arena,
                                    "cl.exe is not on PATH, and no installed one fits %s",
                                    toolkit_name(plan->arena, &plan->facts->toolkit)));
}

const Rule rule_missing_cl = {
    {"NW302", "missing-cl", "cl.exe is not on PATH",
     "Outside a developer prompt, nvcc finds no compiler. nvccw asks vswhere and the registry for\n"
     "every Visual Studio from 2008 on, with Build Tools and Express, and takes the newest toolset\n"
     "that goes with the toolkit. The host_compiler setting, such as 14.29, comes first.\n"},
    STAGE_BUILD,
    apply,
};

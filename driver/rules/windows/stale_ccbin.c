#include "rules/windows/studio.h"

static void apply(Plan *plan)
{
    const Host *host = &plan->facts->host;
    if (host->msvc.fault == MSVC_STALE)
        studio_replace(plan, SEVERITY_NOTE,
                       str_format(plan->arena, "there is no cl.exe at %s, from %s", host->request,
                                  host->current.found_by));
}

const Rule rule_stale_ccbin = {
    {"NW303", "stale-ccbin", "-ccbin names a toolset that is no longer there",
     "An update of Visual Studio renames the toolset's folder, and build files keep the old name.\n"
     "nvccw takes the nearest toolset that goes with the toolkit: the one on PATH, then one of the\n"
     "same generation. It stops if the path was never a Visual Studio's.\n"},
    STAGE_BUILD,
    apply,
};

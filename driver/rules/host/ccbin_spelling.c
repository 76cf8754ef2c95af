#include "rules/rule.h"

static void apply(Plan *plan)
{
    const Host *host = &plan->facts->host;
    if (!host->respelling)
        return;
    plan_set_ccbin(plan, host->respelling);
    plan_repair(plan, SEVERITY_NOTE,
                str_format(plan->arena, "nvcc finds no compiler at [%s], from %s", host->request,
                           host->current.found_by),
                str_format(plan->arena, "using -ccbin %s", host->respelling));
}

const Rule rule_ccbin_spelling = {
    {"NW104", "ccbin-spelling", "-ccbin names a real compiler in a way that nvcc cannot follow",
     "nvcc takes the value of -ccbin or NVCC_CCBIN literally. nvccw removes quotes and spaces\n"
     "that reached it, a separator after a file's name, and expands a leading ~. For a folder\n"
     "that holds no gcc, it names the g++ or clang++ there.\n"},
    STAGE_BUILD,
    apply,
};

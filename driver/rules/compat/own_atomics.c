#include "rules/compat/removed.h"

static void apply(Plan *plan)
{
    if (!plan->job.has_cuda_source ||
        !plan_await(plan, "*function \"atomicAdd(*\" has already been defined*"))
        return;
    removed_use_header(plan, "atomics.h");
    plan_repair(plan, SEVERITY_NOTE, "the code defines an atomicAdd that the toolkit now has",
                "keeping the code's own, under another name");
}

const Rule rule_own_atomics = {
    {"NW508", "own-atomics", "the code defines an atomicAdd that the toolkit now has",
     "Before sm_60 there was no atomicAdd for double, so projects wrote their own. nvccw lets it\n"
     "stand. The toolkit's is faster: to use it, put the project's inside\n"
     "    #if defined(__CUDA_ARCH__) && __CUDA_ARCH__ < 600\n"},
    STAGE_BUILD,
    apply,
};

#include "rules/compat/removed.h"

static void apply(Plan *plan)
{
    // nvcc's own front end names the function only in its echo of the source line.
    if (plan->facts->toolkit.version.major < 13 ||
        !removed_await(plan, STRS("*@*"), STRS("cuCtxCreate_v4", "CUctxCreateParams")))
        return;
    removed_use_overlay(plan);
    removed_report(plan, SEVERITY_NOTE, "the cuCtxCreate of three arguments", "adding it");
}

const Rule rule_context_create = {
    {"NW503", "context-create", "the code calls cuCtxCreate with three arguments",
     "CUDA 13's cuCtxCreate takes a pointer to parameters as its second argument. nvccw passes\n"
     "NULL there, which makes the same context as before.\n"},
    STAGE_BUILD,
    apply,
};

#include "rules/cublas/cublas.h"

// Only the linker knows where it looks, and the user may have a library of this name.
static bool is_not_found(Plan *plan)
{
    StrList patterns =
        STRS("*find *-l*cublas_device*", "*not found: cublas_device*", "*LNK11*cublas_device*",
             "*Could not open input file*cublas_device*", "*cublas_device.a: *");
    LIST_EACH (const char *, pattern, patterns)
        if (plan_await(plan, *pattern))
            return true;
    return false;
}

static void apply(Plan *plan)
{
    Arena *arena = plan->arena;
    if (cublas_maker(plan->facts) == MAKER_NVIDIA || !cublas_names_library(plan, "cublas_device") ||
        cublas_need(plan).cause || !is_not_found(plan))
        return;
    cublas_drop_library(plan, "cublas_device");
    plan_repair(
        plan, SEVERITY_NOTE,
        str_format(arena, "%s has no cublas_device", toolkit_name(arena, &plan->facts->toolkit)),
        "leaving it out unless device code calls cuBLAS");
}

const Rule rule_cublas_name = {
    {"NW404", "cublas-name", "the link names cublas_device, which CUDA 10 removed",
     "Many builds name the library and never call it, so nvccw leaves it out once the linker has\n"
     "failed to find it. For a link that bypasses nvccw, remove the name or use `nvccw setup`, whose\n"
     "toolkit root has an empty library of that name.\n"},
    STAGE_BUILD,
    apply,
};

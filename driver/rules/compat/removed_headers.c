#include "rules/compat/removed.h"

static void apply(Plan *plan)
{
    const char *header = removed_await_header(
        plan, STRS("texture_fetch_functions.h", "cuda_texture_types.h", "surface_functions.h",
                   "cuda_surface_types.h", "sm_11_atomic_functions.h", "sm_12_atomic_functions.h",
                   "sm_13_double_functions.h", "math_functions.hpp", "device_functions.hpp"));
    if (!header)
        return;
    cmdline_add(plan->arena, &plan->line, STRS("-I", plan_use_shim(plan, "compat/headers")));
    removed_report(plan, SEVERITY_NOTE, header, "using cuda_runtime.h in its place");
}

const Rule rule_removed_headers = {
    {"NW509", "removed-headers", "the code includes a header that the toolkit no longer has",
     "texture_fetch_functions.h, sm_11_atomic_functions.h and their kin were parts of\n"
     "cuda_runtime.h, which every .cu file has already. The #include line can be deleted.\n"},
    STAGE_BUILD,
    apply,
};

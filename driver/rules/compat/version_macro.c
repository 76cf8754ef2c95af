#include "rules/compat/removed.h"

static void apply(Plan *plan)
{
    if (!plan->job.has_cuda_source ||
        !plan_await(plan, "*error*__CUDACC_VER__ is no longer supported*"))
        return;
    removed_use_header(plan, "version.h");
    removed_report(plan, SEVERITY_NOTE, "__CUDACC_VER__", "defining it");
}

const Rule rule_version_macro = {
    {"NW513", "version-macro", "the code tests __CUDACC_VER__",
     "CUDA 9 withdrew this macro, which old copies of Eigen and Boost test. nvccw gives it its\n"
     "old form: major * 10000 + minor * 100 + build.\n"},
    STAGE_BUILD,
    apply,
};

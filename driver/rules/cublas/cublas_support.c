#include "rules/cublas/cublas.h"

#include "rules/targets/targets.h"

enum { OLDEST_TARGET = 35 };

static void check_targets(Plan *plan, CublasNeed need)
{
    Arena *arena = plan->arena;
    int oldest = targets_oldest(plan);
    if (!oldest || oldest >= OLDEST_TARGET)
        return;
    const char *cause = str_format(
        arena, "%s, which needs sm_35 or later, and the line builds for sm_%d", need.cause, oldest);
    Gencodes gencodes = gencodes_of(arena, &plan->line);
    if (!gencodes.count && plan->job.has_cuda_source) {
        cmdline_add(arena, &plan->line, STRS("-arch=sm_35"));
        plan_repair(plan, SEVERITY_WARNING, cause, "using -arch=sm_35");
        return;
    }
    // Beside a later target, the call may be under #if __CUDA_ARCH__ >= 350.
    bool may_be_guarded = gencodes.count > 1 && plan->facts->sources.call.certainty != CALL_CERTAIN;
    if (!may_be_guarded)
        plan_refuse(plan, cause, "build every file for sm_35 or later alone, as with -arch=sm_35");
}

static void apply(Plan *plan)
{
    Arena *arena = plan->arena;
    Maker maker = cublas_maker(plan->facts);
    CublasNeed need = maker == MAKER_NVCCW ? (CublasNeed){0} : cublas_need(plan);
    if (need.cause && maker == MAKER_NVIDIA)
        check_targets(plan, need);
    else if (need.cause)
        plan_refuse(plan,
                    str_format(arena, "%s, and there is no cublas_device for %s", need.cause,
                               toolkit_name(arena, &plan->facts->toolkit)),
                    "use CUDA 12 or later, where nvccw supplies its own, or CUDA 9.2 or earlier, "
                    "which has NVIDIA's; or make the call from host code");
}

const Rule rule_cublas_support = {
    {"NW402", "cublas-support",
     "the toolkit or the GPU architecture cannot have cuBLAS in device code",
     "NVIDIA removed cublas_device in CUDA 10.0, and nvccw's own needs the device runtime of CUDA\n"
     "12, so toolkits 10 and 11 have neither. NVIDIA's needs sm_35 or later: nvccw raises the\n"
     "toolkit's default to that, but does not overrule an architecture that you named.\n"},
    STAGE_BUILD,
    apply,
};

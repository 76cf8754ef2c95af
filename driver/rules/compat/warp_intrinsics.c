#include "rules/compat/removed.h"

static void apply(Plan *plan)
{
    if (!plan->job.has_cuda_source)
        return;
    StrList complaints = STRS("*identifier \"@\" is undefined*", "*no instance of *\"@\"*",
                              "*function \"@(*\" has already been defined*");
    bool votes = plan_await(plan, "*Instruction 'vote' without '.sync'*") ||
                 plan_await(plan, "*error*was declared deprecated*not valid on compute_70*");
    if (!votes &&
        !removed_await(plan, complaints, STRS("__shfl", "__shfl_up", "__shfl_down", "__shfl_xor")))
        return;
    if (votes)
        cmdline_add(
            plan->arena, &plan->line,
            STRS("-Dany=nvccw_old_any", "-Dall=nvccw_old_all", "-Dballot=nvccw_old_ballot"));
    removed_use_header(plan, "warp.h");
    plan_repair(plan, SEVERITY_WARNING, "sm_70 and later lack the warp intrinsics without _sync",
                "using the _sync ones on the active threads, so check the results of code that "
                "counts on a warp moving in step");
}

const Rule rule_warp_intrinsics = {
    {"NW505", "warp-intrinsics", "the code uses __shfl, __any, __all or __ballot without _sync",
     "nvccw maps each to its _sync form, on the threads that are active at that point. That is\n"
     "the old meaning so long as the warp arrives together. From sm_70 on nothing promises that it\n"
     "will after a branch, nor that threads sharing volatile memory stay in step. To be certain,\n"
     "name the threads in each _sync call, and put __syncwarp() between a write and its reads.\n"},
    STAGE_BUILD,
    apply,
};

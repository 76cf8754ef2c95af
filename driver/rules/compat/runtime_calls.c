#include "rules/compat/removed.h"

static void apply(Plan *plan)
{
    if (plan->facts->toolkit.version.major < 13)
        return;
    StrList calls =
        STRS("cudaThreadSynchronize", "cudaThreadExit", "cudaThreadSetLimit", "cudaThreadGetLimit",
             "cudaThreadSetCacheConfig", "cudaThreadGetCacheConfig");
    const char *call = removed_await(plan, STRS("*: *@*"), calls);
    if (call) {
        removed_use_overlay(plan);
        removed_report(plan, SEVERITY_NOTE, call,
                       "mapping the cudaThread calls to cudaDevice ones");
    }
    // C lets a file call what no header declared, and then only the linker objects.
    if (removed_await(plan, STRS("*undefined reference to *@*", "*undefined symbol: @"), calls))
        cmdline_add(plan->arena, &plan->line, STRS(plan_use_shim(plan, "compat/thread_symbols.c")));

    StrList complaints = STRS("*convert*int* to *@*", "*no known conversion from 'int' to *@*");
    if (removed_await(plan, complaints, STRS("cudaMemLocation"))) {
        removed_use_overlay(plan);
        removed_report(plan, SEVERITY_NOTE,
                       "the cudaMemPrefetchAsync and cudaMemAdvise that take a device's number",
                       "adding them");
    }
}

const Rule rule_runtime_calls = {
    {"NW501", "runtime-calls", "the code uses runtime calls that CUDA 13 removed",
     "cudaThreadSynchronize and its kin were older names for cudaDeviceSynchronize and its kin;\n"
     "cudaThreadExit is cudaDeviceReset. cudaMemPrefetchAsync and cudaMemAdvise now take a\n"
     "cudaMemLocation. When a file fails for want of the old forms, nvccw compiles it again with\n"
     "them. Files that gcc or g++ compiles get them through `nvccw setup`.\n"},
    STAGE_BUILD,
    apply,
};

#include "rules/compat/removed.h"

static void apply(Plan *plan)
{
    Arena *arena = plan->arena;
    const char *headers = removed_include_folder(plan);
    const char *header = removed_await_header(
        plan, STRS("nvToolsExt.h", "nvToolsExtCuda.h", "nvToolsExtCudaRt.h", "nvToolsExtSync.h"));
    if (header && headers) {
        const char *nvtx3 = path_join(arena, plan->env.platform, headers, "nvtx3");
        cmdline_add(arena, &plan->line, STRS("-I", nvtx3));
        removed_report(plan, SEVERITY_NOTE, header, "looking for it in the toolkit's nvtx3 folder");
    }

    if (plan->job.phase != PHASE_LINK || !plan_await(plan, "*ld*: *find *-lnvToolsExt*"))
        return;
    // An empty library serves however the old one was asked for.
    cmdline_add(arena, &plan->line, STRS("-L", plan_use_shim(plan, "compat/root/lib")));
    removed_report(plan, SEVERITY_NOTE, "libnvToolsExt", "using NVTX 3 in its place");
    if (removed_await(plan, STRS("*undefined reference to `@*", "*undefined symbol: @*"),
                      STRS("nvtx")))
        cmdline_add(arena, &plan->line, STRS("-lnvtx3interop"));
}

const Rule rule_nvtx = {
    {"NW506", "nvtx", "the build asks for nvToolsExt.h or its library",
     "CUDA 12.9 removed NVTX 2. NVTX 3 has the same calls, in <nvtx3/nvToolsExt.h>, and needs no\n"
     "library; code that declares them itself gets libnvtx3interop. If the toolkit has no nvtx3\n"
     "folder, install its NVTX package (cuda-nvtx, or cuda-nvtx-dev from conda).\n"},
    STAGE_BUILD,
    apply,
};

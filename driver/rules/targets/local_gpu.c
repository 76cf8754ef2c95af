// A build whose result cannot run on this machine.
#include "rules/targets/targets.h"

// Machine code runs on later GPUs of its generation, and PTX on all later ones.
static bool runs_on(Target code, int gpu)
{
    if (code.kind == TARGET_OTHER || code.kind == TARGET_LTO) // unknown, or decided by the link
        return true;
    if (code.suffix == 'a')
        return code.number == gpu;
    bool is_same_generation = code.number / 10 == gpu / 10;
    return code.number <= gpu &&
           (is_same_generation || (code.kind == TARGET_VIRTUAL && !code.suffix));
}

static bool any_code_runs_on(const Plan *plan, int gpu)
{
    Gencodes gencodes = gencodes_of(plan->arena, &plan->line);
    LIST_EACH (const Gencode, gencode, gencodes) {
        // -arch alone also embeds the PTX of its plain architecture.
        if (!gencode->codes.count && gencode->arch.number <= gpu)
            return true;
        LIST_EACH (const Target, code, gencode->codes)
            if (runs_on(*code, gpu))
                return true;
    }
    return !gencodes.count && facts_release(plan->facts, RELEASE_DEFAULT_TARGET) <= gpu;
}

static void check_local_gpu(Plan *plan)
{
    Arena *arena = plan->arena;
    const Targets *targets = &plan->facts->targets;
    if (!targets->present.count || !plan->job.has_cuda_source ||
        plan->job.phase < PHASE_DEVICE_CODE || plan->job.is_feature_probe ||
        str_contains(cmdline_value(&plan->line, OPTION_INPUT), "CompilerId"))
        return;
    const char *driver = version_text(arena, targets->driver);
    if (targets->driver.major && targets->driver.major < plan->facts->toolkit.version.major)
        plan_warn(
            plan,
            str_format(
                arena,
                "programs of %s cannot start with this machine's driver, which is for CUDA %s",
                plan_toolkit(plan), driver),
            str_format(arena, "update the driver, or build with CUDA %s or older", driver));
    LIST_EACH (const Gpu, gpu, targets->present)
        if (!gpu->architecture || any_code_runs_on(plan, gpu->architecture))
            return;
    const Gpu *gpu = targets->present.items;
    Version last = releases_last_with_target(&plan->facts->releases, gpu->architecture);
    bool is_removed =
        last.major && version_compare(last, (Version){plan->facts->toolkit.version.major,
                                                      plan->facts->toolkit.version.minor}) < 0;
    plan_warn(plan,
              str_format(arena, "the device code cannot run on this machine's %s (sm_%d)",
                         gpu->name ? gpu->name : "GPU", gpu->architecture),
              is_removed
                  ? str_format(arena, "build with CUDA %s or older", version_text(arena, last))
                  : str_format(arena, "add -gencode arch=compute_%d,code=sm_%d", gpu->architecture,
                               gpu->architecture));
}

const Rule rule_local_gpu = {
    {"NW207", "local-gpu", "the result cannot run on this machine's GPU",
     "`nvccw run` compares each command's architectures with the GPUs and the driver that nvidia-smi\n"
     "reports. If you build for another machine, skip this rule.\n"},
    STAGE_BUILD,
    check_local_gpu,
};

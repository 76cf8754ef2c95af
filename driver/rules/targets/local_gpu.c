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

static void warn_of_driver(Plan *plan)
{
    Arena *arena = plan->arena;
    plan_warn(
        plan,
        str_format(arena,
                   "programs of %s cannot start with this machine's driver, which is for CUDA %s",
                   plan_toolkit(plan), version_text(arena, plan->facts->targets.driver)),
        str_format(arena, "update the driver, or %s",
                   plan_toolkit_advice(plan, 0, (Version){0}, "use an older toolkit")));
}

static void check_local_gpu(Plan *plan)
{
    Arena *arena = plan->arena;
    const Targets *targets = &plan->facts->targets;
    if (!targets->gpus.count || !plan->job.has_cuda_source || plan->job.phase < PHASE_DEVICE_CODE ||
        plan->job.is_feature_probe ||
        str_contains(cmdline_value(&plan->line, OPTION_INPUT), "CompilerId"))
        return;
    const Gpu *gpu = targets->gpus.items;
    if (targets->driver.major && targets->driver.major < plan->facts->toolkit.version.major)
        warn_of_driver(plan);
    LIST_EACH (const Gpu, each, targets->gpus)
        if (!each->architecture || any_code_runs_on(plan, each->architecture))
            return;
    const char *fix = str_format(arena, "add -gencode arch=compute_%d,code=sm_%d",
                                 gpu->architecture, gpu->architecture);
    Architectures built =
        architectures_of_release(arena, &plan->facts->releases, plan->facts->toolkit.version);
    if (!architectures_have(built, gpu->architecture))
        fix = plan_toolkit_advice(plan, gpu->architecture, (Version){0}, "use a newer toolkit");
    plan_warn(
        plan,
        str_format(arena, "the device code cannot run on this machine's %s", gpu_name(arena, gpu)),
        fix);
}

const Rule rule_local_gpu = {
    {"NW207", "local-gpu", "the result cannot run on this machine's GPU",
     "`nvccw run` compares each command's architectures with the GPUs and the driver that nvidia-smi\n"
     "reports. So does a single command that names a removed architecture. If you build for another\n"
     "machine, skip this rule.\n"},
    STAGE_BUILD,
    check_local_gpu,
};

#include "rules/targets/targets.h"

static void apply(Plan *plan)
{
    Arena *arena = plan->arena;
    Arg *arg = cmdline_last(&plan->line, OPTION_GPU_ARCHITECTURE);
    Target target = target_parse(arg ? arg->value : "");
    if (target.kind != TARGET_REAL || !target.suffix ||
        !plan_await(plan, str_format(arena, "*not supported on .target 'sm_%d'*", target.number)))
        return;

    Gencode exact = {arg, target_make(arena, TARGET_VIRTUAL, target.number, target.suffix), {0}};
    LIST_PUSH(arena, &exact.codes, target);
    if (!cmdline_has(&plan->line, OPTION_CUBIN))
        LIST_PUSH(arena, &exact.codes, exact.arch);
    gencode_write(arena, &plan->line, &exact);
    plan_repair(plan, SEVERITY_WARNING,
                str_format(arena,
                           "%s also builds PTX for plain compute_%d, which lacks an "
                           "instruction that the source uses",
                           arg_text(arena, arg), target.number),
                str_format(arena, "using -gencode arch=%s,code=%s, which later GPUs cannot run",
                           exact.arch.name, target.name));
}

const Rule rule_specific_target = {
    {"NW206", "specific-target", "-arch=sm_90a also builds for plain compute_90",
     "Instructions such as wgmma exist only for a target with a letter, as sm_90a. The shorthand\n"
     "-arch=sm_90a adds PTX for compute_90 so that later GPUs can run the program, and that fails\n"
     "on them. nvccw then builds for the lettered target alone. To keep the PTX, guard the\n"
     "instructions with __CUDA_ARCH_FEAT_SM90_ALL.\n"},
    STAGE_BUILD,
    apply,
};

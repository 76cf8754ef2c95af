// GPU architectures that must be named in another way.
#include "rules/targets/targets.h"

static bool rename_target(Plan *plan, Target *target)
{
    Arena *arena = plan->arena;
    int number = target_new_number(plan, *target);
    if (!number)
        return false;
    plan_repair(plan, SEVERITY_WARNING,
                str_format(arena, "%s has no sm_%d, since that GPU was renamed sm_%d",
                           plan_toolkit(plan), target->number, number),
                str_format(arena, "building for sm_%d, which __CUDA_ARCH__ will show", number));
    *target = target_make(arena, target->kind, number, target->suffix);
    return true;
}

static bool is_built(Gencodes gencodes, const char *code)
{
    LIST_EACH (const Gencode, gencode, gencodes)
        LIST_EACH (const Target, other, gencode->codes)
            if (str_equal(other->name, code))
                return true;
    return false;
}

static void use_new_names(Plan *plan)
{
    Arena *arena = plan->arena;
    Gencodes gencodes = gencodes_of(arena, &plan->line);
    LIST_EACH (Gencode, gencode, gencodes) {
        bool has_changed = rename_target(plan, &gencode->arch);
        TargetList kept = {0};
        LIST_EACH (const Target, old, gencode->codes) {
            Target code = *old;
            bool is_renamed = rename_target(plan, &code);
            if (!is_renamed || !is_built(gencodes, code.name))
                LIST_PUSH(arena, &kept, code);
            has_changed |= is_renamed;
        }
        bool is_duplicate = gencode->codes.count && !kept.count;
        gencode->codes = kept;
        if (is_duplicate)
            gencode_remove(arena, &plan->line, gencode);
        else if (has_changed)
            gencode_write(arena, &plan->line, gencode);
    }
}

const Rule rule_renamed_target = {
    {"NW202", "renamed-target", "a GPU architecture has another name in this toolkit",
     "Thor is sm_101 in CUDA 12.8 and 12.9, and sm_110 from 13.0. nvccw uses the new name where\n"
     "the toolkit lists only that one. Source that tests __CUDA_ARCH__ for 1010 must test for\n"
     "1100 too.\n"},
    STAGE_BUILD,
    use_new_names,
};

static void drop_portable_ptx(Plan *plan)
{
    Arena *arena = plan->arena;
    Arg *arg = cmdline_last(&plan->line, OPTION_GPU_ARCHITECTURE);
    Target target = target_parse(arg ? arg->value : "");
    if (target.kind != TARGET_REAL || !target.suffix ||
        !plan_printed(plan, str_format(arena, "*not supported on .target 'sm_%d'*", target.number)))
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
    drop_portable_ptx,
};

static void add_architecture(Plan *plan)
{
    Arena *arena = plan->arena;
    if (!cmdline_has(&plan->line, OPTION_GPU_CODE) ||
        cmdline_has(&plan->line, OPTION_GPU_ARCHITECTURE) || plan->job.is_query)
        return;
    StrList codes = cmdline_values(arena, &plan->line, OPTION_GPU_CODE);
    Target oldest = {0};
    LIST_EACH (const char *, name, codes) {
        Target code = target_parse(str_unquote(arena, *name));
        if (code.number && (!oldest.number || code.number < oldest.number))
            oldest = code;
    }
    if (!oldest.number)
        return;
    const char *flag = str_format(
        arena, "-arch=%s", target_make(arena, TARGET_VIRTUAL, oldest.number, oldest.suffix).name);
    Arg *code = plan->line.first[OPTION_GPU_CODE];
    cmdline_replace(arena, &plan->line, code,
                    STRS(flag, str_format(arena, "-code=%s", code->value)));
    plan_repair(plan, SEVERITY_NOTE, str_format(arena, "%s needs an -arch", arg_text(arena, code)),
                str_format(arena, "adding %s", flag));
}

const Rule rule_code_alone = {
    {"NW208", "code-alone", "-code was given without -arch",
     "Early toolkits compiled for their default architecture then. nvccw names the oldest one that\n"
     "-code has.\n"},
    STAGE_SPELLING,
    add_architecture,
};

static void spell_out_native(Plan *plan)
{
    Arena *arena = plan->arena;
    Arg *arg = cmdline_last(&plan->line, OPTION_GPU_ARCHITECTURE);
    if (!arg || !str_equal(arg->value, "native") || !plan_printed(plan, "nvcc fatal*'native'*"))
        return;
    const char *cause = str_format(arena, "%s is older than -arch=native", plan_toolkit(plan));
    const Machine *machine = plan_machine(plan);
    int gpu = machine && machine->gpus.count == 1 ? machine->gpus.items->architecture : 0;
    if (!gpu) {
        plan_refuse(plan, cause, "name your GPU's architecture, as in -arch=sm_86");
        return;
    }
    cmdline_set_value(arena, &plan->line, arg, str_format(arena, "sm_%d", gpu));
    plan_repair(plan, SEVERITY_NOTE, cause, str_format(arena, "using this machine's sm_%d", gpu));
}

const Rule rule_native_target = {
    {"NW209", "native-target", "the toolkit has no -arch=native",
     "That came with CUDA 11.6. On a machine with one GPU, nvccw names its architecture instead.\n"},
    STAGE_BUILD,
    spell_out_native,
};

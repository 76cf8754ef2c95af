#include "rules/targets/targets.h"

static bool rename_target(Plan *plan, Target *target)
{
    Arena *arena = plan->arena;
    int number = target_new_number(plan, *target);
    if (!number)
        return false;
    plan_repair(plan, SEVERITY_WARNING,
                str_format(arena, "%s has no sm_%d, since that GPU was renamed sm_%d",
                           toolkit_name(arena, &plan->facts->toolkit), target->number, number),
                str_format(arena, "building for sm_%d, which __CUDA_ARCH__ will show", number));
    *target = target_make(arena, target->kind, number, target->suffix);
    return true;
}

static void apply(Plan *plan)
{
    Arena *arena = plan->arena;
    Gencodes gencodes = gencodes_of(arena, &plan->line);
    LIST_EACH (Gencode, gencode, gencodes) {
        bool has_changed = rename_target(plan, &gencode->arch);
        LIST_EACH (Target, code, gencode->codes)
            has_changed |= rename_target(plan, code);
        if (has_changed)
            gencode_write(arena, &plan->line, gencode);
    }
}

const Rule rule_renamed_target = {
    {"NW202", "renamed-target", "a GPU architecture has another name in this toolkit",
     "Thor is sm_101 in CUDA 12.8 and 12.9, and sm_110 from 13.0. nvccw uses the new name where\n"
     "the toolkit lists only that one. Source that tests __CUDA_ARCH__ for 1010 must test for\n"
     "1100 too.\n"},
    STAGE_BUILD,
    apply,
};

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

static bool is_built(Gencodes gencodes, const char *code)
{
    LIST_EACH (const Gencode, gencode, gencodes)
        LIST_EACH (const Target, other, gencode->codes)
            if (str_equal(other->name, code))
                return true;
    return false;
}

static void apply(Plan *plan)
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
    apply,
};

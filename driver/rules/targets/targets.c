#include "rules/targets/targets.h"

bool target_is_removed(const Plan *plan, Target target)
{
    Architectures built = plan->facts->targets.built;
    return built.count && target.number < built.items[0] &&
           releases_listing(&plan->facts->releases, TRAIT_ADDS_TARGETS, target.number).major;
}

int target_new_number(const Plan *plan, Target target)
{
    enum { THOR_IN_CUDA_12 = 101, THOR = 110 };
    Architectures built = plan->facts->targets.built;
    bool is_renamed = target.number == THOR_IN_CUDA_12 &&
                      !architectures_have(built, THOR_IN_CUDA_12) &&
                      architectures_have(built, THOR);
    return is_renamed ? THOR : 0;
}

int targets_oldest(const Plan *plan)
{
    Architectures built = plan->facts->targets.built;
    Gencodes gencodes = gencodes_of(plan->arena, &plan->line);
    int oldest = facts_trait(plan->facts, TRAIT_DEFAULT_TARGET);
    LIST_EACH (const Gencode, gencode, gencodes) {
        bool is_all = str_starts_with(gencode->arch.name, "all") && built.count;
        int number = is_all ? built.items[0] : gencode->arch.number;
        if (gencode == gencodes.items || number < oldest)
            oldest = number;
    }
    return oldest;
}

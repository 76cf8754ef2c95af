#include "rules/targets/targets.h"

bool target_is_removed(const Plan *plan, Target target)
{
    Architectures built = plan->facts->targets.built;
    return built.count && target.number < built.items[0] &&
           releases_listing(&plan->facts->releases, RELEASE_ADDS_TARGETS, target.number).major;
}

int target_new_number(const Plan *plan, Target target)
{
    Architectures built = plan->facts->targets.built;
    int from = facts_release(plan->facts, RELEASE_RENAMED_TARGET_FROM);
    int to = facts_release(plan->facts, RELEASE_RENAMED_TARGET_TO);
    bool is_renamed =
        target.number == from && !architectures_have(built, from) && architectures_have(built, to);
    return is_renamed ? to : 0;
}

int targets_oldest(const Plan *plan)
{
    Architectures built = plan->facts->targets.built;
    Gencodes gencodes = gencodes_of(plan->arena, &plan->line);
    return gencodes.count ? gencodes_oldest(gencodes, built.count ? built.items[0] : 0)
                          : facts_release(plan->facts, RELEASE_DEFAULT_TARGET);
}

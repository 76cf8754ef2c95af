#include "rules/targets/targets.h"

// Zeros for an architecture that is newer than our table, or never was.
static Version first_release_with(const Releases *releases, Target target)
{
    Version first = releases_listing(releases, TRAIT_ADDS_TARGETS, target.number);
    if (!first.major || !target.suffix)
        return first;
    Trait trait = target.suffix == 'f' ? TRAIT_HAS_FAMILY_TARGETS : TRAIT_HAS_SPECIFIC_TARGETS;
    Version with_suffix = releases_first_reaching(releases, trait, 1);
    return version_compare(with_suffix, first) > 0 ? with_suffix : first;
}

// nvcc's list has only plain numbers, and a later release may take more than it lists. So unless
// the table agrees that the target is too new, nvcc must refuse it first.
static bool is_refused(Plan *plan, Target target, bool is_too_new)
{
    Architectures built = plan->facts->targets.built;
    if (target_is_removed(plan, target) || target_new_number(plan, target))
        return false;
    if (architectures_have(built, target.number) && !target.suffix)
        return false;
    if (is_too_new && !architectures_have(built, target.number))
        return true;
    LIST_EACH (const char *, line, plan->evidence)
        if (str_contains(*line, str_format(plan->arena, "'%s'", target.name)))
            return true;
    return false;
}

static void refuse(Plan *plan, const Arg *arg, Target target, const char *first_release)
{
    Arena *arena = plan->arena;
    Architectures built = plan->facts->targets.built;
    int newest = built.items[built.count - 1];
    const char *toolkit = toolkit_name(arena, &plan->facts->toolkit);
    const char *cause = str_format(arena, "%s has no architecture %s, which %s asks for", toolkit,
                                   target.name, arg_text(arena, arg));
    const char *fix =
        "name one of these in the same form, with a -gencode for each if you need more";
    if (first_release || target.number > newest)
        fix = first_release
                  ? str_format(arena, "use CUDA %s, the first that has it, or later", first_release)
                  : "use a newer toolkit";
    if (target.number > newest)
        fix = str_format(arena, "%s; or build PTX that newer GPUs can run, with -arch=compute_%d",
                         fix, newest);
    strlist_push(arena, &plan_refuse(plan, cause, fix)->details,
                 str_format(arena, "%s builds %s", toolkit, architectures_text(arena, built)));
}

static void apply(Plan *plan)
{
    Arena *arena = plan->arena;
    const Facts *facts = plan->facts;
    if (!facts->targets.built.count)
        return;
    plan_await(plan, "*Unsupported gpu architecture*");
    plan_await(plan, "*is not defined for option 'gpu-*");
    Gencodes gencodes = gencodes_of(arena, &plan->line);
    LIST_EACH (const Gencode, gencode, gencodes) {
        TargetList targets = gencode_targets(arena, gencode);
        LIST_EACH (const Target, target, targets) {
            Version first = first_release_with(&facts->releases, *target);
            bool is_too_new = version_compare(first, facts->toolkit.version) > 0;
            if (is_refused(plan, *target, is_too_new)) {
                refuse(plan, gencode->arg, *target, is_too_new ? version_text(arena, first) : NULL);
                return;
            }
        }
    }
}

const Rule rule_unknown_target = {
    {"NW203", "unknown-target", "a GPU architecture is too new for the toolkit, or misspelt",
     "A toolkit builds only for the GPUs that it knows; `nvcc --list-gpu-code` names them. For a\n"
     "newer GPU, install the toolkit that the message names, and choose it with NVCCW_TOOLKIT.\n"
     "Until then, PTX for an older architecture runs on a newer GPU, without its new features.\n"
     "Compute capability 8.6 is written sm_86, and -arch takes one name.\n"},
    STAGE_BUILD,
    apply,
};

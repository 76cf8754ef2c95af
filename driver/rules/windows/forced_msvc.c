#include "rules/windows/studio.h"

#include "rules/failures/failure.h"

// An error in the user's own source has nothing to do with the toolset.
static bool blames_a_source(Plan *plan)
{
    const char *first = failure_find(plan->failure.lines, STRS("*error*"));
    LIST_EACH (const Arg, arg, plan->line.args) {
        const char *name = path_name(PLATFORM_WINDOWS, arg->value);
        if (first && arg->kind == ARG_INPUT &&
            str_contains(first, str_format(plan->arena, "%s(", name)))
            return true;
    }
    return false;
}

static void apply(Plan *plan)
{
    Arena *arena = plan->arena;
    const Facts *facts = plan->facts;
    const Compiler *used = facts->host.msvc.choice;
    if (!used || used->family != FAMILY_MSVC || !plan->job.has_cuda_source || blames_a_source(plan))
        return;
    int newest = facts->host.msvc.need.newest_known;
    // A toolkit that is newer than our table takes more than the table says.
    bool is_header_edited =
        newest && toolset_number(used->version) > newest && facts->toolkit.version.major < 13;
    if (used->verdict != VERDICT_REJECTED && !is_header_edited)
        return;
    bool is_unliftable = used->is_out_of_range && !facts_trait(facts, TRAIT_HAS_OVERRIDE);
    const char *cause = str_format(
        arena, "the likely cause is %s, which does not go with %s; the check was %s",
        studio_name(arena, used), toolkit_name(arena, &facts->toolkit),
        used->verdict == VERDICT_REJECTED ? "overridden" : "edited out of host_config.h");
    diagnostics_add(arena, &plan->diagnostics, SEVERITY_WARNING, plan->topic, cause)->fix =
        str_format(arena, "use Visual Studio %d or a newer toolkit%s", toolset_year(newest),
                   is_unliftable ? "; to go on regardless, raise the limit in host_config.h" : "");
}

const Rule rule_forced_msvc = {
    {"NW307", "forced-msvc", "a build failed with a compiler that was forced on the toolkit",
     "The version check was lifted by a flag, a macro or an edit of host_config.h, and the build\n"
     "then failed outside your own source. An old toolkit often cannot parse a newer STL.\n"},
    STAGE_FAILURE,
    apply,
};

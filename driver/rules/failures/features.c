// Device code that uses what its GPU architecture lacks.
#include "rules/failures/failure.h"

#include "rules/targets/targets.h"

typedef struct {
    const char *name;
    int since;
    const char *error;  // a pattern for the error's line
    const char *sequel; // and, if it takes that to tell, for one of the lines after it
} Feature;

// Headers declare these only for the architectures that have them, so the errors do not say why.
static const Feature features[] = {
    {"atomicAdd on double", 60, "*function 'atomicAdd' matches*", "*types are: (double *, *"},
    {"atomicAdd on __half2", 60, "*function 'atomicAdd' matches*", "*types are: (*half2 *, *"},
    {"atomicAdd on __half", 70, "*function 'atomicAdd' matches*", "*types are: (*half *, *"},
    {"atomicAdd on bfloat16", 80, "*function 'atomicAdd' matches*", "*types are: (*bfloat16*"},
    {"atomicAdd on float2", 90, "*function 'atomicAdd' matches*", "*types are: (float2 *, *"},
    {"atomicAdd on float4", 90, "*function 'atomicAdd' matches*", "*types are: (float4 *, *"},
    {"a 16-bit atomicCAS", 70, "*function 'atomicCAS' matches*", "*are: (unsigned short *, *"},
    {"an atomic with a scope", 60, "*identifier 'atomic*_system' is undefined*", NULL},
    {"an atomic with a scope", 60, "*identifier 'atomic*_block' is undefined*", NULL},
    {"arithmetic on __half", 53, "*identifier '__hfma*' is undefined*", NULL},
    {"arithmetic on __half", 53, "*identifier '__hadd2*' is undefined*", NULL},
    {"arithmetic on __half", 53, "*identifier '__hsub*' is undefined*", NULL},
    {"arithmetic on __half", 53, "*identifier '__hmul*' is undefined*", NULL},
    {"arithmetic on __half", 53, "*identifier '__hdiv' is undefined*", NULL},
    {"arithmetic on __half", 53, "*: more than one conversion function from *half' to a built*",
     NULL},
    {"__dp2a", 61, "*identifier '__dp2a_*' is undefined*", NULL},
    {"__dp4a", 61, "*identifier '__dp4a' is undefined*", NULL},
    {"__nanosleep", 70, "*identifier '__nanosleep' is undefined*", NULL},
    {"a warp match", 70, "*identifier '__match_a*_sync' is undefined*", NULL},
    {"wmma", 70, "*name*must be a *namespace name*", "*nvcuda*"},
    {"wmma", 70, "*name*must be a *namespace name*", "*wmma::*"},
    {"__grid_constant__", 70, "*__grid_constant__*only allowed for architecture*", NULL},
    {"a warp reduction", 80, "*identifier '__reduce_*_sync' is undefined*", NULL},
    {"a thread block cluster", 90, "*__cluster_dims__ is not supported*", NULL},
    {"a thread block cluster", 90, "*has no member 'this_cluster'*", NULL},
    {"a thread block cluster", 90, "*has no member 'cluster_group'*", NULL},
};

// `since` is 0 if the clue shows none.
static Feature feature_in(Arena *arena, Clue clue)
{
    const char *stated = str_after(clue.text, " sm_");
    if (stated && str_starts_with(clue.text, "ptxas"))
        return (Feature){failure_quoted(arena, clue.text), .since = version_parse(stated).major};
    if (stated)
        return (Feature){"that libcu++ header", .since = version_parse(stated).major};
    for (size_t i = 0; i < COUNT_OF(features) && clue.is_first_error; i++)
        if (str_matches(clue.text, features[i].error) &&
            (!features[i].sequel || failure_find(clue.sequel, STRS(features[i].sequel))))
            return features[i];
    return (Feature){0};
}

void explain_missing_feature(Plan *plan, Clue clue)
{
    Arena *arena = plan->arena;
    Feature feature = feature_in(arena, clue);
    bool found_no_gpu = failure_find(plan->failure.lines, STRS("nvcc*Cannot find valid GPU*"));
    int oldest =
        found_no_gpu ? facts_trait(plan->facts, TRAIT_DEFAULT_TARGET) : targets_oldest(plan);
    if (!oldest || oldest >= feature.since)
        return;

    bool is_named = cmdline_has(&plan->line, OPTION_GPU_ARCHITECTURE) ||
                    cmdline_has(&plan->line, OPTION_GENERATE_CODE);
    const char *why = "the oldest target on the line is";
    if (found_no_gpu || !is_named)
        why = str_format(arena, "%s, so %s builds for",
                         found_no_gpu ? "-arch=native found no GPU" : "there is no -arch",
                         toolkit_name(arena, &plan->facts->toolkit));
    const char *fix =
        found_no_gpu || !is_named
            ? str_format(arena, "name your GPU's architecture: -arch=sm_%d or later", feature.since)
            : str_format(arena,
                         "build for -arch=sm_%d and later only, or put that code under "
                         "#if __CUDA_ARCH__ >= %d0",
                         feature.since, feature.since);
    plan_refuse(
        plan,
        str_format(arena, "%s needs sm_%d, but %s sm_%d", feature.name, feature.since, why, oldest),
        fix);
}

void explain_special_instruction(Plan *plan, Clue clue)
{
    static const struct {
        const char *instruction, *target;
    } homes[] = {{"wgmma*", "90a"},
                 {"setmaxnreg*", "90a"},
                 {"tensormap.replace*", "90a"},
                 {"tcgen05*", "100a"}};
    Arena *arena = plan->arena;
    const char *name = failure_quoted(arena, clue.text);
    const char *target = failure_quoted(arena, str_after(clue.text, ".target"));
    const char *home = NULL;
    for (size_t i = 0; i < COUNT_OF(homes); i++)
        if (str_matches(name, homes[i].instruction))
            home = homes[i].target;
    if (!home) {
        plan_refuse(plan, str_format(arena, "the target %s lacks %s", target, name),
                    "look up its targets in the PTX ISA manual; one with the suffix a is written "
                    "-gencode arch=compute_120a,code=sm_120a");
        return;
    }
    plan_refuse(plan,
                str_format(arena, "%s is an instruction of sm_%s, and the line builds for %s", name,
                           home, target),
                str_format(arena,
                           "use -gencode arch=compute_%s,code=sm_%s, with the suffix a, and "
                           "keep other targets from that code",
                           home, home));
}

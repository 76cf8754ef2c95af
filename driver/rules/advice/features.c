// Device code that uses what its GPU architecture lacks.
#include "rules/targets/targets.h"

typedef struct {
    const char *name;
    int since;
    const char *error; // a pattern for the error's line
    const char
        *detail; // and, if it takes that to tell, for its notes or the code that it points at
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

// `since` is 0 if the message shows none.
static Feature feature_in(const Plan *plan, Match match)
{
    Arena *arena = plan->arena;
    const char *stated = str_after(match.text, " sm_");
    if (stated && str_starts_with(match.text, "ptxas"))
        return (Feature){message_quoted(arena, match.text), .since = version_parse(stated).major};
    if (stated)
        return (Feature){"that libcu++ header", .since = version_parse(stated).major};
    if (match.message != output_first_error(plan->output))
        return (Feature){0};
    const char *detail = str_format(arena, "%s%s", match.message->notes, match.message->code);
    for (size_t i = 0; i < COUNT_OF(features); i++)
        if (str_matches(match.text, features[i].error) &&
            (!features[i].detail || str_matches(detail, features[i].detail)))
            return features[i];
    return (Feature){0};
}

static void explain_missing_feature(Plan *plan, Match match)
{
    Arena *arena = plan->arena;
    Feature feature = feature_in(plan, match);
    bool found_no_gpu = plan_printed(plan, "nvcc warning*Cannot find valid GPU*");
    int oldest =
        found_no_gpu ? facts_release(plan->facts, RELEASE_DEFAULT_TARGET) : targets_oldest(plan);
    if (!oldest || oldest >= feature.since)
        return;

    bool is_named = cmdline_has(&plan->line, OPTION_GPU_ARCHITECTURE) ||
                    cmdline_has(&plan->line, OPTION_GENERATE_CODE);
    const char *why = "the oldest target in the command is";
    if (found_no_gpu || !is_named)
        why = str_format(arena, "%s, so %s builds for",
                         found_no_gpu ? "-arch=native found no GPU" : "there is no -arch",
                         plan_toolkit(plan));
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

const Rule rule_missing_feature = {
    {"NW620", "missing-feature", "the code needs a newer GPU architecture than it is built for",
     "Device code is compiled once for each target, and must be valid for the oldest.\n"
     "Without -arch that is the toolkit's default, which is also what -arch=native becomes\n"
     "where there is no GPU. nvccw does not raise the target for you, since older GPUs would\n"
     "be left out. To keep them, put the code under #if __CUDA_ARCH__ >= 600, or the number\n"
     "needed.\n"},
    STAGE_ADVICE,
    SYMPTOMS({"*): error*\n"
              "#*cuda*error*only supported for sm_*\n"
              "ptxas*requires .target sm_*",
              .handle = explain_missing_feature}),
};

static void explain_special_instruction(Plan *plan, Match match)
{
    static const struct {
        const char *instruction, *target;
    } instructions[] = {{"wgmma*", "90a"},
                        {"setmaxnreg*", "90a"},
                        {"tensormap.replace*", "90a"},
                        {"tcgen05*", "100a"}};
    Arena *arena = plan->arena;
    const char *name = message_quoted(arena, match.text);
    const char *target = message_quoted(arena, str_after(match.text, ".target"));
    const char *needed = NULL;
    for (size_t i = 0; i < COUNT_OF(instructions); i++)
        if (str_matches(name, instructions[i].instruction))
            needed = instructions[i].target;
    if (!needed) {
        plan_refuse(plan, str_format(arena, "the target %s lacks %s", target, name),
                    "look up its targets in the PTX ISA manual; one with the suffix a is written "
                    "-gencode arch=compute_120a,code=sm_120a");
        return;
    }
    plan_refuse(plan,
                str_format(arena, "%s is an instruction of sm_%s, and the command builds for %s",
                           name, needed, target),
                str_format(arena,
                           "use -gencode arch=compute_%s,code=sm_%s, with the suffix a, and "
                           "keep other targets from that code",
                           needed, needed));
}

const Rule rule_special_instruction = {
    {"NW621", "special-instruction", "an instruction exists on only some GPU architectures",
     "Instructions such as wgmma and tcgen05 are not carried on to later GPUs. They need a\n"
     "target with the suffix a, such as sm_90a, or for a family of GPUs, f. Other targets on\n"
     "the same line must not see them: test for __CUDA_ARCH_FEAT_SM90_ALL or the like.\n"},
    STAGE_ADVICE,
    SYMPTOMS({"ptxas*not supported on .target 'sm_*", .handle = explain_special_instruction}),
};

// GPU architectures that cannot be built as the command names them.
#include "rules/targets/targets.h"

#include <ctype.h>

// What follows sm_, compute_ or lto_.
static const char *number_of(const char *name)
{
    const char *rest = str_after(name, "_");
    return rest ? rest : name;
}

static bool refuse_if_undetected(Plan *plan, const Arg *arg, const char *name)
{
    Arena *arena = plan->arena;
    const char *number = number_of(name);
    bool is_keyword = strlist_contains(STRS("native", "all", "all-major"), number);
    if (!*number || *name == '-' || strlist_contains(STRS("0", "00", "a", "f"), number)) {
        plan_refuse(plan,
                    str_format(arena,
                               "the architecture's number is missing from %s: a variable is empty, "
                               "as when a build tries to detect the GPU and finds none",
                               arg_text(arena, arg)),
                    "give the build your GPU's compute capability, such as 86 for -arch=sm_86");
        return true;
    }
    if (!is_keyword || (number == name && arg->option == OPTION_GPU_ARCHITECTURE))
        return false;
    plan_refuse(
        plan,
        str_format(arena,
                   "%s in %s is no architecture: the build took \"%s\" for a number, as "
                   "CMake does before 3.24",
                   name, arg_text(arena, arg), number),
        str_format(arena, "pass -arch=%s, use a newer CMake, or give a number such as 86", number));
    return true;
}

// As in compute_No CUDA devices found. Its blanks may also have cut it into several arguments.
static bool refuse_if_message(Plan *plan, const Arg *arg)
{
    const char *text = str_after(arg->value, "compute_");
    text = text ? text : str_after(arg->value, "sm_");
    if (!text || !isupper((unsigned char)*text))
        return false;
    plan_refuse(
        plan,
        str_format(plan->arena,
                   "%s has words in place of a number: a placeholder, or the error message of "
                   "a tool that looked for this machine's GPU",
                   arg_text(plan->arena, arg)),
        "give the build your GPU's compute capability, such as 86 for -arch=sm_86");
    return true;
}

static void refuse_undetected(Plan *plan)
{
    for (int i = 0; i < 2; i++)
        CMDLINE_EACH (arg, &plan->line, i ? OPTION_GPU_ARCHITECTURE : OPTION_GENERATE_CODE)
            if (refuse_if_message(plan, arg))
                return;
    Gencodes gencodes = gencodes_of(plan->arena, &plan->line);
    LIST_EACH (const Gencode, gencode, gencodes) {
        TargetList targets = gencode_targets(plan->arena, gencode);
        LIST_EACH (const Target, target, targets)
            if (refuse_if_undetected(plan, gencode->arg, target->name))
                return;
    }
}

const Rule rule_undetected_target = {
    {"NW201", "undetected-target", "the build did not find a GPU architecture to name",
     "Names such as compute_ and compute_native come from a build that pastes a variable after\n"
     "compute_ or sm_. Either it looked for a GPU and saw none, as in a container, or it does not\n"
     "know the word that it was given. nvccw never guesses where a program is to run. Name the\n"
     "architecture, as in CMAKE_CUDA_ARCHITECTURES=86 or TORCH_CUDA_ARCH_LIST=8.6.\n"},
    STAGE_BUILD,
    refuse_undetected,
};

// Zeros for an architecture that is newer than our table, or never was.
static Version first_release_with(const Releases *releases, Target target)
{
    Version first = releases_listing(releases, RELEASE_ADDS_TARGETS, target.number);
    if (!first.major || !target.suffix)
        return first;
    ReleaseFact fact =
        target.suffix == 'f' ? RELEASE_HAS_FAMILY_TARGETS : RELEASE_HAS_SPECIFIC_TARGETS;
    Version with_suffix = releases_first_reaching(releases, fact, 1);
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
    return plan_printed(plan, str_format(plan->arena,
                                         "*Unsupported gpu architecture*'%s'*\n"
                                         "*'%s' is not defined for option 'gpu-*",
                                         target.name, target.name));
}

static void refuse(Plan *plan, const Arg *arg, Target target, Version first_release)
{
    Arena *arena = plan->arena;
    Architectures built = plan->facts->targets.built;
    int newest = built.items[built.count - 1];
    const char *toolkit = plan_toolkit(plan);
    const char *cause = str_format(arena, "%s has no architecture %s, which %s asks for", toolkit,
                                   target.name, arg_text(arena, arg));
    const char *fix =
        "name one of these in the same form, with a -gencode for each if you need more";
    if (first_release.major) {
        const char *since = version_text(arena, first_release);
        cause = str_format(arena, "%s; it came with CUDA %s", cause, since);
        fix = plan_toolkit_advice(plan, target.number, first_release,
                                  str_format(arena, "use CUDA %s or later", since));
    } else if (target.number > newest) {
        fix = "use a newer toolkit";
    }
    if (target.number > newest)
        fix = str_format(arena, "build PTX that newer GPUs can run, with -arch=compute_%d; or %s",
                         newest, fix);
    strlist_push(arena, &plan_refuse(plan, cause, fix)->details,
                 str_format(arena, "%s builds %s", toolkit, architectures_text(arena, built)));
}

static void refuse_unknown(Plan *plan)
{
    Arena *arena = plan->arena;
    const Facts *facts = plan->facts;
    if (!facts->targets.built.count)
        return;
    if (plan_printed(plan, "*Unsupported gpu architecture*\n*is not defined for option 'gpu-*"))
        plan->wants_fresh_facts = true;
    Gencodes gencodes = gencodes_of(arena, &plan->line);
    LIST_EACH (const Gencode, gencode, gencodes) {
        TargetList targets = gencode_targets(arena, gencode);
        LIST_EACH (const Target, target, targets) {
            Version first = first_release_with(&facts->releases, *target);
            bool is_too_new = version_compare(first, facts->toolkit.version) > 0;
            if (is_refused(plan, *target, is_too_new)) {
                refuse(plan, gencode->arg, *target, is_too_new ? first : (Version){0});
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
    refuse_unknown,
};

static const Arg *single_output_option(const Cmdline *line)
{
    const Arg *found = NULL;
    LIST_EACH (const Arg, arg, line->args)
        if (options[arg->option].phase == PHASE_DEVICE_CODE)
            found = arg;
    return found;
}

static void refuse_several(Plan *plan)
{
    Arena *arena = plan->arena;
    if (plan->job.phase != PHASE_DEVICE_CODE)
        return;
    Gencodes gencodes = gencodes_of(arena, &plan->line);
    const Arg *option = single_output_option(&plan->line);
    bool is_certain = false;
    LIST_EACH (const Gencode, gencode, gencodes)
        is_certain |= option->option == OPTION_PTX && plan->job.has_cuda_source &&
                      gencode->arch.number && gencodes.items[0].arch.number &&
                      gencode->arch.number != gencodes.items[0].arch.number;
    if (!is_certain && !plan_printed(plan, "*is not allowed when compiling for multiple GPU*"))
        return;
    plan_refuse(plan,
                str_format(arena, "%s writes the code of one architecture, but the command has %s",
                           arg_text(arena, option),
                           str_join(arena, gencodes_words(arena, gencodes), " ")),
                "give this command a single -arch, and run it once for each architecture; or use "
                "-fatbin, which holds them all");
}

const Rule rule_single_target = {
    {"NW205", "single-target", "-ptx or -cubin was given several GPU architectures",
     "A .ptx, .cubin or .optixir file holds code for one architecture. The list usually comes\n"
     "from a variable that is shared with the commands that make objects. nvccw cannot tell\n"
     "which one you want.\n"},
    STAGE_BUILD,
    refuse_several,
};

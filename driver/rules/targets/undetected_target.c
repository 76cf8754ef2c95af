#include "rules/targets/targets.h"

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

static void apply(Plan *plan)
{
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
    apply,
};

#include "rules/line/line.h"

static const struct {
    const char *patterns, *purpose, *fix;
} removed_flags[] = {
    {"-deviceemu --device-emulation -multicore --multicore*", "ran kernels on the CPU",
     "remove it and run on a GPU; to debug there, use -G with cuda-gdb or compute-sanitizer"},
    {"-Xopencc* --opencc-options* -open64 --open64 -nvvm --nvvm",
     "steered the Open64 device compiler", "remove it, and its value if it has one"},
    {"-host-compilation* --host-compilation*", "chose between C and C++ for host code",
     "remove it and its value, since host code in a .cu file is always C++"},
};

static void apply(Plan *plan)
{
    Arena *arena = plan->arena;
    LIST_EACH (const Arg, arg, plan->line.args) {
        for (size_t i = 0; i < COUNT_OF(removed_flags) && arg->kind == ARG_UNKNOWN_OPTION; i++) {
            if (!str_matches_any(arg->value, removed_flags[i].patterns) ||
                !(line_await_nvcc_refusal(plan) || line_await_compiler_refusal(plan)))
                continue;
            plan_refuse(plan,
                        str_format(arena, "%s, which %s, was removed long before %s",
                                   arg_text(arena, arg), removed_flags[i].purpose,
                                   toolkit_name(arena, &plan->facts->toolkit)),
                        removed_flags[i].fix);
            return;
        }
    }
}

const Rule rule_removed_flag = {
    {"NW223", "removed-flag", "a flag was removed from nvcc",
     "Very old build files have flags such as -deviceemu for features that are gone. Dropping one\n"
     "would change what the build was meant to make, so nvccw names it and leaves that to you.\n"},
    STAGE_SPELLING,
    apply,
};

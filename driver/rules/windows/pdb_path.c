#include "cmdline/cl_flags.h"
#include "cmdline/words.h"
#include "rules/rule.h"

#include <string.h>

static void apply(Plan *plan)
{
    Arena *arena = plan->arena;
    if (plan->env.platform != PLATFORM_WINDOWS)
        return;
    ClFlags flags = cl_flags_of(arena, &plan->line);
    const char *pdb = cl_flags_pdb(flags);
    const ClFlag *flag = cl_flags_find(flags, "/Fd*");
    if (!pdb)
        return;
    bool hides_quote = str_contains(
        str_slice(arena, flag->arg->value + flag->start, flag->end - flag->start), "\\\"");
    if (!hides_quote && !strpbrk(pdb, " ,") && str_is_ascii(pdb))
        return;

    const char *others = env_get_filled(&plan->env, "_CL_");
    const char *word = word_for_shell(arena, PLATFORM_WINDOWS, str_format(arena, "/Fd%s", pdb));
    env_set(arena, &plan->env, "_CL_", others ? str_format(arena, "%s %s", word, others) : word);
    cl_flags_replace(arena, &plan->line, flag, "");
    // CUDA 13 keeps quotes that older releases drop.
    plan_repair(plan, flag->is_torn || hides_quote ? SEVERITY_NOTE : SEVERITY_DETAIL,
                str_format(arena, "nvcc would not hand /Fd%s to cl.exe in one piece", pdb),
                "passing it in the variable _CL_");
}

const Rule rule_pdb_path = {
    {"NW313", "pdb-path", "the path of /Fd has a space, a comma or a character outside ASCII",
     "nvcc cuts the value of -Xcompiler at commas and cl.exe at spaces, and most toolkits drop the\n"
     "quotes that would prevent it. cl.exe also reads flags from the variable _CL_, where the path\n"
     "stays whole.\n"},
    STAGE_BUILD,
    apply,
};

#include "cmdline/cl_flags.h"
#include "rules/rule.h"

enum { FIRST_WITH_FS = 18 }; // Visual Studio 2013

static bool is_named_after_a_source(const Plan *plan, const char *pdb)
{
    Arena *arena = plan->arena;
    const char *stem = str_until(arena, path_name(PLATFORM_WINDOWS, pdb), ".");
    LIST_EACH (const Arg, arg, plan->line.args)
        if (arg->kind == ARG_INPUT &&
            str_equal(stem, str_until(arena, path_name(PLATFORM_WINDOWS, arg->value), ".")))
            return true;
    return false;
}

static void apply(Plan *plan)
{
    Arena *arena = plan->arena;
    const Compiler *compiler = plan->facts->host.msvc.choice;
    if (!compiler || compiler->version.major < FIRST_WITH_FS || plan->job.phase != PHASE_COMPILE)
        return;
    ClFlags flags = cl_flags_of(arena, &plan->line);
    const char *pdb = cl_flags_pdb(flags);
    if (!cl_flags_write_pdb(flags) || cl_flags_have(arena, flags, &plan->env, "/FS"))
        return;
    bool has_clashed = plan_await(plan, "*C1041*") != NULL;
    if (pdb && is_named_after_a_source(plan, pdb) && !has_clashed)
        return;
    cmdline_add(arena, &plan->line, STRS("-Xcompiler", "/FS"));
    plan_repair(plan, has_clashed ? SEVERITY_NOTE : SEVERITY_DETAIL,
                "parallel compiles that share a pdb fail with C1041", "adding /FS");
}

const Rule rule_shared_pdb = {
    {"NW314", "shared-pdb", "several compiles write one pdb",
     "Under /Zi, each cl.exe holds the pdb for itself, and the next one fails with C1041. /FS has\n"
     "them take turns through mspdbsrv. nvccw adds it unless the pdb is named after the source.\n"},
    STAGE_BUILD,
    apply,
};

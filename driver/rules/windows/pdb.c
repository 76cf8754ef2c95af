// The program database that /Fd names.
#include "cmdline/host_flags.h"
#include "cmdline/words.h"
#include "rules/flags/flags.h"

#include <string.h>

// The last of the inputs after `arg` that complete a pdb's path, or NULL.
static Arg *end_of_path(const Plan *plan, Arg *arg)
{
    const Arg *end = plan->line.args.items + plan->line.args.count;
    for (arg++; arg < end && arg->option == OPTION_INPUT; arg++) {
        const char *text = str_lower(plan->arena, arg->value);
        if (str_contains(str_format(plan->arena, "%s ", text), ".pdb ") &&
            !str_matches_any(text, NVCC_INPUTS))
            return arg;
        if (str_matches_any(text, NVCC_INPUTS))
            break;
    }
    return NULL;
}

static void rejoin_pdb_path(Plan *plan)
{
    Arena *arena = plan->arena;
    if (plan->env.platform != PLATFORM_WINDOWS)
        return;
    const HostFlag *flag = host_flags_find(host_flags_of(arena, &plan->line), "/Fd*");
    Arg *last = flag && !flag->arg->value[flag->end] ? end_of_path(plan, flag->arg) : NULL;
    if (!last)
        return;
    const char *value = flag->arg->value;
    for (Arg *piece = flag->arg + 1; piece <= last; piece++) {
        value = str_format(arena, "%s %s", value, piece->value);
        cmdline_remove(arena, &plan->line, piece);
    }
    cmdline_set_value(arena, &plan->line, flag->arg, value);
    plan_repair(plan, SEVERITY_NOTE,
                str_format(arena, "a space ends -Xcompiler in the middle of %s", flag->text),
                "joining the pieces");
}

const Rule rule_pdb_quotes = {
    {"NW312", "pdb-quotes", "a space in the path of /Fd splits -Xcompiler",
     "In -Xcompiler \"/Zi /Fd\"my dir\\vc143.pdb\" /FS\" the inner quotes end the outer ones,\n"
     "and nvcc takes the rest of the path for an input. nvccw puts the argument together again.\n"},
    STAGE_SPELLING,
    rejoin_pdb_path,
};

static void pass_pdb_in_variable(Plan *plan)
{
    Arena *arena = plan->arena;
    if (plan->env.platform != PLATFORM_WINDOWS)
        return;
    HostFlags flags = host_flags_of(arena, &plan->line);
    const char *pdb = host_flags_pdb(flags);
    const HostFlag *flag = host_flags_find(flags, "/Fd*");
    if (!pdb)
        return;
    bool hides_quote = str_contains(
        str_slice(arena, flag->arg->value + flag->start, flag->end - flag->start), "\\\"");
    if (!hides_quote && !strpbrk(pdb, " ,") && str_is_ascii(pdb))
        return;

    const char *others = env_get_filled(&plan->env, "_CL_");
    const char *word = word_for_shell(arena, PLATFORM_WINDOWS, str_format(arena, "/Fd%s", pdb));
    env_set(arena, &plan->env, "_CL_", others ? str_format(arena, "%s %s", word, others) : word);
    host_flags_replace(arena, &plan->line, flag, "");
    // CUDA 13 keeps quotes that older releases drop.
    plan_repair(plan, flag->is_split || hides_quote ? SEVERITY_NOTE : SEVERITY_DETAIL,
                str_format(arena, "nvcc would not hand /Fd%s to cl.exe in one piece", pdb),
                "passing it in the variable _CL_");
}

const Rule rule_pdb_path = {
    {"NW313", "pdb-path", "the path of /Fd has a space, a comma or a character outside ASCII",
     "nvcc cuts the value of -Xcompiler at commas and cl.exe at spaces, and most toolkits drop\n"
     "the quotes that would prevent it. cl.exe also reads flags from the variable _CL_, where\n"
     "the path stays whole.\n"},
    STAGE_BUILD,
    pass_pdb_in_variable,
};

enum { FIRST_WITH_FS = 18 }; // Visual Studio 2013

static bool is_named_after_a_source(const Plan *plan, const char *pdb)
{
    Arena *arena = plan->arena;
    const char *stem = str_until(arena, path_name(PLATFORM_WINDOWS, pdb), ".");
    LIST_EACH (const Arg, arg, plan->line.args)
        if (arg->option == OPTION_INPUT &&
            str_equal(stem, str_until(arena, path_name(PLATFORM_WINDOWS, arg->value), ".")))
            return true;
    return false;
}

static void serialize_pdb_writes(Plan *plan)
{
    Arena *arena = plan->arena;
    const Compiler *compiler = plan->facts->host.choice;
    if (!compiler || compiler->version.major < FIRST_WITH_FS || plan->job.phase != PHASE_COMPILE)
        return;
    HostFlags flags = host_flags_of(arena, &plan->line);
    const char *pdb = host_flags_pdb(flags);
    if (!host_flags_write_pdb(flags) || host_flags_have(arena, &plan->line, &plan->env, "/FS"))
        return;
    bool has_clashed = plan_printed(plan, "*C1041*") != NULL;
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
    serialize_pdb_writes,
};

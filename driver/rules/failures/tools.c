// The tools that nvcc runs: missing, mismatched, killed or crashed.
#include "rules/failures/failure.h"

// The release that brought a version of PTX. They have gone in step since 7.0, which was 11.0.
static const char *release_of_ptx(Arena *arena, const char *text)
{
    enum { MAJORS_APART = 4 };
    static const char *const sixes[] = {"9.0", "9.1", "9.2", "10.0", "10.1", "10.2"};
    Version ptx = version_parse(text);
    if (ptx.major == 6 && ptx.minor < (int)COUNT_OF(sixes))
        return str_format(arena, "CUDA %s", sixes[ptx.minor]);
    if (ptx.major <= 6)
        return "CUDA 8 or older";
    int slip = ptx.major == 8 && ptx.minor >= 6; // 12.6 had no version of its own
    return str_format(arena, "CUDA %d.%d", ptx.major + MAJORS_APART, ptx.minor + slip);
}

static const char *const one_toolkit =
    "reinstall the toolkit, or take the other release off PATH; in conda and pip, give every CUDA "
    "package the same release";

static void explain_ptx_version(Plan *plan, Clue clue)
{
    Arena *arena = plan->arena;
    const char *written = str_until(arena, str_after(clue.text, ".version "), ";");
    const char *known = str_until(arena, str_after(clue.text, "version is '"), "'");
    const char *writer = release_of_ptx(arena, written);
    const char *toolkit = toolkit_name(arena, &plan->facts->toolkit);
    const char *input = NULL;
    LIST_EACH (const Arg, arg, plan->line.args)
        if (arg->kind == ARG_INPUT && str_ends_with(arg->value, ".ptx") &&
            str_contains(clue.text, arg->value))
            input = arg->value;
    if (input)
        plan_refuse(plan,
                    str_format(arena, "%s is PTX %s, from %s, but the ptxas of %s reads up to %s",
                               input, written, writer, toolkit, known),
                    str_format(arena, "make the PTX again with %s, or build with %s or later",
                               toolkit, writer));
    else
        plan_refuse(plan,
                    str_format(arena,
                               "%s is mixed: its cicc writes PTX %s (%s), its ptxas reads %s (%s)",
                               toolkit, written, writer, known, release_of_ptx(arena, known)),
                    one_toolkit);
}

void explain_mixed_toolkit(Plan *plan, Clue clue)
{
    Arena *arena = plan->arena;
    const char *toolkit = toolkit_name(arena, &plan->facts->toolkit);
    const char *rebuild =
        "compile it again, or link with the newest toolkit that compiled any part";
    const char *releases = str_after(clue.text, "newer than toolkit (");
    int newer = version_parse(releases).major; // 129 for 12.9

    if (str_contains(clue.text, "Unsupported .version"))
        explain_ptx_version(plan, clue);
    else if (releases)
        plan_refuse(plan,
                    str_format(arena, "%s was compiled by CUDA %d.%d, and is linked by %s",
                               failure_quoted(arena, clue.text), newer / 10, newer % 10, toolkit),
                    rebuild);
    else if (str_starts_with(clue.text, "nvlink"))
        plan_refuse(
            plan,
            str_format(arena, "%s cannot unpack an input, which is from a later toolkit or damaged",
                       toolkit),
            rebuild);
    else if (str_starts_with(clue.text, "ptxas") && !cmdline_has(&plan->line, OPTION_PTXAS_OPTIONS))
        plan_refuse(
            plan,
            str_format(arena,
                       "the nvcc of %s knows %s, but the ptxas that it ran is from another release",
                       toolkit, failure_quoted(arena, clue.text)),
            one_toolkit);
    else if (!str_starts_with(clue.text, "ptxas"))
        plan_refuse(
            plan,
            str_format(arena, "the nvcc of %s was given the headers of another release", toolkit),
            "take the other toolkit out of -I, -isystem and CPATH; -M lists the headers in use");
}

static const char *missing_part(const Plan *plan, const char *line)
{
    static const char *const tools[] = {"cicc", "ptxas", "cudafe++", "fatbinary", "nvlink"};
    Arena *arena = plan->arena;
    for (size_t i = 0; i < COUNT_OF(tools); i++)
        if (failure_fits(line, STRS(str_format(arena, "*sh: *%s: *", tools[i]),
                                    str_format(arena, "'*%s*' is not recognized*", tools[i]))))
            return tools[i];
    if (str_matches(line, "nvcc fatal*libdevice*"))
        return "libdevice";
    return failure_find(str_split(arena, line, " :'"),
                        STRS("cuda_runtime.h", "crt/host_config.h", "crt/host_defines.h",
                             "-lcudart_static", "-lcudadevrt"));
}

void explain_missing_part(Plan *plan, Clue clue)
{
    Arena *arena = plan->arena;
    const Toolkit *toolkit = &plan->facts->toolkit;
    const char *part = missing_part(plan, clue.text);
    if (!part)
        return;
    const Arg *flag = cmdline_last(&plan->line, OPTION_DONT_USE_PROFILE);
    plan_refuse(plan,
                str_format(arena, "the nvcc of %s (%s) cannot find its own %s",
                           toolkit_name(arena, toolkit), toolkit->nvcc, part),
                flag ? str_format(arena, "remove %s", arg_text(arena, flag))
                     : "install the whole toolkit (conda: cuda-nvcc, cuda-cudart-dev); a copy of "
                       "nvcc away from its folder cannot work");
}

// With --run and nothing to build, it is the user's program that died.
static bool only_runs_program(const Plan *plan)
{
    return cmdline_has(&plan->line, OPTION_RUN) && !plan->job.has_cuda_source &&
           !plan->job.has_host_source;
}

// The tool that a message of death names, if it does.
static const char *victim(Arena *arena, Clue clue)
{
    const char *program = str_after(clue.text, "terminated program ");
    if (program)
        return program;
    return str_contains(clue.text, "' died") ? failure_quoted(arena, clue.text) : "a compiler tool";
}

void explain_out_of_memory(Plan *plan, Clue clue)
{
    Arena *arena = plan->arena;
    if (only_runs_program(plan))
        return;
    const Arg *threads = cmdline_last(&plan->line, OPTION_THREADS);
    bool was_killed = failure_fits(clue.text, STRS("*Killed*", "*signal 9*"));
    plan_refuse(
        plan,
        str_format(arena, "%s %s", victim(arena, clue),
                   was_killed ? "was killed, which is what the system does when memory runs out"
                              : "ran out of memory"),
        str_format(arena,
                   "run fewer jobs at once (make -j, MAX_JOBS%s%s), or allow the build more memory",
                   threads ? ", your " : "", threads ? arg_text(arena, threads) : ""));
}

void explain_crash(Plan *plan, Clue clue)
{
    Arena *arena = plan->arena;
    if (only_runs_program(plan) || str_contains(clue.text, "limit exceeded"))
        return;
    Diagnostic *error =
        plan_refuse(plan,
                    str_format(arena, "%s crashed under %s, which points to a compiler bug",
                               victim(arena, clue), toolkit_name(arena, &plan->facts->toolkit)),
                    "try another toolkit, host compiler or optimisation level, and report the bug");
    strlist_push(arena, &error->details, "with -v, the last command shown is the one that crashed");
}

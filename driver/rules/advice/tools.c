// The tools that nvcc runs: missing, mismatched, killed or crashed.
#include "rules/rule.h"

// The release that brought a version of PTX.
static const char *release_of_ptx(const Plan *plan, const char *text)
{
    const Releases *releases = &plan->facts->releases;
    Version ptx = version_parse(text);
    int number = ptx.major * 10 + ptx.minor;
    Version release = releases_first_reaching(releases, RELEASE_PTX_VERSION, number);
    if (!release.major)
        return "a newer CUDA";
    bool is_exact = releases_fact(releases, release, RELEASE_PTX_VERSION) == number;
    return str_format(plan->arena, "%sCUDA %s", is_exact ? "" : "a release before ",
                      version_text(plan->arena, release));
}

static const char *const one_toolkit =
    "reinstall the toolkit, or take the other release off PATH; in conda and pip, give every CUDA "
    "package the same release";

static void explain_ptx_version(Plan *plan, Match match)
{
    Arena *arena = plan->arena;
    const char *written = str_until(arena, str_after(match.text, ".version "), ";");
    const char *known = str_until(arena, str_after(match.text, "version is '"), "'");
    const char *writer = release_of_ptx(plan, written);
    const char *toolkit = plan_toolkit(plan);
    const char *input = NULL;
    CMDLINE_EACH (arg, &plan->line, OPTION_INPUT)
        if (str_ends_with(arg->value, ".ptx") && str_contains(match.text, arg->value))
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
                               toolkit, written, writer, known, release_of_ptx(plan, known)),
                    one_toolkit);
}

// The -L by which nvlink found the libcudadevrt.a that it refuses, or NULL.
static const Arg *folder_of_runtime(const Plan *plan, const char *text)
{
    const char *file = message_quoted(plan->arena, text);
    CMDLINE_EACH (arg, &plan->line, OPTION_LIBRARY_PATH)
        if (str_starts_with(file, arg->value) && str_contains(file, "cudadevrt"))
            return arg;
    return NULL;
}

static void explain_mixed_toolkit(Plan *plan, Match match)
{
    Arena *arena = plan->arena;
    const char *toolkit = plan_toolkit(plan);
    const char *rebuild =
        "compile it again, or link with the newest toolkit that compiled any part";
    const char *releases = str_after(match.text, "newer than toolkit (");
    int newer = version_parse(releases).major; // 129 for 12.9
    const Arg *folder = folder_of_runtime(plan, match.text);

    if (folder)
        plan_refuse(plan,
                    str_format(arena, "%s leads to the libraries of another release than %s",
                               arg_text(arena, folder), toolkit),
                    "remove that -L, since nvcc knows where its own libraries are");
    else if (str_contains(match.text, "Unsupported .version"))
        explain_ptx_version(plan, match);
    else if (releases)
        plan_refuse(plan,
                    str_format(arena, "%s was compiled by CUDA %d.%d, and is linked by %s",
                               message_quoted(arena, match.text), newer / 10, newer % 10, toolkit),
                    rebuild);
    else if (str_starts_with(match.text, "nvlink"))
        plan_refuse(
            plan,
            str_format(arena, "%s cannot unpack an input, which is from a later toolkit or damaged",
                       toolkit),
            rebuild);
    else if (str_starts_with(match.text, "ptxas") &&
             !cmdline_has(&plan->line, OPTION_PTXAS_OPTIONS))
        plan_refuse(
            plan,
            str_format(arena,
                       "the nvcc of %s knows %s, but the ptxas that it ran is from another release",
                       toolkit, message_quoted(arena, match.text)),
            one_toolkit);
    else if (!str_starts_with(match.text, "ptxas"))
        plan_refuse(
            plan,
            str_format(arena, "the nvcc of %s was given the headers of another release", toolkit),
            "take the other toolkit out of -I, -isystem and CPATH; -M lists the headers in use");
}

const Rule rule_mixed_toolkit = {
    {"NW640", "mixed-toolkit", "tools, headers or inputs come from different CUDA releases",
     "No tool reads what a later release wrote. Parts get mixed by an upgrade that stopped\n"
     "halfway, conda or pip packages of different releases, a -I for another toolkit, or\n"
     "objects left from an earlier build. `nvccw doctor` lists the toolkits that it finds.\n"},
    STAGE_ADVICE,
    SYMPTOMS({"ptxas*Unsupported .version *; current version is '*\n"
              "nvlink*newer than toolkit (*\n"
              "nvlink*Uncompress failed*\n"
              "nvlink*cudadevrt*size does not match target*\n"
              "nvlink*cudadevrt*ABI version*\n"
              "ptxas*is not defined for option 'gpu-name'*\n"
              "#*error*CUDA compiler and CUDA toolkit headers are incompatible*\n"
              "*error: macro '__cudaLaunch' *arguments*",
              .handle = explain_mixed_toolkit}),
};

static const char *missing_part(const Plan *plan, const char *line)
{
    static const char *const tools[] = {"cicc", "ptxas", "cudafe++", "fatbinary", "nvlink"};
    Arena *arena = plan->arena;
    for (size_t i = 0; i < COUNT_OF(tools); i++)
        if (str_matches(line, str_format(arena, "*sh:* %s: *", tools[i])) ||
            str_matches(line, str_format(arena, "*sh: */%s: *", tools[i])) ||
            str_matches(line, str_format(arena, "'*%s*' is not recognized*", tools[i])))
            return tools[i];
    if (str_matches(line, "nvcc fatal*libdevice*"))
        return "libdevice";
    return strlist_find(str_split(arena, line, " :'"),
                        "cuda_runtime.h crt/host_config.h crt/host_defines.h -lcudart_static "
                        "-lcudadevrt");
}

static void explain_missing_part(Plan *plan, Match match)
{
    Arena *arena = plan->arena;
    const Toolkit *toolkit = &plan->facts->toolkit;
    const char *part = missing_part(plan, match.text);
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

const Rule rule_missing_part = {
    {"NW641", "missing-part", "nvcc cannot find a part of its own toolkit",
     "nvcc finds cicc, ptxas, its headers and its libraries through the nvcc.profile beside\n"
     "it. They are missing when nvcc was copied elsewhere, or only some packages were\n"
     "installed.\n"},
    STAGE_ADVICE,
    SYMPTOMS({"*: not found\n"
              "*: command not found\n"
              "*: No such file or directory\n"
              "*' file not found\n"
              "'*' is not recognized as *\n"
              "*cannot find -lcuda*\n"
              "nvcc fatal*libdevice*",
              .handle = explain_missing_part}),
};

// With --run and nothing to build, it is the user's program that died.
static bool only_runs_program(const Plan *plan)
{
    return cmdline_has(&plan->line, OPTION_RUN) && !plan->job.has_cuda_source &&
           !plan->job.has_host_source;
}

// The tool that the message names, if it does.
static const char *failed_tool(Arena *arena, Match match)
{
    const char *program = str_after(match.text, "terminated program ");
    if (program)
        return program;
    return str_contains(match.text, "' died") ? message_quoted(arena, match.text)
                                              : "a compiler tool";
}

static void explain_out_of_memory(Plan *plan, Match match)
{
    Arena *arena = plan->arena;
    if (only_runs_program(plan))
        return;
    const Arg *threads = cmdline_last(&plan->line, OPTION_THREADS);
    bool was_killed = message_matches(match.message, "*Killed*\n*signal 9*");
    plan_refuse(
        plan,
        str_format(arena, "%s %s", failed_tool(arena, match),
                   was_killed ? "was killed, which is what the system does when memory runs out"
                              : "ran out of memory"),
        str_format(arena,
                   "run fewer jobs at once (make -j, MAX_JOBS%s%s), or allow the build more memory",
                   threads ? ", your " : "", threads ? arg_text(arena, threads) : ""));
}

const Rule rule_out_of_memory = {
    {"NW642", "out-of-memory", "a tool was killed, or ran out of memory",
     "One CUDA source can take several gigabytes, for each job and each of nvcc's --threads.\n"
     "Linux then kills a process, and notes it in dmesg. Containers and WSL have limits of\n"
     "their own. Building for fewer architectures at once also helps.\n"},
    STAGE_ADVICE,
    SYMPTOMS({"Killed\n"
              "*died due to signal 9 *\n"
              "*Killed signal terminated program*\n"
              "*ld terminated with signal 9 *\n"
              "*: Killed (program *\n"
              "*unable to execute command: Killed*\n"
              "*catastrophic error: out of memory*\n"
              "cc1*: out of memory allocating*\n"
              "virtual memory exhausted*\n"
              "LLVM ERROR: out of memory*\n"
              "ptxas*Memory allocation failure*\n"
              "terminate called *'std::bad_alloc'*\n"
              "* C1060:*\n"
              "*died with status 0xC0000017*",
              .handle = explain_out_of_memory}),
};

static void explain_crash(Plan *plan, Match match)
{
    Arena *arena = plan->arena;
    if (only_runs_program(plan) || str_contains(match.text, "limit exceeded"))
        return;
    Diagnostic *error =
        plan_refuse(plan,
                    str_format(arena, "%s crashed under %s, which points to a compiler bug",
                               failed_tool(arena, match), plan_toolkit(plan)),
                    "try another toolkit, host compiler or optimisation level, and report the bug");
    strlist_push(arena, &error->details, "with -v, the last command shown is the one that crashed");
}

const Rule rule_crash = {
    {"NW643", "crash", "a compiler tool crashed",
     "No source should crash a compiler, so this is a bug in the tool, though an error in\n"
     "the source can set it off. If it comes and goes, suspect the machine's memory. If\n"
     "templates are deep, try a larger stack (ulimit -s). --keep saves the files that a\n"
     "report needs.\n"},
    STAGE_ADVICE,
    SYMPTOMS({"*died due to signal 4 *\n"
              "*died due to signal 6 *\n"
              "*died due to signal 7 *\n"
              "*died due to signal 8 *\n"
              "*died due to signal 11 *\n"
              "*died with status 0xC*\n"
              "Segmentation fault*\n"
              "Aborted\n"
              "Aborted (core dumped)\n"
              "*: internal compiler error*\n"
              "*Internal Compiler Error*\n"
              "*): internal error: assertion failed*\n"
              "* C1001:*",
              .handle = explain_crash}),
};

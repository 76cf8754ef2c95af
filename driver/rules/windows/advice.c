// Failures on Windows that nvcc does not explain.
#include "facts/msvc/installer.h"
#include "rules/host/host.h"

#include <inttypes.h>
#include <string.h>

static void blame_shell(Plan *plan, const Shell *shell)
{
    Arena *arena = plan->arena;
    const char *cause =
        str_format(arena, "nvcc starts its tools through %s, which fails at once", shell->program);
    if (!shell->autorun) {
        plan_refuse(plan, cause, "set ComSpec to %SystemRoot%\\System32\\cmd.exe");
        return;
    }
    plan_refuse(plan, str_format(arena, "%s in its AutoRun command [%s]", cause, shell->autorun),
                str_format(arena,
                           "correct that command, or remove it: reg delete \"%s\" /v AutoRun",
                           shell->autorun_key));
}

static void explain_silent_failure(Plan *plan)
{
    Arena *arena = plan->arena;
    const SilentFailure *failure = &plan->facts->silent_failure;
    const Compiler *compiler = plan->facts->host.choice;
    if (!failure->is_examined)
        return;
    if (failure->shell.state == SHELL_FAILS) {
        blame_shell(plan, &failure->shell);
    } else if (failure->unwritable.path) {
        plan_refuse(plan,
                    str_format(arena, "nvcc failed without a message, and %s (%s) is not writable",
                               path_join(arena, PLATFORM_WINDOWS, plan->env.folder,
                                         failure->unwritable.obstacle),
                               failure->unwritable.named_by),
                    "build a copy in a folder of your own, or get permission to write there");
    } else if (failure->is_compiler_silent) {
        plan_refuse(
            plan,
            str_format(arena, "%s (%s) fails without a message, even on its own",
                       compiler_title(arena, compiler), compiler->path),
            "run it in a developer prompt: a missing DLL or antivirus software is the usual "
            "cause; then repair it in the Visual Studio Installer");
    } else {
        plan_refuse(plan,
                    str_format(arena,
                               "nvcc ended with status 0x%" PRIX32 " and no message, though its "
                               "folders, the shell and cl.exe all work",
                               (uint32_t)plan->exit_status),
                    "add -v: the last command shown is the one that failed");
    }
}

const Rule rule_silent_failure = {
    {"NW316", "silent-failure", "nvcc failed without a message",
     "MSBuild shows this as a bare MSB3721. nvccw then tries each file and folder that nvcc\n"
     "writes, the shell with its AutoRun command, and cl.exe, and names the one that fails.\n"},
    STAGE_ADVICE,
    explain_silent_failure,
};

// An error in the user's own source has nothing to do with the toolset.
static bool blames_a_source(Plan *plan)
{
    const Message *first = output_first_error(plan->output);
    CMDLINE_EACH (input, &plan->line, OPTION_INPUT) {
        const char *name = path_name(PLATFORM_WINDOWS, input->value);
        if (first && str_contains(first->text, str_format(plan->arena, "%s(", name)))
            return true;
    }
    return false;
}

static void explain_forced_msvc(Plan *plan)
{
    Arena *arena = plan->arena;
    const Facts *facts = plan->facts;
    const Compiler *used = facts->host.choice;
    if (!used || used->family != FAMILY_MSVC || !plan->job.has_cuda_source || blames_a_source(plan))
        return;
    int newest = facts_release(facts, RELEASE_MSVC_MAX);
    bool is_header_edited = facts->host.need.newest_known && toolset_number(used->version) > newest;
    if (used->verdict != VERDICT_REJECTED && !is_header_edited)
        return;
    bool lacks_override = used->is_out_of_range && !facts_release(facts, RELEASE_HAS_OVERRIDE);
    const char *cause = str_format(
        arena, "the likely cause is %s, which does not go with %s; the check was %s",
        compiler_title(arena, used), plan_toolkit(plan),
        used->verdict == VERDICT_REJECTED ? "overridden" : "edited out of host_config.h");
    plan_warn(plan, cause,
              str_format(arena, "use Visual Studio %d or a newer toolkit%s", toolset_year(newest),
                         lacks_override ? "; to go on regardless, raise the limit in host_config.h"
                                        : ""));
}

const Rule rule_forced_msvc = {
    {"NW307", "forced-msvc", "a build failed with a compiler that was forced on the toolkit",
     "The version check was turned off by a flag, a macro or an edit of host_config.h, and the\n"
     "build then failed outside your own source. An old toolkit often cannot parse a newer STL.\n"},
    STAGE_ADVICE,
    explain_forced_msvc,
};

static void explain_missing_sdk(Plan *plan, Match match)
{
    const Host *host = &plan->facts->host;
    plan_refuse(plan,
                str_format(plan->arena,
                           "%s is part of the Windows SDK, which is not installed or not set up",
                           strlist_find(str_split(plan->arena, match.text, " :'"),
                                        "corecrt.h windows.h *.lib")),
                installer_advice(
                    plan->arena,
                    installer_add_sdk(plan->arena, host->choice ? host->choice : &host->current)));
}

const Rule rule_windows_sdk = {
    {"NW321", "windows-sdk", "the Windows SDK is missing",
     "The C library's headers and Windows' own libraries come with the SDK, which is a separate\n"
     "component of Visual Studio. After you install it, open a new developer prompt.\n"},
    STAGE_ADVICE,
    SYMPTOMS({NO_WINDOWS_SDK, .handle = explain_missing_sdk}),
};

const Rule rule_stl_version = {
    {"NW322", "stl-version", "cl.exe is older than the STL that it reads",
     "Each toolset's STL refuses older compilers, with STL1001. This happens when -ccbin names an\n"
     "older toolset, and INCLUDE, CL or a project's settings still lead to the default one.\n"},
    STAGE_ADVICE,
    SYMPTOMS({"#*STL1001*",
              .cause = "cl.exe reads the headers of a newer toolset than its own (STL1001)",
              .remedy =
                  "remove the other toolset's VC\\Tools\\MSVC folder from the include path, or "
                  "remove the -ccbin and let nvccw choose"}),
};

// "MD_DynamicRelease" is /MD.
static const char *runtime_flag(Arena *arena, const char *value)
{
    return str_format(arena, "/%s", str_until(arena, value, "_"));
}

// From: a.obj : error LNK2038: ... 'RuntimeLibrary': ... 'MT_StaticRelease' ... 'MD_DynamicRelease'
// in b.obj
static void explain_runtime_mismatch(Plan *plan, Match match)
{
    Arena *arena = plan->arena;
    StrList words = str_split(arena, str_after(match.text, "RuntimeLibrary"), " '()"), flags = {0};
    LIST_EACH (const char *, word, words)
        if (str_matches_any(*word, "MT*_Static* MD*_Dynamic*"))
            strlist_push(arena, &flags, runtime_flag(arena, *word));
    if (flags.count != 2)
        return;
    const char *first =
        str_slice(arena, match.text, (size_t)(strstr(match.text, ": ") - match.text));
    const char *second = strlist_find(words, "*.obj* *.o");
    plan_refuse(
        plan,
        str_format(arena,
                   "%s was compiled with %s, and %s with %s: a program can have only one C runtime",
                   str_trim(arena, first), flags.items[0], second ? second : "another object",
                   flags.items[1]),
        str_format(
            arena,
            "compile everything with %s or everything with %s; nvcc takes it after -Xcompiler, and "
            "uses /MT without it (CMake: CMAKE_MSVC_RUNTIME_LIBRARY)",
            flags.items[1], flags.items[0]));
}

const Rule rule_runtime_mismatch = {
    {"NW323", "runtime-mismatch", "objects were compiled for different C runtimes",
     "/MT, /MTd, /MD and /MDd each choose another C runtime, and link.exe refuses to mix them, with\n"
     "LNK2038. nvccw does not choose for you, since the libraries that you link must agree too.\n"},
    STAGE_ADVICE,
    SYMPTOMS({"*: *LNK2038*RuntimeLibrary*", .handle = explain_runtime_mismatch}),
};

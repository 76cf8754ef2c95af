#include "probe/msvc.h"

#include "cmdline/cl_flags.h"
#include "os/fs.h"
#include "probe/compilers.h"
#include "probe/studios.h"
#include "probe/vcvars.h"

static bool defines(const Prober *prober, const Cmdline *line, ClFlags flags, const char *macro)
{
    LIST_EACH (const Arg, arg, line->args)
        if (arg->option == OPTION_DEFINE_MACRO && str_contains(arg->value, macro))
            return true;
    return cl_flags_have(prober->arena, flags, prober->env,
                         str_format(prober->arena, "*%s*", macro));
}

// Only the two x86 targets are taken for a slip. Any other was chosen on purpose.
static const char *wanted_processor(const Cmdline *line, const Compiler *current)
{
    const Arg *machine = cmdline_last(line, OPTION_MACHINE);
    if (current->processor && !str_starts_with(current->processor, "x86"))
        return current->processor;
    bool is_32_bit = cmdline_has(line, OPTION_M32) || (machine && str_equal(machine->value, "32"));
    return is_32_bit ? "x86" : "x86_64";
}

static void read_need(const Prober *prober, const Facts *facts, const Cmdline *line, Host *host)
{
    Msvc *msvc = &host->msvc;
    ClFlags flags = cl_flags_of(prober->arena, line);
    const ClFlag *last_gl = cl_flags_find(flags, "/GL*");
    Job job = job_of(line);
    msvc->lifts_toolkit_check = cmdline_has(line, OPTION_ALLOW_UNSUPPORTED_COMPILER) ||
                                defines(prober, line, flags, "__NV_NO_HOST_COMPILER_CHECK");
    msvc->lifts_stl_check = defines(prober, line, flags, STL_OVERRIDE);
    bool is_lifted = msvc->lifts_toolkit_check ||
                     (msvc->lifts_stl_check && host->current.family == FAMILY_MSVC &&
                      !host->current.is_out_of_range);
    msvc->need = (MsvcNeed){
        .processor = wanted_processor(line, &host->current),
        .dialect = job.dialect,
        .is_checked = job.has_cuda_source && !is_lifted,
        .is_whole_program = last_gl ? str_equal(last_gl->text, "/GL")
                                    : cl_flags_have(prober->arena, flags, prober->env, "/GL"),
        .newest_known = facts_trait(facts, TRAIT_MSVC_MAX),
    };
}

// The host_compiler setting may name a toolset by its version: 14.29.
static Compilers find_candidates(const Prober *prober, const Facts *facts, const char *preference,
                                 const Host *host)
{
    bool is_version = version_parse(preference).major == 14;
    Compilers all = compilers_preferred(prober, facts, is_version ? NULL : preference);
    if (host->current.family == FAMILY_MSVC && host->current.verdict != VERDICT_ABSENT)
        LIST_PUSH(prober->arena, &all, host->current); // it leads to the rest of its installation
    studios_add_installed(prober, facts, host->msvc.need.processor, &all);
    LIST_EACH (Compiler, compiler, all)
        if (is_version && compiler->toolset.name)
            compiler->is_preferred |=
                version_has_prefix(version_parse(compiler->toolset.name), preference);
    return all;
}

static void find_setup(const Prober *prober, const Cmdline *line, Msvc *msvc)
{
    Arena *arena = prober->arena;
    const Compiler *choice = msvc->choice;
    const char *first = fs_find_program(arena, env_path(arena, prober->env), "cl");
    const char *real = first ? fs_real_path(arena, first) : NULL;
    const char *include = env_get_filled(prober->env, "INCLUDE");
    msvc->is_on_path = real && str_equal_ignoring_case(real, choice->path);
    // With --use-local-env the user vouches for the variables, as MSBuild does.
    bool is_vouched_for =
        msvc->fault == MSVC_SOUND && include && cmdline_has(line, OPTION_USE_LOCAL_ENV);
    if (msvc->is_on_path && (is_vouched_for || vcvars_includes(arena, include, &choice->toolset))) {
        msvc->setup = SETUP_PRESENT;
        return;
    }
    msvc->variables = vcvars_capture(prober, choice);
    msvc->setup = msvc->variables.count ? SETUP_CAPTURED : SETUP_FAILED;
}

// The path may stop short of the compiler's folder.
static Toolset toolset_near(Arena *arena, const char *folder)
{
    StrList rests = STRS("", "x64", "Hostx64\\x64", "bin\\Hostx64\\x64", "bin");
    Toolset toolset = {0};
    for (size_t i = 0; i < rests.count && !toolset.home; i++)
        toolset = toolset_at(arena, path_join(arena, PLATFORM_WINDOWS, folder, rests.items[i]));
    return toolset;
}

void msvc_probe(const Prober *prober, const Facts *facts, const Cmdline *line,
                const char *preference, bool wants_candidates, Host *host)
{
    Arena *arena = prober->arena;
    Msvc *msvc = &host->msvc;
    Compiler *current = &host->current;
    bool is_named = host->request && !str_equal_ignoring_case(host->request, "cl") &&
                    !str_equal_ignoring_case(host->request, "cl.exe");
    if (current->verdict == VERDICT_ABSENT && is_named) {
        const char *path = str_unquote(arena, host->request);
        bool is_file = str_ends_with(str_lower(arena, path), ".exe");
        current->toolset =
            toolset_near(arena, is_file ? path_parent(arena, PLATFORM_WINDOWS, path) : path);
        current->version = toolset_promised_version(&current->toolset);
    }
    read_need(prober, facts, line, host);
    msvc->fault = msvc_fault(current, is_named, msvc->need);
    if (msvc->fault != MSVC_SOUND || wants_candidates)
        host->candidates = find_candidates(prober, facts, preference, host);

    if (msvc->fault == MSVC_SOUND)
        msvc->choice = arena_copy(arena, current, sizeof *current);
    else if (msvc->fault != MSVC_STALE || current->toolset.home) // or we cannot tell what was meant
        msvc->choice = msvc_choose(arena, current, msvc->need, host->candidates);
    if (msvc->choice && msvc->choice->toolset.home && job_of(line).phase != PHASE_NONE)
        find_setup(prober, line, msvc);
    if (!msvc->choice && prober->is_afresh)
        studios_accepted_range(prober, facts, &msvc->oldest, &msvc->newest);
}

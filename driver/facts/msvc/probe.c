#include "facts/msvc/probe.h"

#include "cmdline/host_flags.h"
#include "facts/compiler/probe.h"
#include "os/fs.h"

static bool has_libraries_for(Arena *arena, const Toolkit *toolkit, const char *target)
{
    return fs_info(str_format(arena, "%s\\..\\lib\\%s", toolkit->bin, target)).kind == FILE_FOLDER;
}

// Only a mix-up of the two x86 targets is taken for a mistake. Any other was chosen on purpose.
static const char *wanted_processor(Arena *arena, const Toolkit *toolkit, Job job,
                                    const Compiler *current)
{
    if (current->processor && !str_starts_with(current->processor, "x86"))
        return current->processor;
    if (!current->processor && !has_libraries_for(arena, toolkit, "x64") &&
        has_libraries_for(arena, toolkit, "arm64"))
        return "aarch64";
    return job.is_32_bit ? "x86" : "x86_64";
}

// From CMake 3.29.4, the project that identifies the compiler for Visual Studio always has the
// override, and the build that follows does not.
static bool is_cmakes_override(const Cmdline *line)
{
    const Arg *flag = line->first[OPTION_ALLOW_UNSUPPORTED_COMPILER];
    const char *source = cmdline_value(line, OPTION_INPUT);
    return flag && !flag->next && cmdline_has(line, OPTION_USE_LOCAL_ENV) && source &&
           str_ends_with(source, "CMakeCUDACompilerId.cu");
}

static void read_need(const Prober *prober, const Facts *facts, const Cmdline *line, Host *host)
{
    Arena *arena = prober->arena;
    Msvc *msvc = &host->msvc;
    CompilerNeed *need = &host->need;
    const HostFlag *last_gl = host_flags_find(host_flags_of(arena, line), "/GL*");
    Job job = job_of(line);
    msvc->overrides_toolkit_check =
        cmdline_has(line, OPTION_ALLOW_UNSUPPORTED_COMPILER) ||
        host_flags_define(arena, line, prober->env, "__NV_NO_HOST_COMPILER_CHECK");
    msvc->overrides_stl_check = host_flags_define(arena, line, prober->env, STL_OVERRIDE);
    bool is_overridden = msvc->overrides_toolkit_check ||
                         (msvc->overrides_stl_check && host->current.family == FAMILY_MSVC &&
                          !host->current.is_out_of_range);
    need->processor = wanted_processor(arena, &facts->toolkit, job, &host->current);
    need->is_checked = (job.has_cuda_source || facts->builds_library) && !is_overridden;
    need->is_whole_program = last_gl ? str_equal(last_gl->text, "/GL")
                                     : host_flags_have(arena, line, prober->env, "/GL");
    if (!releases_may_be_newer(&facts->releases, facts->toolkit.version))
        need->newest_known = facts_release(facts, RELEASE_MSVC_MAX);
}

// The host_compiler setting may name a toolset by its version: 14.29.
static Compilers find_candidates(const Prober *prober, const Facts *facts, const char *preference,
                                 const Host *host)
{
    bool is_version = version_parse(preference).major == 14;
    Compilers all = host_preferred(prober, facts, is_version ? NULL : preference);
    if (host->current.family == FAMILY_MSVC && host->current.verdict != VERDICT_ABSENT)
        LIST_PUSH(prober->arena, &all, host->current); // it leads to the rest of its installation
    toolsets_add_installed(prober, facts, host->need.processor, &all);
    LIST_EACH (Compiler, compiler, all)
        if (is_version && compiler->toolset.name)
            compiler->is_preferred |=
                version_has_prefix(version_parse(compiler->toolset.name), preference);
    return all;
}

static void find_variables(const Prober *prober, const Cmdline *line, const Compiler *choice,
                           Msvc *msvc)
{
    Arena *arena = prober->arena;
    const char *first = prober_which(prober, "cl");
    const char *real = first ? fs_real_path(arena, first) : NULL;
    const char *include = env_get_filled(prober->env, "INCLUDE");
    msvc->is_on_path = real && str_equal_ignoring_case(real, choice->path);
    // With --use-local-env the caller has set the variables, as MSBuild does.
    bool is_set_by_caller =
        msvc->fault == MSVC_USABLE && include && cmdline_has(line, OPTION_USE_LOCAL_ENV);
    if (msvc->is_on_path &&
        (is_set_by_caller || vcvars_includes(arena, include, &choice->toolset))) {
        msvc->vcvars = VCVARS_PRESENT;
        return;
    }
    msvc->variables = vcvars_capture(prober, choice);
    msvc->vcvars = msvc->variables.count ? VCVARS_CAPTURED : VCVARS_FAILED;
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
    Compiler *current = &host->current;
    bool is_named = host->request && !str_equal_ignoring_case(host->request, "cl") &&
                    !str_equal_ignoring_case(host->request, "cl.exe");
    if (current->verdict == VERDICT_ABSENT && is_named) {
        const char *path = str_unquote(arena, host->request);
        bool is_file = str_ends_with(str_lower(arena, path), ".exe");
        current->toolset =
            toolset_near(arena, is_file ? path_parent(arena, PLATFORM_WINDOWS, path) : path);
        current->version = toolset_version_from_path(&current->toolset);
    }
    read_need(prober, facts, line, host);
    if (current->verdict == VERDICT_REJECTED && is_cmakes_override(line)) {
        Host checked = *host;
        checked.need.is_checked = true;
        checked.candidates = find_candidates(prober, facts, preference, host);
        host->need.is_checked = choice_best(arena, &checked) != NULL;
        host->msvc.overrides_toolkit_check = !host->need.is_checked;
    }
    host->msvc.fault = choice_msvc_fault(host, is_named);
    if (host->msvc.fault != MSVC_USABLE || wants_candidates) {
        host->candidates = find_candidates(prober, facts, preference, host);
        if (prober->bypass_cache)
            toolsets_find_accepted(prober, facts, host);
        choice_make(arena, facts, host);
    }
    if (host->msvc.fault == MSVC_USABLE)
        host->choice = arena_copy(arena, current, sizeof *current);
    if (host->choice && host->choice->toolset.home)
        find_variables(prober, line, host->choice, &host->msvc);
}

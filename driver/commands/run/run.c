#include "commands/run/run.h"

#include "commands/commands.h"
#include "diag/topics.h"
#include "engine/pins.h"
#include "facts/toolkit/probe.h"

#include <string.h>

enum { LARGEST_CMAKE_CACHE = 16 << 20, STATUS_NOT_FOUND = 127 };

#define INHERITED_PIN_VARIABLE "NVCCW_PIN_IS_INHERITED"

typedef struct {
    Invocation *invocation;
    StrList command;
    const char *report; // the file for --report, or NULL
    const char *folder; // its own temp folder
    const char *outer;  // that of the run which it is part of, or NULL
    Planner planner;
    Diagnostics absence; // of a toolkit, which matters only if the build fails
    bool has_started;
} Run;

static bool read_arguments(Run *run, StrList args)
{
    size_t used = 0;
    if (args.count >= 2 && str_equal(args.items[0], "--report")) {
        run->report = args.items[1];
        used = 2;
    } else if (args.count && str_starts_with(args.items[0], "--report=")) {
        run->report = str_after(args.items[used++], "=");
    }
    bool has_separator = used < args.count && str_equal(args.items[used], "--");
    used += has_separator;
    run->command = (StrList){args.items + used, args.count - used};
    return run->command.count && (has_separator || *run->command.items[0] != '-');
}

// The sources of a CMake build folder are elsewhere.
static const char *source_folder(Arena *arena, Platform platform, const char *folder)
{
    Buffer cache = {0};
    fs_read(arena, path_join(arena, platform, folder, "CMakeCache.txt"), LARGEST_CMAKE_CACHE,
            &cache);
    const char *source = str_after(buffer_text(&cache), "\nCMAKE_HOME_DIRECTORY:INTERNAL=");
    return source ? str_until(arena, source, "\r\n") : folder;
}

// Where the project's nvccw.ini is: at the working folder, or by a path that the command names, as
// in `cmake ../project`, `make -C project` or `../project/configure`.
static const char *project_folder(const Run *run)
{
    Arena *arena = run->invocation->arena;
    const Env *env = &run->invocation->env;
    StrList places = {0};
    strlist_push(arena, &places, env->folder);
    LIST_EACH (const char *, word, run->command)
        strlist_push(arena, &places,
                     str_matches(*word, "--*=*")             ? str_after(*word, "=")
                     : str_matches_any(*word, "-S* -C* -f*") ? *word + 2
                                                             : *word);
    LIST_EACH (const char *, place, places) {
        const char *real = **place ? fs_real_path(arena, *place) : NULL;
        if (real && fs_info(real).kind != FILE_FOLDER)
            real = path_parent(arena, env->platform, real);
        const char *folder = real ? source_folder(arena, env->platform, real) : NULL;
        if (folder && settings_project_file(arena, env->platform, folder))
            return folder;
    }
    return env->folder;
}

// An outer run passes its project's pin on in variables, which would outrank an inner project's.
// The user's own variables are meant to.
static void inherit_pin_unless_own(Invocation *invocation, Env *env)
{
    static const SettingId pins[] = {SETTING_NVCC, SETTING_TOOLKIT, SETTING_COMPILER};
    Arena *arena = invocation->arena;
    const char *file = settings_project_file(arena, env->platform, invocation->env.folder);
    Settings own = settings_of_file(arena, env, file);
    bool has_own = false, has_variable = false;
    for (size_t i = 0; i < COUNT_OF(pins); i++) {
        has_own |= own.of[pins[i]].value != NULL;
        has_variable |= env_get_filled(env, settings_variable(pins[i])) != NULL;
    }
    if (has_variable && !env_get(env, INHERITED_PIN_VARIABLE))
        return;
    for (size_t i = 0; has_own && i < COUNT_OF(pins); i++)
        env_set(arena, env, settings_variable(pins[i]), NULL);
    env_set(arena, env, INHERITED_PIN_VARIABLE, "1");
    invocation->env.variables = env->variables;
}

// The build's calls get the settings as variables, whichever folder they run in.
static bool load_settings(const Run *run, Env *env)
{
    Invocation *invocation = run->invocation;
    invocation->env.folder = project_folder(run);
    inherit_pin_unless_own(invocation, env);
    bool is_loaded = invocation_load_settings(invocation);
    invocation->env.folder = env->folder;
    for (SettingId id = 0; id < SETTING_COUNT; id++)
        if (invocation->settings.of[id].rank && invocation->settings.of[id].value)
            env_set(invocation->arena, env, settings_variable(id),
                    invocation->settings.of[id].value);
    return is_loaded;
}

// A build may have no use for CUDA, so only a pin makes the lack of a toolkit an error.
static bool find_toolkit(Run *run)
{
    Invocation *invocation = run->invocation;
    Diagnostics problems = {0};
    bool is_found = planner_start(&run->planner, invocation, STRS("-c", "probe.cu"),
                                  invocation_prober(invocation, true), &problems);
    if (!is_found && !run_is_pinned(invocation)) {
        run->absence = problems;
        return true;
    }
    planner_advise_on_absence(&run->planner, problems);
    if (is_found && pins_compiler(invocation)) {
        Plan plan = planner_plan(&run->planner, (Evidence){0});
        if (diagnostics_have_error(plan.diagnostics) && !plan.facts->host.choice)
            problems = plan.diagnostics;
    }
    if (diagnostics_have_error(problems))
        invocation_report(invocation, problems);
    return !diagnostics_have_error(problems);
}

// On Linux, env starts the command, so that the preloaded library sees that call too. It would take
// a path with = for a variable.
static Exit start_command(const Run *run, Env env)
{
    Invocation *invocation = run->invocation;
    Arena *arena = invocation->arena;
    const char *name = run->command.items[0];
    const char *program = env.platform == PLATFORM_POSIX && !str_contains(name, "=")
                              ? fs_find_program(arena, STRS("/usr/bin", "/bin"), "env")
                              : NULL;
    Command command = {.env = env, .blocks_later_signals = true};
    if (program) {
        strlist_extend(arena, &command.argv, STRS(program, "--"));
        strlist_extend(arena, &command.argv, run->command);
    } else {
        StrList folders =
            path_is_bare(env.platform, name) ? env_path(arena, &env) : STRS(env.folder);
        program = fs_find_program(arena, folders, name);
        strlist_extend(arena, &command.argv, run->command);
        command.argv.items[0] = program ? program : name;
    }
    Exit exit = program ? process_run(arena, &command, NULL, NULL) : (Exit){"it was not found"};
    if (!exit.start_failure)
        return exit;
    invocation_fail(
        invocation, &topics[TOPIC_CANNOT_START],
        str_format(arena, "cannot start %s: %s", name, exit.start_failure),
        env.platform == PLATFORM_POSIX
            ? "set variables before `nvccw run`, and not after it"
            : "start a batch file with `nvccw run cmd /c FILE`, and msbuild from a developer prompt");
    return (Exit){.status = STATUS_NOT_FOUND};
}

static Exit build(Run *run, Env env)
{
    Invocation *invocation = run->invocation;
    Arena *arena = invocation->arena;
    if (!find_toolkit(run))
        return exit_failure;
    Diagnostics if_failed = run_choose_toolkit(&run->planner, run->command);
    const char *root =
        run->planner.toolkit.version.major ? run_enter_root(&run->planner, &env) : NULL;
    bool reaches_paths = run_preload(&run->planner, run->folder, &env);
    if (!root && !reaches_paths && run->planner.toolkit.nvcc)
        return invocation_fail(invocation, &topics[TOPIC_RUN], "cannot make a root for the toolkit",
                               "set NVCCW_DATA_DIR to a folder that you can write in");
    // The calls read the GPUs from the cache, which a home folder may share between machines.
    Prober uncached = {arena, &env, run->planner.prober.cache_folder, .bypass_cache = true};
    targets_local_gpus(&uncached, NULL);
    targets_driver_version(&uncached);

    run->has_started = true;
    Exit exit = start_command(run, env);
    if (exit_is_success(exit) || exit.was_interrupted)
        return exit;
    planner_advise_on_absence(&run->planner, run->absence);
    LIST_EACH (Diagnostic, problem, run->absence)
        problem->severity = SEVERITY_WARNING;
    invocation_report(invocation, run->absence);
    invocation_report(invocation, if_failed);
    if (root && !reaches_paths)
        run_warn_of_fixed_path(invocation, root);
    return exit;
}

static bool has_error(Journal journal)
{
    LIST_EACH (const JournalEntry, entry, journal)
        if (entry->severity == SEVERITY_ERROR && entry->subjects.count)
            return true;
    return false;
}

static Exit summarize(const Run *run, Exit exit)
{
    Invocation *invocation = run->invocation;
    Arena *arena = invocation->arena;
    Platform platform = invocation->env.platform;
    Journal journal = journal_read(arena, platform, run->folder);
    // A build may go on without the files that it cannot compile.
    if (exit_is_success(exit) && settings_equal(&invocation->settings, SETTING_MODE, "check") &&
        has_error(journal))
        exit = exit_failure;
    bool is_forwarded = run->outer && journal_forward(arena, platform, run->folder, run->outer);
    if (!is_forwarded && run->has_started) // or it would only repeat the error that stopped it
        stream_print(STREAM_ERR, summary_as_text(arena, journal, !exit_is_success(exit),
                                                 invocation->report.is_quiet));
    fs_remove_tree(arena, run->folder);
    if (!run->report)
        return exit;

    int64_t status = exit.signal ? SHELL_SIGNAL_BASE + exit.signal : exit.status;
    const char *json = summary_as_json(arena, journal, run->command, &run->planner.toolkit, status);
    const char *failure = fs_write(arena, run->report, json, strlen(json));
    if (failure)
        invocation_fail(invocation, &topics[TOPIC_RUN],
                        str_format(arena, "cannot write the report %s: %s", run->report, failure),
                        NULL);
    return failure && exit_is_success(exit) ? exit_failure : exit;
}

Exit command_run(Invocation *invocation, StrList args)
{
    if (args.count > 1 && str_equal(args.items[0], "--call"))
        return run_call(invocation, (StrList){args.items + 1, args.count - 1});
    Run run = {invocation, .outer = env_get_filled(&invocation->env, RUN_VARIABLE)};
    if (!read_arguments(&run, args))
        return invocation_fail(
            invocation, &topics[TOPIC_USAGE],
            "`nvccw run [--report FILE] [--] COMMAND...` takes a build's command",
            "try `nvccw run make`");
    Env env = invocation->env;
    if (!load_settings(&run, &env))
        return exit_failure;
    if (!(run.folder = folders_make_temp(invocation->arena, &invocation->env, "nvccw-run-")))
        return invocation_fail(invocation, &topics[TOPIC_RUN], "no temp folder can be written",
                               "set TMPDIR, or TEMP on Windows, to one of your own");
    env_set(invocation->arena, &env, RUN_VARIABLE, run.folder);
    env_set(invocation->arena, &invocation->env, RUN_VARIABLE, run.folder);
    invocation->journal = NULL;
    Exit exit = invocation_is_off(invocation) ? start_command(&run, env) : build(&run, env);
    return summarize(&run, exit);
}

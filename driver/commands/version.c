#include "commands/commands.h"

#include "diag/topics.h"
#include "engine/planner.h"
#include "facts/compiler/probe.h"
#include "facts/toolkit/probe.h"

#include <inttypes.h>

static void print_fact(Arena *arena, const char *name, const char *value)
{
    stream_print(STREAM_OUT, str_format(arena, "%s: %s\n", name, value ? value : ""));
}

// By size and time, as ccache tells compilers apart by default.
static void print_file(Arena *arena, const char *name, const char *path)
{
    FileInfo info = path ? fs_info(path) : (FileInfo){FILE_ABSENT};
    print_fact(arena, name,
               str_format(arena, "%s %" PRIu64 " %" PRIu64, path ? path : "none", info.size,
                          info.modified));
}

// All that can change an object while its command line and sources stay the same.
static bool print_choices(Invocation *invocation)
{
    Arena *arena = invocation->arena;
    Planner planner;
    StrList argv = STRS("-c", "probe.cu");
    if (!planner_open(&planner, invocation, argv, true))
        return false;
    // A command's own -ccbin may be replaced by any candidate.
    Plan plan = planner_plan(&planner, (Evidence){0});
    Host host = {0};
    if (plan.facts->line)
        host = host_probe(&planner.prober, plan.facts, plan.facts->line,
                          invocation->settings.of[SETTING_HOST_COMPILER].value, true);
    print_file(arena, "nvcc", planner.toolkit.nvcc);
    print_file(arena, "host compiler", host.current.path);
    LIST_EACH (const Compiler, candidate, host.candidates)
        print_file(arena, "candidate", candidate->path);

    static const SettingId settings[] = {SETTING_MODE, SETTING_SKIP, SETTING_HOST_COMPILER,
                                         SETTING_COMPILER};
    for (size_t i = 0; i < COUNT_OF(settings); i++)
        print_fact(arena, invocation->settings.of[settings[i]].key,
                   invocation->settings.of[settings[i]].value);
    StrList variables = STRS(PREPEND_VARIABLE, APPEND_VARIABLE, "CXX", "CUDAHOSTCXX");
    LIST_EACH (const char *, name, variables)
        print_fact(arena, *name, env_get(&invocation->env, *name));
    return true;
}

// ccache has one compiler_check for all languages, so `compiler` may be gcc as well.
static Exit print_identity(Invocation *invocation, const char *compiler)
{
    Arena *arena = invocation->arena;
    Platform platform = invocation->env.platform;
    const char *path = path_is_bare(platform, compiler)
                           ? fs_find_program(arena, env_path(arena, &invocation->env), compiler)
                           : compiler;
    const char *real = path ? fs_real_path(arena, path) : NULL;
    if (!real)
        return invocation_fail(invocation, &topics[TOPIC_USAGE],
                               str_format(arena, "there is no compiler %s", compiler), NULL);
    print_file(arena, "compiler", real);
    if (!str_starts_with(path_name(platform, real), "nvcc") &&
        !str_equal(real, invocation->env.self))
        return exit_success;
    if (root_nvcc_behind(arena, platform, real))
        invocation->env.self = real; // to read the settings as it would
    return print_choices(invocation) ? exit_success : exit_failure;
}

Exit command_version(Invocation *invocation, StrList args)
{
    if (args.count && args.count <= 2 && str_equal(args.items[0], "--identity"))
        return print_identity(invocation, args.count == 2 ? args.items[1] : invocation->env.self);
    if (args.count)
        return invocation_fail(
            invocation, &topics[TOPIC_USAGE],
            "`nvccw version` takes nothing, or --identity and at most one compiler", NULL);
    stream_print(STREAM_OUT, "nvccw " NVCCW_VERSION "\n");
    return exit_success;
}

#include "cli/version.h"

#include "cli/commands.h"
#include "cli/planner.h"
#include "cmdline/parse.h"
#include "diag/topics.h"
#include "probe/roots.h"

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
static bool print_choices(Call *call)
{
    Arena *arena = call->arena;
    Planner planner;
    StrList any_compile = STRS("-c", "probe.cu"), any_evidence = STRS("");
    if (!planner_open(&planner, call, any_compile, true))
        return false;
    // A line's own -ccbin may be replaced by any candidate, and evidence has them all sought.
    Plan plan = planner_plan(&planner, any_evidence);
    print_file(arena, "nvcc", planner.toolkit.nvcc);
    print_file(arena, "host compiler", plan.facts->host.current.path);
    LIST_EACH (const Compiler, candidate, plan.facts->host.candidates)
        print_file(arena, "candidate", candidate->path);

    static const SettingId settings[] = {SETTING_MODE, SETTING_SKIP, SETTING_HOST_COMPILER};
    for (size_t i = 0; i < COUNT_OF(settings); i++)
        print_fact(arena, call->settings.of[settings[i]].key, call->settings.of[settings[i]].value);
    StrList variables = STRS(PREPEND_VARIABLE, APPEND_VARIABLE, "CXX", "CUDAHOSTCXX");
    LIST_EACH (const char *, name, variables)
        print_fact(arena, *name, env_get(&call->env, *name));
    return true;
}

// ccache has one compiler_check for all languages, so `compiler` may be gcc as well.
static Exit print_identity(Call *call, const char *compiler)
{
    Arena *arena = call->arena;
    Platform platform = call->env.platform;
    const char *path = path_is_bare(platform, compiler)
                           ? fs_find_program(arena, env_path(arena, &call->env), compiler)
                           : compiler;
    const char *real = path ? fs_real_path(arena, path) : NULL;
    if (!real)
        return call_fail(call, &topics[TOPIC_USAGE],
                         str_format(arena, "there is no compiler %s", compiler), NULL);
    print_file(arena, "compiler", real);
    if (!str_starts_with(path_name(platform, real), "nvcc") && !str_equal(real, call->env.self))
        return exit_success;
    if (root_nvcc_behind(arena, platform, real))
        call->env.self = real; // to read the settings as it would
    return print_choices(call) ? exit_success : exit_failure;
}

Exit command_version(Call *call, StrList args)
{
    if (args.count && args.count <= 2 && str_equal(args.items[0], "--identity"))
        return print_identity(call, args.count == 2 ? args.items[1] : call->env.self);
    if (args.count)
        return call_fail(call, &topics[TOPIC_USAGE],
                         "`nvccw version` takes nothing, or --identity and at most one compiler",
                         NULL);
    stream_print(STREAM_OUT, "nvccw " NVCCW_VERSION "\n");
    return exit_success;
}

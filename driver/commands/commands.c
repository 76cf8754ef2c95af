#include "commands/commands.h"

#include "diag/topics.h"
#include "engine/retry.h"

static const struct {
    const char *name;
    Exit (*run)(Invocation *invocation, StrList args);
} commands[] = {
    {"doctor", command_doctor},   {"explain", command_explain}, {"help", command_help},
    {"install", command_install}, {"pin", command_pin},         {"run", command_run},
    {"setup", command_setup},     {"version", command_version},
};

static StrList after_first(StrList words)
{
    return words.count ? (StrList){words.items + 1, words.count - 1, 0} : words;
}

static bool is_called_as_nvcc(const Env *env, StrList argv)
{
    const char *name = argv.count ? path_name(env->platform, argv.items[0]) : "";
    return str_equal_ignoring_case(name, "nvcc") || str_equal_ignoring_case(name, "nvcc.exe");
}

static bool asks_for_help(StrList args)
{
    return args.count == 2 && str_matches_any(args.items[1], "-h --help");
}

Exit commands_dispatch(Arena *arena, Env env, StrList argv)
{
    Invocation invocation = {.arena = arena, .env = env};
    if (version_parse(env_get(&env, DEPTH_VARIABLE)).major >= DEEPEST_CALL)
        return invocation_fail(&invocation, &topics[TOPIC_LOOP],
                               "the nvcc that nvccw started leads back to it",
                               "set NVCCW_NVCC to NVIDIA's own nvcc");

    StrList args = after_first(argv);
    for (size_t i = 0; i < COUNT_OF(commands) && args.count; i++)
        if (str_equal(args.items[0], commands[i].name) && !is_called_as_nvcc(&env, argv))
            return asks_for_help(args) ? command_help(&invocation, args)
                                       : commands[i].run(&invocation, after_first(args));
    Planner planner;
    return planner_open(&planner, &invocation, args, true) ? retry_run(&planner).exit
                                                           : exit_failure;
}

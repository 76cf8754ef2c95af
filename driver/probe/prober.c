#include "probe/prober.h"

#include "os/process.h"

#include <inttypes.h>

enum { PROBE_SECONDS = 20 };

static const char *const steering_variables[] = {
    "PATH", "LD_LIBRARY_PATH", "GCC_EXEC_PREFIX", "COMPILER_PATH", "CPATH", "CPLUS_INCLUDE_PATH",
};

// A probe is about the program, and not about this build's flags or folders.
static const char *const hidden_variables[] = {
    "NVCC_PREPEND_FLAGS", "NVCC_APPEND_FLAGS",   "NVCC_CCBIN",          "TMPDIR",
    "LANGUAGE",           "DEPENDENCIES_OUTPUT", "SUNPRO_DEPENDENCIES",
};

static const char *file_stamp(Arena *arena, const char *path)
{
    FileInfo info = fs_info(path);
    const char *real = fs_real_path(arena, path);
    return str_format(arena, "%s %" PRIu64 " %" PRIu64 " %" PRIu64, real ? real : "", info.size,
                      info.modified, info.changed);
}

static const char *question_key(const Prober *prober, StrList argv)
{
    Arena *arena = prober->arena;
    StrList parts = {0};
    LIST_EACH (const char *, word, argv) {
        strlist_push(arena, &parts, *word);
        if (path_is_absolute(prober->env->platform, *word) && fs_info(*word).kind == FILE_REGULAR)
            strlist_push(arena, &parts, file_stamp(arena, *word));
    }
    for (size_t i = 0; i < COUNT_OF(steering_variables); i++) {
        const char *value = env_get(prober->env, steering_variables[i]);
        strlist_push(arena, &parts, value ? value : "");
    }
    return str_join(arena, parts, "\n");
}

// Returns the record of the answer: + or -, then the output.
static const char *ask_and_remember(const Prober *prober, StrList argv, const char *entry)
{
    Arena *arena = prober->arena;
    Command command = {argv, *prober->env};
    for (size_t i = 0; i < COUNT_OF(hidden_variables); i++)
        env_set(arena, &command.env, hidden_variables[i], NULL);
    env_set(arena, &command.env, "LC_ALL", "C");
    env_set(arena, &command.env, DEPTH_VARIABLE, str_format(arena, "%d", DEEPEST_CALL));

    const char *output = "";
    Exit exit = process_capture(arena, &command, PROBE_SECONDS, &output);
    const char *record = str_format(arena, "%c%s", exit_is_success(exit) ? '+' : '-', output);
    if (!exit.start_failure && !exit.signal) // those say more of the moment than of the program
        cache_put(arena, &prober->cache, entry, record);
    return record;
}

Answer prober_ask(const Prober *prober, StrList argv)
{
    Arena *arena = prober->arena;
    const char *entry = str_hash(arena, question_key(prober, argv));
    const char *record = prober->is_afresh ? ask_and_remember(prober, argv, entry)
                                           : cache_get(arena, &prober->cache, entry);
    if (!record) {
        int lock = cache_lock(arena, &prober->cache, entry);
        record = cache_get(arena, &prober->cache, entry);
        if (!record)
            record = ask_and_remember(prober, argv, entry);
        fs_unlock(lock);
    }
    return (Answer){.succeeded = record[0] == '+', .output = record + (record[0] != '\0')};
}

bool prober_is_launcher(const Prober *prober, const char *real_path)
{
    const char *name = str_until(prober->arena, path_name(prober->env->platform, real_path), ".");
    return strlist_contains(STRS("ccache", "sccache", "buildcache", "distcc", "icecc"), name);
}

StrList prober_glob(const Prober *prober, const char *pattern)
{
    const char *expanded = env_expand(prober->arena, prober->env, pattern);
    if (!expanded || !path_is_absolute(prober->env->platform, expanded))
        return (StrList){0};
    return fs_glob(prober->arena, expanded);
}

#include "facts/probe.h"

#include "facts/cache.h"
#include "facts/toolchain/packages.h"
#include "os/process.h"

enum { PROBE_SECONDS = 20, SECONDS_TO_REMEMBER_TIMEOUT = 600 };

static const char *const compiler_variables[] = {
    "PATH", "LD_LIBRARY_PATH", "GCC_EXEC_PREFIX", "COMPILER_PATH", "CPATH", "CPLUS_INCLUDE_PATH",
};

// A probe is about the program, and not about this build's flags or folders.
static const char *const hidden_variables[] = {
    "NVCC_PREPEND_FLAGS", "NVCC_APPEND_FLAGS",   "NVCC_CCBIN",          "TMPDIR",
    "LANGUAGE",           "DEPENDENCIES_OUTPUT", "SUNPRO_DEPENDENCIES", RUN_VARIABLE,
};

typedef struct {
    StrList argv;
    OutputFilter *filter;
} Question;

const char *prober_key(const Prober *prober, const char *text)
{
    Buffer key = {0};
    buffer_add_text(prober->arena, &key, text);
    for (size_t i = 0; i < COUNT_OF(compiler_variables); i++) {
        const char *value = env_get(prober->env, compiler_variables[i]);
        buffer_add_char(prober->arena, &key, '\n');
        buffer_add_text(prober->arena, &key, value ? value : "");
    }
    return buffer_text(&key);
}

// The entry's text is + or -, for success or failure, and then the output.
static void run(const Prober *prober, const void *context, CacheEntry *entry)
{
    Arena *arena = prober->arena;
    const Question *question = context;
    Command command = {question->argv, *prober->env};
    for (size_t i = 0; i < COUNT_OF(hidden_variables); i++)
        env_set(arena, &command.env, hidden_variables[i], NULL);
    env_set(arena, &command.env, "LC_ALL", "C");
    env_set(arena, &command.env, DEPTH_VARIABLE, str_format(arena, "%d", DEEPEST_CALL));

    const char *output = "";
    Exit exit = process_capture(arena, command, PROBE_SECONDS, &output);
    entry->text = str_format(arena, "%c%s", exit_is_success(exit) ? '+' : '-',
                             question->filter ? question->filter(arena, output) : output);
    // Any other failure may be a lack of memory, or a server that is down.
    bool is_verdict = str_matches_any(output, "*#error* *Unknown*option* *NW004*");
    if (exit.has_timed_out) // or each job of a build would wait in its turn
        entry->lifetime_seconds = SECONDS_TO_REMEMBER_TIMEOUT;
    else
        entry->is_transient = !exit_is_success(exit) && (exit.signal || !is_verdict);
}

Answer prober_ask_filtered(const Prober *prober, StrList argv, OutputFilter *filter)
{
    Arena *arena = prober->arena;
    StrList files = {0};
    LIST_EACH (const char *, word, argv)
        if (path_is_absolute(prober->env->platform, *word) && !str_equal(*word, "/dev/null"))
            strlist_push(arena, &files, *word);
    const char *key = prober_key(prober, str_join(arena, argv, "\n"));
    Prober asker = *prober;
    asker.bypass_cache |=
        prober->uncached_program && str_equal(prober->uncached_program, argv.items[0]);
    const char *text = cache_get(&asker, key, files, run, &(Question){argv, filter});
    return (Answer){.succeeded = text[0] == '+', .output = text + (text[0] != '\0')};
}

Answer prober_ask(const Prober *prober, StrList argv)
{
    return prober_ask_filtered(prober, argv, NULL);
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

StrList prober_installed(const Prober *prober, const char *pattern)
{
    Arena *arena = prober->arena;
    const char *folder =
        prober->data_folder ? str_format(arena, "%s/" TOOLCHAINS_FOLDER, prober->data_folder) : "";
    return fs_info(folder).is_trusted ? fs_glob(arena, str_format(arena, "%s/%s", folder, pattern))
                                      : (StrList){0};
}

const char *prober_which(const Prober *prober, const char *name)
{
    return fs_find_program(prober->arena, env_path(prober->arena, prober->env), name);
}

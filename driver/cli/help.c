#include "cli/commands.h"

#include "diag/topics.h"
#include "rules/rule.h"

typedef LIST(const Topic *) Topics;

static const char usage[] =
    "nvccw stands in for NVIDIA's nvcc. The build works, or it stops with the cause and the fix.\n"
    "\n"
    "  nvccw ARGS...          run nvcc with ARGS, repaired where they would fail\n"
    "  nvccw explain ARGS...  print that command and each change, and run nothing\n"
    "  nvccw help [TOPIC]     this page, or the story behind a message's code or name\n"
    "  nvccw version          nvccw's release (--version and --help are nvcc's)\n"
    "\n"
    "Settings are variables, or keys in an nvccw.ini (lower case, without NVCCW_):\n"
    "\n"
    "  NVCCW_MODE           repair (the default); check: change nothing, refuse instead; off\n"
    "  NVCCW_NVCC           the real nvcc\n"
    "  NVCCW_TOOLKIT        the CUDA release to look for, such as 12.4\n"
    "  NVCCW_HOST_COMPILER  the first choice when the host compiler must be replaced\n"
    "  NVCCW_SKIP           rules to switch off, by name or code\n"
    "  NVCCW_QUIET          true: print warnings and errors, but no notes\n"
    "  NVCCW_LAUNCHER       a program to run nvcc through, such as ccache\n"
    "  NVCCW_CACHE_DIR      where answers from compilers are kept\n"
    "\n"
    "Topics:\n"
    "\n";

static Topics all_topics(Arena *arena)
{
    Topics all = {0};
    for (int id = 0; id < TOPIC_COUNT; id++)
        LIST_PUSH(arena, &all, &topics[id]);
    for (const Rule *const *rule = rules; *rule; rule++)
        LIST_PUSH(arena, &all, &(*rule)->topic);
    return all;
}

static void print_topic(Arena *arena, const Topic *topic)
{
    stream_print(STREAM_OUT, str_format(arena, "%s %s: %s\n\n%s", topic->code, topic->name,
                                        topic->summary, topic->help));
    if (rules_find(topic->name))
        stream_print(STREAM_OUT,
                     str_format(arena, "\nNVCCW_SKIP=%s switches this rule off.\n", topic->name));
}

Exit command_help(Call *call, StrList args)
{
    Arena *arena = call->arena;
    Topics all = all_topics(arena);
    if (!args.count) {
        stream_print(STREAM_OUT, usage);
        LIST_EACH (const Topic *, topic, all)
            stream_print(STREAM_OUT, str_format(arena, "  %s  %-18s %s\n", (*topic)->code,
                                                (*topic)->name, (*topic)->summary));
        return exit_success;
    }

    const char *wanted = args.items[0];
    StrList names = {0};
    LIST_EACH (const Topic *, topic, all) {
        if (topic_is_called(*topic, wanted)) {
            print_topic(arena, *topic);
            return exit_success;
        }
        strlist_extend(arena, &names, STRS((*topic)->name, (*topic)->code));
    }
    return call_fail(call, &topics[TOPIC_USAGE],
                     str_format(arena, "there is no topic '%s'; did you mean '%s'?", wanted,
                                str_nearest(arena, wanted, names)),
                     "`nvccw help` lists them all");
}

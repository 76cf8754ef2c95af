#include "commands/commands.h"

#include "diag/topics.h"
#include "rules/rule.h"

#include <stdlib.h>
#include <string.h>

static const char usage[] =
    "nvccw stands in for NVIDIA's nvcc. The build works, or it stops with the cause and the fix.\n"
    "\n"
    "  nvccw run COMMAND...   run a whole build with nvccw in it, and end with a summary\n"
    "      [--report FILE]    write that as JSON too\n"
    "  nvccw install NAME...  get what is missing: cuda[=X.Y], gcc[=N], or a library such as cublas\n"
    "      [--yes]            without asking; with no names, what this folder and machine need\n"
    "      [--dry-run]        only show it. Also: --list, --remove NAME...\n"
    "  nvccw pin              write the toolkit and compiler in use to ./nvccw.ini\n"
    "  nvccw ARGS...          run nvcc with ARGS, repaired where they would fail\n"
    "  nvccw explain ARGS...  print that command and the changes known beforehand; run nothing\n"
    "          [--try]        compile in a scratch folder, also with the other toolchains\n"
    "  nvccw doctor [--json]  check this machine's toolkits, compilers, GPU and folders\n"
    "  nvccw setup DIR        make a stand-in toolkit root, with scripts that activate it\n"
    "        [--plain]        with the toolkit's own headers and libraries, and no removed API\n"
    "  nvccw help [TOPIC]     this page, or the full text for a message's code or name\n"
    "  nvccw version          nvccw's release (--version and --help are nvcc's)\n"
    "\n"
    "Settings are variables, or keys in an nvccw.ini (lower case, without NVCCW_):\n"
    "\n"
    "  NVCCW_MODE           repair (the default); check: change nothing, refuse instead; off\n"
    "  NVCCW_NVCC           the real nvcc\n"
    "  NVCCW_TOOLKIT        the CUDA release to look for, such as 12.4\n"
    "  NVCCW_COMPILER       the host compiler that CUDA sources must have, such as gcc 12\n"
    "  NVCCW_HOST_COMPILER  the first choice when the host compiler must be replaced\n"
    "  NVCCW_SKIP           rules to switch off, by name or code\n"
    "  NVCCW_QUIET          true: print warnings and errors, but no notes\n"
    "  NVCCW_LAUNCHER       a program to run nvcc through, such as ccache\n"
    "  NVCCW_CACHE_DIR      the folder for cached facts about toolkits and compilers,\n"
    "                       and for libraries that nvccw builds; it can be deleted\n"
    "  NVCCW_DATA_DIR       where installs, and the headers that repairs add, are kept\n";

// By the first digit of a code.
static const char *const subjects[] = {
    "nvccw itself",
    "Host compiler, folders and options files",
    "Flags, GPU architectures and header clashes",
    "Windows",
    "cuBLAS in device code",
    "Removed API",
    "Failures that show only once nvcc has run",
};

static int by_code(const void *a, const void *b)
{
    return strcmp((*(const Topic *const *)a)->code, (*(const Topic *const *)b)->code);
}

static Topics all_topics(Arena *arena)
{
    Topics all = rules_topics(arena);
    for (int id = 0; id < TOPIC_COUNT; id++)
        LIST_PUSH(arena, &all, &topics[id]);
    qsort(all.items, all.count, sizeof *all.items, by_code);
    return all;
}

static void print_index(Arena *arena, Topics all)
{
    for (size_t digit = 0; digit < COUNT_OF(subjects); digit++) {
        const char *heading = str_format(arena, "\n%s:\n", subjects[digit]);
        LIST_EACH (const Topic *, topic, all) {
            if (!str_starts_with((*topic)->code, str_format(arena, "NW%zu", digit)))
                continue;
            stream_print(STREAM_OUT, str_format(arena, "%s  %s  %-20s %s\n", heading,
                                                (*topic)->code, (*topic)->name, (*topic)->summary));
            heading = "";
        }
    }
}

static void print_topic(Arena *arena, const Topic *topic)
{
    stream_print(STREAM_OUT, str_format(arena, "%s %s: %s\n\n%s", topic->code, topic->name,
                                        topic->summary, topic->help));
    if (topics_find(rules_topics(arena), topic->name))
        stream_print(STREAM_OUT,
                     str_format(arena, "\nNVCCW_SKIP=%s switches this rule off.\n", topic->name));
}

Exit command_help(Invocation *invocation, StrList args)
{
    Arena *arena = invocation->arena;
    Topics all = all_topics(arena);
    if (!args.count) {
        stream_print(STREAM_OUT, usage);
        print_index(arena, all);
        return exit_success;
    }

    const char *wanted = args.items[0];
    const Topic *topic = topics_find(all, wanted);
    if (!topic && str_matches_any(wanted, "doctor explain help install pin run setup version")) {
        stream_print(STREAM_OUT, usage);
        return exit_success;
    }
    if (!topic)
        return invocation_fail(invocation, &topics[TOPIC_USAGE],
                               str_format(arena, "there is no topic '%s'; did you mean '%s'?",
                                          wanted, topics_nearest(arena, all, wanted)),
                               "`nvccw help` lists them all");
    print_topic(arena, topic);
    return exit_success;
}

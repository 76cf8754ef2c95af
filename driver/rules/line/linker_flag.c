#include "rules/line/gcc_flags.h"

#include <string.h>

// nvcc writes -Xcompiler words first, then the inputs, then -Xlinker words, and -l last. So a flag
// that acts on the libraries after it must take them with it.
#define POSITIONAL "*-Bstatic* *-Bdynamic* *,-static* *-as-needed* *-whole-archive* *--p*-state*"

typedef struct {
    Plan *plan;
    // Whether the words go by -Xlinker. With no object, nvcc must keep the libraries or it has no
    // input. They are then named twice, first by -Xcompiler, and the second mention finds nothing
    // left to do. And if -Xlinker cannot carry one word, all take the other way, to stay in order.
    bool is_direct;
} Link;

static bool is_library(const Arg *arg)
{
    return arg->kind == ARG_INPUT && str_matches_any(arg->value, "*.a *.so *.so.*");
}

static void push_for_linker(const Link *link, StrList *words, const char *word)
{
    Arena *arena = link->plan->arena;
    // nvcc puts all its inputs in one group, and only GNU ld lets groups nest.
    if (link->is_direct && !str_matches_any(word, "--start-group --end-group -( -)"))
        strlist_push(arena, words, line_for_linker(arena, word));
    else
        strlist_extend(arena, words, STRS("-Xcompiler=-Xlinker", line_for_compiler(arena, word)));
}

static void forward(const Link *link, const Leak *leak)
{
    Arena *arena = link->plan->arena;
    const char *flag = leak->arg->words->text;
    StrList pieces = str_starts_with(flag, "-Wl,") ? str_split(arena, flag + 4, ",") : STRS(flag);
    StrList words = {0};
    LIST_EACH (const char *, piece, pieces)
        push_for_linker(link, &words, *piece);
    if (leak->value)
        push_for_linker(link, &words, leak->value);
    cmdline_replace(arena, &link->plan->line, leak->arg, words);
}

static void keep_in_place(const Link *link, Arg *library)
{
    Arena *arena = link->plan->arena;
    bool is_file = library->kind == ARG_INPUT;
    StrList names =
        is_file ? STRS(library->value) : option_values(arena, OPTION_LIBRARY, library->value);
    StrList words = {0};
    LIST_EACH (const char *, name, names) {
        const char *word = is_file ? *name : str_format(arena, "-l%s", *name);
        push_for_linker(link, &words, word);
        if (!link->is_direct)
            strlist_push(arena, &words, word);
        else if (!is_file || str_ends_with(word, ".a")) // it may hold device code
            strlist_push(
                arena, &words,
                str_format(arena, "-Xnvlink=%s", str_after(line_for_compiler(arena, word), "=")));
    }
    cmdline_replace(arena, &link->plan->line, library, words);
}

static void apply(Plan *plan)
{
    Leaks leaks = gcc_flags_take(plan, FOR_LINKER);
    Link link = {.plan = plan};
    Arg *first = NULL, *last = NULL;
    LIST_EACH (const Arg, arg, plan->line.args)
        link.is_direct |= arg->kind == ARG_INPUT && !arg->replacement && !is_library(arg);
    LIST_EACH (const Leak, leak, leaks)
        if (strpbrk(leak->arg->value, "\"\\`") || (leak->value && strpbrk(leak->value, ",\"\\`")))
            link.is_direct = false;
    LIST_EACH (const Leak, leak, leaks) {
        forward(&link, leak);
        if (plan->job.phase == PHASE_LINK && str_matches_any(leak->arg->value, POSITIONAL)) {
            first = first ? first : leak->arg;
            last = leak->arg;
        }
    }
    for (Arg *arg = first; arg && arg < plan->line.args.items + plan->line.args.count; arg++)
        if (!arg->replacement && (is_library(arg) || (arg->option == OPTION_LIBRARY && arg < last)))
            keep_in_place(&link, arg);
    line_report(plan, "nvcc does not take the linker's", leaks_texts(plan->arena, leaks),
                "forwarding with -Xlinker");
}

const Rule rule_linker_flag = {
    {"NW211", "linker-flag", "a flag for the linker was given to nvcc",
     "nvcc has no -Wl. nvccw passes each of its words with -Xlinker, and likewise flags such as\n"
     "-rpath and -z. nvcc regroups its arguments, so the libraries that --whole-archive, -Bstatic\n"
     "or --as-needed act on are passed in the same way, which keeps them in order.\n"},
    STAGE_SPELLING,
    apply,
};

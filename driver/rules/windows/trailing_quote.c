#include "rules/rule.h"

#include "base/winline.h"

#include <string.h>

// nvcc stops at a lone quote, and no value holds a quote that an option follows.
static const char *find_damaged(Arena *arena, StrList words)
{
    LIST_EACH (const char *, word, words) {
        size_t quotes = strlen(*word) - strlen(str_replace(arena, *word, "\"", ""));
        if (quotes % 2 || str_matches(*word, "*\" -*\"*"))
            return *word;
    }
    return NULL;
}

static StrList without_first(StrList words, size_t count)
{
    return (StrList){words.items + count, words.count - count, 0};
}

static void apply(Plan *plan)
{
    Arena *arena = plan->arena;
    const char *raw = plan->env.command_line;
    const char *mended = raw ? winline_close_folders(arena, raw) : NULL;
    if (!mended || str_equal(mended, raw))
        return;
    // The raw line may begin with our own word, explain.
    StrList argv = cmdline_render(arena, &plan->line, &(Env){0}), all = winline_split(arena, raw);
    size_t ours = all.count > argv.count;
    const char *damaged = find_damaged(arena, argv);
    if (!damaged || !strlist_equal(without_first(all, ours), argv))
        return;

    const Env *variables = facts_trait(plan->facts, TRAIT_READS_FLAG_VARIABLES) ? &plan->env : NULL;
    plan->line =
        cmdline_parse(arena, PLATFORM_WINDOWS, without_first(winline_split(arena, mended), ours),
                      variables, plan->line.read);
    plan->job = job_of(&plan->line);
    plan_repair(plan, SEVERITY_NOTE,
                str_format(arena, "the backslash that ends %s\\ hides its closing quote",
                           str_until(arena, damaged, "\"")),
                "ending the path there");
}

const Rule rule_trailing_quote = {
    {"NW310", "trailing-quote", "a quoted folder ends in a backslash",
     "MSBuild's folders end in a backslash, and Windows reads the \\\" of \"$(IntDir)\" as a quote\n"
     "within the argument, which then swallows those after it. nvccw reads the line again as it\n"
     "was meant. To mend the project, write \"$(IntDir).\"\n"},
    STAGE_SPELLING,
    apply,
};

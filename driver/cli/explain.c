#include "cli/commands.h"

#include "cli/planner.h"
#include "cmdline/words.h"

static const char *shell_text(Arena *arena, Platform platform, StrList words)
{
    StrList quoted = {0};
    LIST_EACH (const char *, word, words)
        strlist_push(arena, &quoted, word_for_shell(arena, platform, *word));
    return str_join(arena, quoted, " ");
}

static void print_reasons(const Plan *plan)
{
    Arena *arena = plan->arena;
    const Toolkit *toolkit = &plan->facts->toolkit;
    const char *mark = plan->env.platform == PLATFORM_WINDOWS ? "rem" : "#";
    StrList lines = {0};
    strlist_push(arena, &lines,
                 str_format(arena, "%s, from %s", toolkit_name(arena, toolkit), toolkit->found_by));
    LIST_EACH (const Diagnostic, diagnostic, plan->diagnostics)
        strlist_extend(arena, &lines, render_diagnostic(arena, diagnostic));
    if (!plan->diagnostics.count)
        strlist_push(arena, &lines, "nothing to change");
    LIST_EACH (const Product, product, plan->products)
        strlist_push(arena, &lines,
                     str_format(arena, "nvccw builds %s when it is first needed", product->path));
    LIST_EACH (const char *, line, lines)
        stream_print(STREAM_OUT, str_format(arena, "%s %s\n", mark, *line));
}

// Adds the shell's words for turning the variables of `before` into those of `after`.
static void add_variables(Arena *arena, StrList *words, const Env *before, const Env *after)
{
    Platform platform = before->platform;
    size_t start = words->count;
    LIST_EACH (const Variable, variable, before->variables)
        if (!env_get(after, variable->name))
            strlist_push(arena, words,
                         platform == PLATFORM_WINDOWS
                             ? str_format(arena, "set \"%s=\" &", variable->name)
                             : str_format(arena, "-u %s", variable->name));
    LIST_EACH (const Variable, variable, after->variables) {
        const char *old = env_get(before, variable->name);
        const char *assignment = str_format(arena, "%s=%s", variable->name, variable->value);
        if (!old || !str_equal(old, variable->value))
            strlist_push(arena, words,
                         platform == PLATFORM_WINDOWS
                             ? str_format(arena, "set \"%s\" &", assignment)
                             : word_for_shell(arena, platform, assignment));
    }
    if (platform == PLATFORM_POSIX && words->count > start)
        words->items[start] = str_format(arena, "env %s", words->items[start]);
}

static void print_command(const Call *call, const Plan *plan, const Command *command)
{
    Arena *arena = call->arena;
    Platform platform = call->env.platform;
    const char *make = platform == PLATFORM_WINDOWS ? "mkdir" : "mkdir -p --";
    StrList words = {0};
    LIST_EACH (const char *, folder, plan->folders)
        strlist_extend(arena, &words, STRS(make, word_for_shell(arena, platform, *folder), "&&"));
    add_variables(arena, &words, &call->env, &command->env);
    strlist_push(arena, &words, shell_text(arena, platform, command->argv));
    LIST_EACH (const StrList, step, plan->finish.steps)
        strlist_extend(arena, &words, STRS("&&", shell_text(arena, platform, *step)));
    stream_print(STREAM_OUT, str_format(arena, "%s\n", str_join(arena, words, " ")));
}

Exit command_explain(Call *call, StrList args)
{
    if (args.count == 2 && str_equal(args.items[0], "--msbuild"))
        return command_explain_msbuild(call, args.items[1]);
    Planner planner;
    if (!planner_open(&planner, call, args, false))
        return exit_failure;
    Plan plan = planner_plan(&planner, (StrList){0});
    if (diagnostics_have_error(plan.diagnostics)) {
        call_report(call, plan.diagnostics);
        return exit_failure;
    }
    Command command = planner_command(&planner, &plan);
    print_reasons(&plan);
    print_command(call, &plan, &command);
    return exit_success;
}

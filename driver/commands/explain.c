#include "commands/commands.h"

#include "cmdline/words.h"
#include "engine/planner.h"

static const char *shell_text(Arena *arena, Platform platform, StrList words)
{
    StrList quoted = {0};
    LIST_EACH (const char *, word, words)
        strlist_push(arena, &quoted, word_for_shell(arena, platform, *word));
    return str_join(arena, quoted, " ");
}

static const char *caveat(const Plan *plan)
{
    if (!plan->diagnostics.count)
        return "no problem was found; nvcc was not run, and its errors may lead to repairs";
    if (plan->env.platform == PLATFORM_POSIX && !plan->is_certain)
        return "nvcc was not run: if it passes nothing is changed, and its errors may lead to more repairs";
    return "nvcc was not run, and its errors may lead to more repairs";
}

static void print_reasons(const Invocation *invocation, const Plan *plan)
{
    Arena *arena = plan->arena;
    const char *mark = plan->env.platform == PLATFORM_WINDOWS ? "rem" : "#";
    StrList lines = {0};
    strlist_push(
        arena, &lines,
        str_format(arena, "%s, from %s", plan_toolkit(plan), plan->facts->toolkit.found_by));
    LIST_EACH (const Diagnostic, diagnostic, plan->diagnostics)
        strlist_extend(arena, &lines, render_diagnostic(arena, diagnostic));
    LIST_EACH (const char *, shim, plan->shims)
        strlist_push(arena, &lines,
                     str_format(arena, "nvccw writes %s when it is first needed",
                                plan_shim_path(plan, *shim)));
    LIST_EACH (const BuiltLibrary, library, plan->libraries)
        strlist_push(arena, &lines,
                     str_format(arena, "nvccw builds %s when it is first needed", library->path));
    if (invocation_is_off(invocation))
        strlist_push(arena, &lines, "the mode is off, so the command was not examined");
    else
        strlist_push(arena, &lines, caveat(plan));
    LIST_EACH (const char *, line, lines)
        stream_print(STREAM_OUT, str_format(arena, "%s %s\n", mark, render_one_line(arena, *line)));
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

static bool print_command(const Invocation *invocation, const Plan *plan, const Command *command)
{
    Arena *arena = invocation->arena;
    Platform platform = invocation->env.platform;
    const char *make = platform == PLATFORM_WINDOWS ? "mkdir" : "mkdir -p --";
    StrList words = {0};
    LIST_EACH (const char *, folder, plan->folders)
        strlist_extend(arena, &words, STRS(make, word_for_shell(arena, platform, *folder), "&&"));
    add_variables(arena, &words, &invocation->env, &command->env);
    strlist_push(arena, &words, shell_text(arena, platform, command->argv));
    LIST_EACH (const StrList, step, plan->post.steps)
        strlist_extend(arena, &words, STRS("&&", shell_text(arena, platform, *step)));
    return stream_print(STREAM_OUT, str_format(arena, "%s\n", str_join(arena, words, " ")));
}

Exit command_explain(Invocation *invocation, StrList args)
{
    if (args.count == 2 && str_equal(args.items[0], "--msbuild"))
        return command_explain_msbuild(invocation, args.items[1]);
    if (args.count && str_equal(args.items[0], "--try"))
        return command_explain_try(invocation, (StrList){args.items + 1, args.count - 1});
    Planner planner;
    if (!planner_open(&planner, invocation, args, false))
        return exit_failure;
    Plan plan = planner_plan(&planner, (Evidence){0});
    if (diagnostics_have_error(plan.diagnostics)) {
        invocation_report(invocation, plan.diagnostics);
        return exit_failure;
    }
    Command command = planner_command(&planner, &plan);
    print_reasons(invocation, &plan);
    return print_command(invocation, &plan, &command) ? exit_success : exit_failure;
}

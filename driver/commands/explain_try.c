// `nvccw explain --try`: compiles in a scratch folder, and if that fails, with the other
// toolchains.
#include "commands/commands.h"

#include "cmdline/scratch.h"
#include "cmdline/words.h"
#include "diag/topics.h"
#include "engine/retry.h"
#include "facts/compiler/probe.h"
#include "facts/toolkit/probe.h"

enum { TRIAL_SECONDS = 3600, MOST_ERRORS = 5 };

typedef struct {
    Planner planner;
    StrList working; // how to choose each toolchain that builds it
} Search;

static void print(Arena *arena, Stream stream, const char *text)
{
    stream_print(stream, str_format(arena, "%s\n", render_one_line(arena, text)));
}

// `compiler` may be NULL. Only the first trial shows its messages.
static bool try_toolchain(const Search *search, const Toolkit *toolkit, const Compiler *compiler,
                          bool shows_messages)
{
    Invocation quiet = *search->planner.invocation;
    Arena *arena = quiet.arena;
    Planner planner = search->planner;
    quiet.report = (Report){0};
    quiet.is_silent = true;
    planner.invocation = &quiet;
    planner.toolkit = *toolkit;
    planner.answers = &(Answers){0};
    planner.launcher = NULL;
    planner.timeout_seconds = TRIAL_SECONDS;
    Cmdline line = planner_as_written(&planner, &(Facts){quiet.releases, *toolkit}).line;
    scratch_redirect(arena, &line, planner.scratch);
    if (compiler)
        cmdline_set(arena, &line, OPTION_COMPILER_BINDIR, "-ccbin", compiler->path);
    cmdline_commit(arena, &line);
    planner.argv = cmdline_render(arena, (StrList){0}, &line, &quiet.env);

    print(arena, STREAM_ERR,
          str_format(arena, "nvccw: trying %s%s%s", toolkit_name(arena, toolkit),
                     compiler ? " with " : "", compiler ? compiler_name(arena, compiler) : ""));
    Outcome outcome = retry_run(&planner);
    if (!shows_messages)
        return exit_is_success(outcome.exit);
    size_t errors = 0;
    LIST_EACH (const Message, message, outcome.output)
        if (message->kind == MESSAGE_ERROR && errors++ < MOST_ERRORS)
            print(arena, STREAM_OUT, message->text);
    LIST_EACH (const Diagnostic, said, quiet.report.said) {
        StrList lines = render_diagnostic(arena, said);
        LIST_EACH (const char *, each, lines)
            print(arena, STREAM_OUT, *each);
    }
    return exit_is_success(outcome.exit);
}

static void try_other_toolkits(Search *search)
{
    const Planner *planner = &search->planner;
    Arena *arena = planner->prober.arena;
    Toolkits toolkits = toolkits_list(&planner->prober);
    StrList seen = {0};
    strlist_push(arena, &seen, toolkit_name(arena, &planner->toolkit));
    LIST_EACH (const Toolkit, toolkit, toolkits)
        if (strlist_add_once(arena, &seen, toolkit_name(arena, toolkit)) &&
            try_toolchain(search, toolkit, NULL, false))
            strlist_push(
                arena, &search->working,
                str_format(arena, "%s builds it: set NVCCW_NVCC=%s", toolkit_name(arena, toolkit),
                           word_for_shell(arena, planner->prober.env->platform, toolkit->nvcc)));
}

static void try_other_compilers(Search *search)
{
    const Planner *planner = &search->planner;
    Arena *arena = planner->prober.arena;
    Facts facts = {planner->invocation->releases, planner->toolkit};
    toolkits_locate_parts(&planner->prober, &facts.toolkit);
    Cmdline line = planner_as_written(planner, &facts).line;
    Host host = host_probe(&planner->prober, &facts, &line,
                           planner->invocation->settings.of[SETTING_HOST_COMPILER].value, true);
    const Compiler *used = host.current.verdict == VERDICT_ACCEPTED ? &host.current : host.choice;
    StrList seen = {0};
    if (used)
        strlist_push(arena, &seen, compiler_title(arena, used));
    LIST_EACH (const Compiler, compiler, host.candidates)
        if (!choice_objection(arena, &host, compiler) &&
            strlist_add_once(arena, &seen, compiler_title(arena, compiler)) &&
            try_toolchain(search, &planner->toolkit, compiler, false))
            strlist_push(arena, &search->working,
                         str_format(arena, "%s builds it: pass -ccbin %s",
                                    compiler_title(arena, compiler),
                                    word_for_shell(arena, line.platform, compiler->path)));
}

static Exit search_toolchains(Search *search)
{
    Arena *arena = search->planner.prober.arena;
    const Toolkit *toolkit = &search->planner.toolkit;
    bool builds = try_toolchain(search, toolkit, NULL, true);
    print(arena, STREAM_OUT,
          str_format(arena, "%s (%s) %s", toolkit_name(arena, toolkit), toolkit->nvcc,
                     builds ? "builds it through nvccw." : "does not build it."));
    if (builds)
        return exit_success;
    try_other_toolkits(search);
    try_other_compilers(search);
    LIST_EACH (const char *, line, search->working)
        print(arena, STREAM_OUT, *line);
    if (!search->working.count)
        print(arena, STREAM_OUT, "No other installed toolkit or compiler builds it.");
    return exit_failure;
}

Exit command_explain_try(Invocation *invocation, StrList args)
{
    Search search = {0};
    if (!planner_open(&search.planner, invocation, args, true))
        return exit_failure;
    Plan plan =
        planner_as_written(&search.planner, &(Facts){invocation->releases, search.planner.toolkit});
    const char *obstacle = plan.line.parse_error          ? plan.line.parse_error
                           : plan.job.phase == PHASE_NONE ? "it has no input"
                           : plan.job.reads_stdin         ? "it reads from stdin"
                                                          : NULL;
    if (!obstacle && !(search.planner.scratch =
                           folders_make_temp(invocation->arena, &invocation->env, "nvccw-try-")))
        obstacle = "no temp folder can be written";
    if (obstacle)
        return invocation_fail(
            invocation, &topics[TOPIC_USAGE],
            str_format(invocation->arena, "cannot try this command: %s", obstacle), NULL);
    Exit exit = search_toolchains(&search);
    fs_remove_tree(invocation->arena, search.planner.scratch);
    return exit;
}

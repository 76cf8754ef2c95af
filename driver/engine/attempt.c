#include "engine/attempt.h"

#include "diag/topics.h"
#include "engine/long_command.h"
#include "facts/toolkit/probe.h"
#include "rules/cublas/coff.h"
#include "rules/rule.h"

#include <string.h>

static bool names_pipe(const Cmdline *line, OptionId option)
{
    CMDLINE_EACH (arg, line, option)
        if (fs_info(arg->value).kind == FILE_OTHER && !str_equal(arg->value, "/dev/null"))
            return true;
    return false;
}

static bool reads_pipe(const Plan *plan)
{
    return plan->job.reads_stdin || names_pipe(&plan->line, OPTION_INPUT) ||
           names_pipe(&plan->line, OPTION_PRE_INCLUDE);
}

const char *attempt_obstacle(const Plan *plan)
{
    if (reads_pipe(plan))
        return "nvccw cannot retry a command that reads from stdin or a pipe.";
    // A list of dependencies is short enough to hold back.
    if (plan->job.writes_stdout && !plan->job.is_dependency_pass)
        return "nvccw cannot retry a command that writes to stdout.";
    return NULL;
}

// nvcc --run starts the program right after linking it, so a new program file means it has started.
static const char *program_stamps(const Plan *plan)
{
    Arena *arena = plan->arena;
    bool is_windows = plan->env.platform == PLATFORM_WINDOWS;
    const char *path = job_output(arena, &plan->line, "a", is_windows ? ".exe" : ".out");
    StrList paths = STRS(path, str_format(arena, "%s.exe", path));
    Buffer stamps = {0};
    LIST_EACH (const char *, each, paths)
        if (fs_info(*each).kind != FILE_ABSENT)
            buffer_add_text(arena, &stamps, fs_stamp(arena, *each));
    return buffer_text(&stamps);
}

// Given a program in place of sources or objects, --run starts it without linking.
static bool runs_existing_program(const Plan *plan)
{
    const Arg *input = plan->line.first[OPTION_INPUT];
    return !input || (!input->next && job_language(&plan->line, input) == LANGUAGE_NONE &&
                      !str_matches_any(input->value, NVCC_INPUTS));
}

static void check_program(Attempt *attempt)
{
    if (!attempt->program_stamps || attempt->has_started_program)
        return;
    const char *now = program_stamps(&attempt->plan); // a link that fails removes the file
    attempt->has_started_program =
        runs_existing_program(&attempt->plan) || (*now && !str_equal(now, attempt->program_stamps));
}

static bool receive(void *context, Stream stream, const char *bytes, size_t count)
{
    Attempt *attempt = context;
    check_program(attempt);
    if (attempt->has_started_program) // it may wait for an answer to what it prints
        relay_release(&attempt->relay);
    return relay_receive(&attempt->relay, stream, bytes, count);
}

static Exit run(const Planner *planner, Attempt *attempt, Command command)
{
    Invocation *invocation = planner->invocation;
    Arena *arena = invocation->arena;
    const Job *job = &attempt->plan.job;
    int depth = version_parse(env_get(&invocation->env, DEPTH_VARIABLE)).major;
    env_set(arena, &command.env, DEPTH_VARIABLE, str_format(arena, "%d", depth + 1));
    command.timeout_seconds = planner->timeout_seconds;
    // A result is not ours to read. cl.exe prints its errors on stdout, though, even with --run.
    bool has_result = job->is_query || (job->writes_stdout && !job->is_dependency_pass);
    command.keeps_stdout = (has_result && attempt->relay.mode != RELAY_HOLD) ||
                           (planner->host_argv.count && !job->writes_stdout) ||
                           (attempt->program_stamps && command.env.platform == PLATFORM_POSIX);
    bool is_relayed = !invocation_is_off(invocation) || planner->timeout_seconds;
    Exit exit = process_run(arena, &command, is_relayed ? receive : NULL, attempt);
    if (exit.start_failure) {
        const char *cause =
            str_format(arena, "cannot start %s: %s", command.argv.items[0], exit.start_failure);
        exit.status = invocation_fail(invocation, &topics[TOPIC_CANNOT_START], cause, NULL).status;
    }
    return exit;
}

static void remove_files(StrList files)
{
    LIST_EACH (const char *, file, files)
        fs_remove(*file);
}

// `step` is as COFF_MERGE_STEP describes. Returns why it failed, or NULL.
static const char *merge_objects(Arena *arena, StrList step)
{
    enum { OUTPUT = 1, OBJECT, DEVICE_LINK, LIBRARIES, LARGEST = INT32_MAX };
    if (step.count <= DEVICE_LINK)
        return fs_copy(arena, step.items[OBJECT], step.items[OUTPUT]);
    Buffers libraries = {0};
    Buffer object, link, library, merged = {0};
    for (size_t i = LIBRARIES; i < step.count; i++)
        if (!fs_read(arena, step.items[i], LARGEST, &library))
            LIST_PUSH(arena, &libraries, library);
    const char *failure = fs_read(arena, step.items[OBJECT], LARGEST, &object);
    if (!failure)
        failure = fs_read(arena, step.items[DEVICE_LINK], LARGEST, &link);
    if (!failure)
        failure = coff_merge(arena, object, link, libraries, &merged);
    return failure ? failure : fs_write(arena, step.items[OUTPUT], merged.items, merged.count);
}

static Exit run_step(const Planner *planner, Attempt *attempt, StrList step)
{
    Arena *arena = attempt->plan.arena;
    if (!str_equal(step.items[0], COFF_MERGE_STEP))
        return run(planner, attempt, planner_side_command(&attempt->plan, step));
    const char *failure = merge_objects(arena, step);
    if (!failure)
        return (Exit){0};
    // As a tool's output, so that the rules see it, and it is hidden if a retry succeeds.
    const char *line =
        str_format(arena, "nvccw: " COFF_MERGE_FAILURE " %s: %s\n", step.items[1], failure);
    relay_receive(&attempt->relay, STREAM_ERR, line, strlen(line));
    return exit_failure;
}

static Exit run_all_steps(const Planner *planner, Attempt *attempt)
{
    const Plan *plan = &attempt->plan;
    Command command = attempt->command;
    StrList options_files = {0};
    if (!planner->host_argv.count)
        options_files = long_command_shorten(plan->arena, &command, planner->launcher ? 2 : 1);
    Exit exit = run(planner, attempt, command);
    remove_files(options_files);
    bool has_compiled = exit_is_success(exit);
    LIST_EACH (const StrList, step, plan->post.steps)
        if (exit_is_success(exit))
            exit = run_step(planner, attempt, *step);
    remove_files(plan->post.scratch);
    if (has_compiled && !exit_is_success(exit))
        remove_files(plan->post.outputs);
    return exit;
}

bool attempt_has_failed(const Attempt *attempt)
{
    Exit exit = attempt->exit;
    return (!exit_is_success(exit) || attempt->output.count) && !exit.was_interrupted &&
           !exit.start_failure && !attempt->has_started_program;
}

#define SET_ASIDE "%s.nvccw-unchecked"

// So that make finds no wrong object if nvccw is killed while it checks this one.
static void set_outputs_aside(Attempt *attempt)
{
    Arena *arena = attempt->plan.arena;
    const Cmdline *line = &attempt->plan.line;
    if (!cmdline_has(line, OPTION_OUTPUT_FILE) && !cmdline_has(line, OPTION_COMPILE) &&
        !cmdline_has(line, OPTION_DEVICE_C))
        return;
    CMDLINE_EACH (input, line, OPTION_INPUT) {
        const char *path = job_output(arena, line, input->value,
                                      line->platform == PLATFORM_WINDOWS ? ".obj" : ".o");
        if (fs_info(path).kind == FILE_REGULAR && !fs_is_link(path) &&
            !fs_rename(path, str_format(arena, SET_ASIDE, path)))
            strlist_push(arena, &attempt->set_aside, path);
    }
}

void attempt_settle_outputs(Attempt *attempt, bool are_right)
{
    LIST_EACH (const char *, path, attempt->set_aside) {
        const char *aside = str_format(attempt->plan.arena, SET_ASIDE, *path);
        if (are_right)
            fs_rename(aside, *path);
        else
            fs_remove(aside);
    }
    attempt->set_aside.count = 0;
}

static Attempt *run_with_relay(const Planner *planner, const Plan *plan, Relay relay)
{
    Attempt *attempt = arena_alloc(plan->arena, sizeof *attempt);
    *attempt = (Attempt){*plan, planner_command(planner, plan), relay};
    if (cmdline_has(&plan->line, OPTION_RUN))
        attempt->program_stamps = program_stamps(plan);
    attempt->exit = run_all_steps(planner, attempt);
    check_program(attempt);
    if (attempt_has_failed(attempt))
        attempt->output = relay_output(&attempt->relay);
    return attempt;
}

// The language other than English that gcc and ld may speak, as gettext chooses it; or NULL.
static const char *foreign_language(const Plan *plan)
{
    StrList variables = STRS("LC_ALL", "LC_MESSAGES", "LANG");
    const char *locale = NULL, *preferred = env_get_filled(&plan->env, "LANGUAGE");
    for (size_t i = 0; i < variables.count && !locale; i++)
        locale = env_get_filled(&plan->env, variables.items[i]);
    if (plan->env.platform == PLATFORM_WINDOWS || !locale || str_matches_any(locale, "C POSIX"))
        return NULL;
    StrList languages = str_split(plan->arena, preferred ? preferred : locale, ":");
    LIST_EACH (const char *, language, languages)
        if (!str_matches_any(*language, "en en_* en.* en@* C C.* POSIX"))
            return *language;
    return NULL;
}

// NVIDIA's tools have no translations, and gcc has none unless they are installed.
static bool is_english(Output output, const char *language)
{
    const Message *error = output_first_error(output);
    // Other catalogues leave gcc's "error:" as it is, but may translate the rest.
    bool has_own_word_for_error = str_matches_any(language, "de* fr* ja* ru* sv* uk* zh*");
    return error && (message_matches(error, "nvcc *\nptxas*\nnvlink*\nfatbinary*\n#*(*): error*") ||
                     (has_own_word_for_error && message_matches(error, "#*:*:*: error: *")));
}

Attempt *attempt_run(const Planner *planner, const Plan *plan, const Output *shown_before)
{
    const char *language = foreign_language(plan); // in which the relay may not know an error
    bool can_retry = !attempt_obstacle(plan) && !plan->job.is_query;
    Relay relay = {plan->arena, can_retry ? RELAY_UNTIL_ERROR : RELAY_LIVE};
    if (planner->timeout_seconds ||
        (can_retry && (shown_before || language || plan->expects_retry || plan->job.writes_stdout)))
        relay.mode = RELAY_HOLD;
    if (shown_before)
        relay.shown_before = *shown_before;
    Attempt *attempt = run_with_relay(planner, plan, relay);
    if (exit_is_success(attempt->exit)) {
        if (plan->job.has_cuda_source)
            attempt->output = rules_doubts(plan->arena, relay_output(&attempt->relay));
        if (attempt_has_failed(attempt))
            set_outputs_aside(attempt);
        return attempt;
    }
    if (!language || !can_retry || !attempt->output.count || is_english(attempt->output, language))
        return attempt;

    // The user is shown the first run, and the rules the second.
    Plan in_english = *plan;
    env_set(plan->arena, &in_english.env, "LANGUAGE", "C");
    Attempt *second = run_with_relay(planner, &in_english, relay);
    if (!attempt_has_failed(second))
        return second;
    attempt->output = second->output;
    return attempt;
}

static bool predicts_failure(const Plan *plan)
{
    LIST_EACH (const Diagnostic, diagnostic, plan->diagnostics)
        if (diagnostic->change || diagnostic->severity == SEVERITY_ERROR)
            return true;
    return false;
}

// On Windows, each such run would cost a run of vcvars, and some repairs prevent faults that come
// only at random.
Attempt *attempt_as_written(const Planner *planner, const Plan *plan)
{
    if (plan->env.platform != PLATFORM_POSIX || !predicts_failure(plan) || plan->is_certain ||
        !toolkits_can_build(&planner->prober, plan->facts->toolkit))
        return NULL;
    Plan as_written = planner_as_written(planner, plan->facts);
    if (reads_pipe(&as_written))
        return NULL;
    Planner direct = *planner;
    direct.launcher = NULL; // it would count a miss for every file
    Attempt *attempt = run_with_relay(&direct, &as_written, (Relay){plan->arena, RELAY_HOLD});
    bool has_shown_output = attempt->relay.mode != RELAY_HOLD;
    return !attempt_has_failed(attempt) || has_shown_output ? attempt : NULL;
}

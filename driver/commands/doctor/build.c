// The pair that a build would use, and a real build with it.
#include "commands/doctor/examine.h"

#include "diag/topics.h"
#include "engine/retry.h"
#include "engine/shims.h"
#include "facts/compiler/probe.h"

enum { TRIAL_SECONDS = 300, MOST_DETAILS = 5 };

// These headers are where a toolkit meets the C and C++ libraries.
static const char trial_source[] = "#include <cmath>\n"
                                   "#include <cstdio>\n"
                                   "#ifndef __has_include\n"
                                   "#define __has_include(header) 1\n"
                                   "#endif\n"
                                   "#if __has_include(<functional>)\n"
                                   "#include <functional>\n"
                                   "#include <string>\n"
                                   "#endif\n"
                                   "__global__ void kernel(float *p) { *p = std::sqrt(*p); }\n"
                                   "int main() { kernel<<<1, 1>>>(0); }\n";

static void set_error(Arena *arena, Finding *finding, const Diagnostic *error)
{
    finding_set(finding, STATUS_ERROR, error->cause,
                error->fix ? error->fix
                           : str_format(arena, "see `nvccw help %s`", error->topic->name));
}

static void add_choice(Doctor *doctor)
{
    Checkup *checkup = doctor->checkup;
    Arena *arena = checkup->arena;
    Finding *finding = checkup_add(checkup, SECTION_CHOSEN, "chosen");
    Compiler compiler = {0};
    LIST_EACH (const Diagnostic, problem, doctor->problems)
        if (problem->topic != &topics[TOPIC_SETTINGS] && problem->severity == SEVERITY_ERROR)
            set_error(arena, finding, problem);

    Plan plan = doctor->toolkit ? planner_plan(&doctor->planner, (Evidence){0}) : (Plan){0};
    if (plan.diagnostics.items && diagnostics_have_error(plan.diagnostics)) {
        set_error(arena, finding, plan.diagnostics.items);
    } else if (doctor->toolkit) {
        Prober prober = doctor->planner.prober;
        prober.env = &plan.env;
        const Host *host = &plan.facts->host;
        compiler = host->linker ? *host->choice
                                : host_probe(&prober, plan.facts, &plan.line, NULL, false).current;
        finding_set(
            finding, STATUS_OK,
            str_format(arena, "%s with %s", toolkit_name(arena, doctor->toolkit),
                       compiler.path ? compiler_name(arena, &compiler) : "its default compiler"),
            NULL);
    }
    checkup_text(checkup, finding, "nvcc", doctor->toolkit ? doctor->toolkit->nvcc : NULL);
    checkup_text(checkup, finding, "compiler", compiler.path);
}

// Of a failure: the first error, or else the last message.
static const Message *main_message(Output output)
{
    const Message *error = output_first_error(output);
    return error || !output.count ? error : &output.items[output.count - 1];
}

// Goes through the retry loop, so that every repair takes part as it would in a build.
static bool try_step(const Doctor *doctor, Finding *finding, StrList args)
{
    Invocation invocation = *doctor->invocation;
    invocation.report = (Report){0};
    invocation.is_silent = true;
    Planner planner = doctor->planner;
    planner.invocation = &invocation;
    planner.argv = args;
    planner.prober.bypass_cache = false; // it has just been renewed
    planner.timeout_seconds = TRIAL_SECONDS;
    Outcome outcome = retry_run(&planner);

    Arena *arena = invocation.arena;
    LIST_EACH (const Diagnostic, said, invocation.report.said) {
        if (finding->details.count < MOST_DETAILS)
            strlist_add_once(arena, &finding->details, render_headline(arena, said));
        if (said->severity == SEVERITY_ERROR)
            finding->fix = said->fix;
    }
    if (main_message(outcome.output))
        strlist_push(arena, &finding->details, main_message(outcome.output)->text);
    return exit_is_success(outcome.exit);
}

typedef enum { TRIAL_NOT_RUN, TRIAL_FAILED, TRIAL_COMPILED, TRIAL_LINKED } TrialResult;

// `folder` exists, and is this call's alone.
static TrialResult try_build(const Doctor *doctor, Finding *finding, const char *folder)
{
    Arena *arena = doctor->invocation->arena;
    Platform platform = doctor->invocation->env.platform;
    bool is_windows = platform == PLATFORM_WINDOWS;
    const char *source = path_join(arena, platform, folder, "trial.cu");
    const char *object = path_join(arena, platform, folder, is_windows ? "trial.obj" : "trial.o");
    const char *program = path_join(arena, platform, folder, is_windows ? "trial.exe" : "trial");
    if (fs_write(arena, source, trial_source, sizeof trial_source - 1))
        return TRIAL_NOT_RUN;
    if (!try_step(doctor, finding, STRS("-c", source, "-o", object)))
        return TRIAL_FAILED;
    return try_step(doctor, finding, STRS(object, "-o", program)) ? TRIAL_LINKED : TRIAL_COMPILED;
}

static TrialResult try_in(const Doctor *doctor, Finding *finding, const char *parent)
{
    Arena *arena = doctor->invocation->arena;
    const char *folder = path_join(arena, doctor->invocation->env.platform, parent, "doctor");
    if (fs_make_folders(arena, parent) || !fs_info(parent).is_trusted)
        return TRIAL_NOT_RUN;
    int lock = fs_lock(str_format(arena, "%s.lock", folder));
    TrialResult outcome =
        fs_make_folders(arena, folder) ? TRIAL_NOT_RUN : try_build(doctor, finding, folder);
    fs_remove_tree(arena, folder);
    fs_unlock(lock);
    return outcome;
}

static void add_trial(Doctor *doctor)
{
    static const struct {
        Status status;
        const char *summary, *fix;
    } outcomes[] = {
        [TRIAL_NOT_RUN] = {STATUS_WARNING, "there is no folder to try a build in",
                           "set NVCCW_CACHE_DIR to a folder of your own"},
        [TRIAL_FAILED] =
            {STATUS_ERROR, "a small kernel does not compile",
             "try another pair, with NVCCW_TOOLKIT or -ccbin; or install the toolkit again"},
        [TRIAL_COMPILED] =
            {STATUS_WARNING, "a small kernel compiles, but does not link",
             "install the toolkit's runtime libraries, and the host compiler's linker"},
        [TRIAL_LINKED] = {STATUS_OK, "a small kernel compiles and links", NULL},
    };
    Checkup *checkup = doctor->checkup;
    bool has_error = checkup_count(checkup, STATUS_ERROR) > 0;
    Finding *finding = checkup_add(checkup, SECTION_TRIAL, "trial");
    TrialResult outcome = TRIAL_NOT_RUN;
    while (!has_error &&
           (outcome = try_in(doctor, finding, doctor->planner.library_dir)) == TRIAL_NOT_RUN &&
           shims_use_next_folder(&doctor->planner))
        continue;
    if (has_error)
        finding->summary = "not tried";
    else
        finding_set(finding, outcomes[outcome].status, outcomes[outcome].summary,
                    finding->fix ? finding->fix : outcomes[outcome].fix);
    checkup_truth(checkup, finding, "compiles", outcome >= TRIAL_COMPILED);
    checkup_truth(checkup, finding, "links", outcome == TRIAL_LINKED);
}

void examine_build(Doctor *doctor)
{
    add_choice(doctor);
    add_trial(doctor);
}

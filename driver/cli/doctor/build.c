// The pair that a build would use, and a real build with it.
#include "cli/doctor/examine.h"

#include "cli/store.h"
#include "diag/topics.h"
#include "probe/host.h"

enum { TRIAL_SECONDS = 300, MOST_DETAILS = 5, MOST_STORES = 3 };

// These headers are where a toolkit meets the C and C++ libraries.
static const char trial_source[] = "#include <cmath>\n"
                                   "#include <functional>\n"
                                   "#include <string>\n"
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

    Plan plan = doctor->toolkit ? planner_plan(&doctor->planner, (StrList){0}) : (Plan){0};
    if (plan.diagnostics.items && diagnostics_have_error(plan.diagnostics)) {
        set_error(arena, finding, plan.diagnostics.items);
    } else if (doctor->toolkit) {
        Prober prober = doctor->planner.prober;
        prober.env = &plan.env;
        compiler = host_probe(&prober, plan.facts, &plan.line, NULL, false).current;
        finding_set(
            finding, STATUS_OK,
            str_format(arena, "%s with %s", toolkit_name(arena, doctor->toolkit),
                       compiler.path ? compiler_name(arena, &compiler) : "its default compiler"),
            NULL);
    }
    checkup_text(checkup, finding, "nvcc", doctor->toolkit ? doctor->toolkit->nvcc : NULL);
    checkup_text(checkup, finding, "compiler", compiler.path);
}

// Keeps nvccw's messages and its fix. Of a failure it also keeps nvcc's first error.
static void read_output(Arena *arena, Finding *finding, const char *output, bool has_failed)
{
    StrList lines = str_split(arena, output, "\r\n");
    const char *error = NULL, *last = NULL;
    LIST_EACH (const char *, line, lines) {
        if (str_starts_with(*line, "nvccw:   fix: ") && has_failed)
            finding->fix = str_after(*line, "fix: ");
        else if (str_matches(*line, "nvccw: * NW*: *") && finding->details.count < MOST_DETAILS &&
                 !strlist_contains(finding->details, str_after(*line, "nvccw: ")))
            strlist_push(arena, &finding->details, str_after(*line, "nvccw: "));
        if (str_starts_with(*line, "nvccw:"))
            continue;
        if (!error && (str_contains(*line, "error") || str_contains(*line, "fatal")) &&
            !str_starts_with(*line, "collect2"))
            error = *line;
        last = str_starts_with(*line, "collect2") ? last : *line;
    }
    if (has_failed && (error || last))
        strlist_push(arena, &finding->details, error ? error : last);
}

// Runs nvccw itself, so that every repair takes part as it would in a build.
static bool try_step(const Doctor *doctor, Finding *finding, StrList args)
{
    Arena *arena = doctor->call->arena;
    Command command = {.env = doctor->call->env};
    strlist_push(arena, &command.argv, command.env.self);
    strlist_extend(arena, &command.argv, args);
    env_set(arena, &command.env, "NVCCW_QUIET", "false");
    const char *output = "";
    Exit exit = process_capture(arena, &command, TRIAL_SECONDS, &output);
    read_output(arena, finding, exit.start_failure ? exit.start_failure : output,
                !exit_is_success(exit));
    return exit_is_success(exit);
}

typedef enum { TRIAL_NOT_RUN, TRIAL_FAILED, TRIAL_COMPILED, TRIAL_LINKED } Outcome;

// `folder` exists, and is this call's alone.
static Outcome try_build(const Doctor *doctor, Finding *finding, const char *folder)
{
    Arena *arena = doctor->call->arena;
    Platform platform = doctor->call->env.platform;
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

static Outcome try_in_store(const Doctor *doctor, Finding *finding, const char *store)
{
    Arena *arena = doctor->call->arena;
    const char *folder = path_join(arena, doctor->call->env.platform, store, "doctor");
    if (fs_make_folders(arena, store) || !fs_info(store).is_trusted)
        return TRIAL_NOT_RUN;
    int lock = fs_lock(str_format(arena, "%s.lock", folder));
    Outcome outcome =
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
    bool is_hopeless = checkup_count(checkup, STATUS_ERROR) > 0;
    Finding *finding = checkup_add(checkup, SECTION_TRIAL, "trial");
    Outcome outcome = TRIAL_NOT_RUN;
    for (size_t i = 0; i < MOST_STORES && !is_hopeless && outcome == TRIAL_NOT_RUN; i++)
        outcome = try_in_store(doctor, finding,
                               store_choose(doctor->call, &doctor->planner.prober.cache, i));
    if (is_hopeless)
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

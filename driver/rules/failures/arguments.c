// Words on the line that nvcc took for something else, or does not have.
#include "rules/failures/failure.h"

#include "rules/line/line.h"

#include <string.h>

// A path such as /Data/k.h begins like a flag, too.
static bool is_msvc_flag(const char *word)
{
    if (failure_fits(word, STRS("/Fd*.pdb", "/Fo*.obj", "/I/*", "/I.*", "/D*=*", "/LIBPATH:*",
                                "-EH*", "-bigobj", "-Zc:*", "-Zi", "-std:c*", "-nologo")))
        return true;
    return word[0] == '/' && !strpbrk(word + 1, "/.") &&
           (strchr("DEFGIMNORSUWZ", word[1] ? word[1] : '/') || strchr(word, ':') ||
            failure_fits(word, STRS("/bigobj", "/nologo", "/openmp", "/permissive*", "/utf-8",
                                    "/wd*", "/we*", "/sdl*")));
}

void explain_msvc_flag(Plan *plan, Clue clue)
{
    Arena *arena = plan->arena;
    StrList flags = {0};
    bool is_blamed = false;
    LIST_EACH (const Arg, arg, plan->line.args) {
        StrList words = arg->kind == ARG_INPUT ? str_split(arena, arg->value, " ")
                                               : failure_passed_flags(arena, arg);
        const Origin *origin = arg->words->origin;
        LIST_EACH (const char *, word, words) {
            if (!is_msvc_flag(*word))
                continue;
            // Two of the symptoms only count files: nvcc's inputs, or the host compiler's.
            const char *count =
                arg->kind == ARG_INPUT ? "*single input file*" : "*multiple *files*";
            is_blamed |= str_contains(clue.text, *word) || str_matches(clue.text, count);
            strlist_push(arena, &flags,
                         origin->kind == ORIGIN_ARGV
                             ? *word
                             : str_format(arena, "%s (in %s)", *word, origin->name));
        }
    }
    if (plan->env.platform == PLATFORM_WINDOWS || !flags.count || !is_blamed)
        return;
    plan_refuse(plan,
                str_format(arena, "only Microsoft's compiler (MSVC, cl.exe) knows %s",
                           line_listed(arena, flags)),
                "pass such flags on Windows alone; in CMake, put them under if(MSVC)");
}

// An empty variable after -I or -o leaves the option to take the next word.
static bool has_swallowed(const Arg *arg)
{
    const char *name = arg->kind == ARG_OPTION ? options[arg->option].long_name : "";
    if (arg->word_count < 2 || str_ends_with(name, "-options") || arg->option == OPTION_RUN_ARGS)
        return false;
    bool takes_source = arg->option == OPTION_PRE_INCLUDE || arg->option == OPTION_OUTPUT_FILE;
    return (arg->value[0] == '-' && arg->value[1]) ||
           (!takes_source && job_language(NULL, arg->value) != LANGUAGE_NONE);
}

// What makes an input look out of place, or NULL. `before` may be NULL.
static const char *suspicion(const Plan *plan, const Arg *input, const Arg *before)
{
    Arena *arena = plan->arena;
    const char *word = input->value;
    if (failure_fits(word, STRS("\u2013*", "\u2014*", "\u2212*")))
        return str_format(arena, "retype %s with a plain hyphen, in place of its long dash", word);
    if (str_matches_any(word, NVCC_INPUTS))
        return NULL;
    if (failure_fits(word, STRS("*.h", "*.hpp", "*.cuh")))
        return str_format(arena, "leave the header %s off the line, or compile it with -x cu",
                          word);
    if (before && before->kind == ARG_OPTION && *before->value)
        return str_format(arena, "if [%s] belongs to [%s], quote them as one; otherwise remove it",
                          word, arg_text(arena, before));
    if (cmdline_has(&plan->line, OPTION_X) || str_starts_with(word, "__cmake"))
        return NULL; // CMake's probe is meant to fail
    return str_format(arena, "remove [%s], or if it is source, name its language: -x cu", word);
}

void explain_stray_argument(Plan *plan, Clue clue)
{
    Arena *arena = plan->arena;
    StrList inputs = {0};
    const Arg *greedy = NULL, *before = NULL;
    const char *fix = NULL;
    LIST_EACH (const Arg, arg, plan->line.args) {
        if (!greedy && has_swallowed(arg))
            greedy = arg;
        if (arg->kind == ARG_INPUT) {
            strlist_push(arena, &inputs, str_format(arena, "[%s]", arg_text(arena, arg)));
            fix = fix ? fix : suspicion(plan, arg, before);
        }
        before = arg;
    }
    const char *seen = inputs.count ? line_listed(arena, inputs) : "none";
    if (greedy) {
        const char *option = greedy->words->text;
        Diagnostic *error = plan_refuse(
            plan,
            str_format(arena, "%s has no value of its own, so it took the next word: %s", option,
                       arg_text(arena, greedy)),
            str_format(arena,
                       "give %s its value or remove it; an empty variable is the usual cause",
                       option));
        strlist_push(arena, &error->details,
                     str_format(arena, "the inputs that nvcc saw: %s", seen));
    } else if (str_contains(clue.text, "single input")) {
        plan_refuse(plan,
                    str_format(arena, "-o names the output of one input, and nvcc saw %zu: %s",
                               inputs.count, seen),
                    fix ? fix : "compile one source at a time, or drop -o; objects go to the link");
    } else if (str_contains(clue.text, "what to do with") && fix) {
        plan_refuse(
            plan,
            str_format(arena, "nvcc goes by suffix, and cannot place one of its inputs: %s", seen),
            fix);
    }
}

void explain_new_dialect(Plan *plan, Clue clue)
{
    static const struct {
        int year;
        Version since;
    } dialects[] = {{2011, {7, 0, 0}},  {2014, {9, 0, 0}},  {2017, {11, 0, 0}},
                    {2020, {12, 0, 0}}, {2023, {13, 3, 0}}, {2026, {0, 0, 0}}};
    (void)clue;
    Arena *arena = plan->arena;
    const Toolkit *toolkit = &plan->facts->toolkit;
    int newest = 2003;
    for (size_t i = 0; i < COUNT_OF(dialects) && toolkit->version.major; i++) {
        Version since = dialects[i].since;
        if (since.major && version_compare(since, toolkit->version) <= 0) {
            newest = dialects[i].year;
        } else if (dialects[i].year == plan->job.dialect) {
            const char *upgrade =
                since.major
                    ? str_format(arena, "move to CUDA %s or later", version_text(arena, since))
                    : "keep that code in .cpp files, built by the host compiler";
            plan_refuse(plan,
                        str_format(arena, "%s is too new for %s",
                                   arg_text(arena, cmdline_last(&plan->line, OPTION_STD)),
                                   toolkit_name(arena, toolkit)),
                        str_format(arena, "use -std=c++%02d for CUDA sources, or %s", newest % 100,
                                   upgrade));
        }
    }
}

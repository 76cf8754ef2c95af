// Arguments that nvcc took for something else, or does not have.
#include "cmdline/host_flags.h"
#include "rules/rule.h"

#include <string.h>

// A path such as /Data/k.h begins like a flag, too.
static bool is_msvc_flag(const char *word)
{
    if (str_matches_any(word, "/Fd*.pdb /Fo*.obj /I/* /I.* /D*=* /LIBPATH:* "
                              "-EH* -bigobj -Zc:* -Zi -std:c* -nologo"))
        return true;
    return word[0] == '/' && !strpbrk(word + 1, "/.") &&
           (strchr("DEFGIMNORSUWZ", word[1] ? word[1] : '/') || strchr(word, ':') ||
            str_matches_any(word, "/bigobj /nologo /openmp /permissive* /utf-8 /wd* /we* /sdl*"));
}

// Those among the inputs and the host flags. Two of the symptoms name no flag, and only say that
// there are too many files: nvcc's inputs, or the host compiler's.
static void explain_msvc_flag(Plan *plan, Match match)
{
    Arena *arena = plan->arena;
    HostFlags all = {0}, passed = host_flags_with_linker(arena, &plan->line);
    CMDLINE_EACH (input, &plan->line, OPTION_INPUT) {
        StrList words = str_split(arena, input->value, " ");
        LIST_EACH (const char *, word, words)
            LIST_PUSH(arena, &all, (HostFlag){input, .text = *word});
    }
    LIST_EACH (const HostFlag, flag, passed)
        LIST_PUSH(arena, &all, *flag);

    StrList flags = {0};
    bool is_blamed = false;
    LIST_EACH (const HostFlag, flag, all) {
        if (!is_msvc_flag(flag->text))
            continue;
        const char *too_many =
            flag->arg->option == OPTION_INPUT ? "*single input file*" : "*multiple *files*";
        is_blamed |= str_contains(match.text, flag->text) || str_matches(match.text, too_many);
        const Origin *origin = flag->arg->words->origin;
        strlist_push(arena, &flags,
                     origin->kind == ORIGIN_ARGV
                         ? flag->text
                         : str_format(arena, "%s (in %s)", flag->text, origin->name));
    }
    if (plan->env.platform == PLATFORM_WINDOWS || !is_blamed)
        return;
    plan_refuse(plan,
                str_format(arena, "only Microsoft's compiler (MSVC, cl.exe) knows %s",
                           str_summarize(arena, flags)),
                "pass such flags on Windows alone; in CMake, put them under if(MSVC)");
}

const Rule rule_msvc_flag = {
    {"NW601", "msvc-flag", "a flag of Microsoft's compiler was given to gcc or clang",
     "Flags such as /EHsc and /bigobj mean something to cl.exe alone. Elsewhere they are\n"
     "taken for files. nvccw does not drop them, since the build may need the gcc flag that\n"
     "does the same job.\n"},
    STAGE_ADVICE,
    SYMPTOMS({"nvcc fatal*A single input file*\n"
              "nvcc fatal*Don't know what to do with*\n"
              "nvcc fatal*Unknown option*\n"
              "*error: cannot specify *-o*multiple *files*\n"
              "*: unrecognized command*\n"
              "*: unknown argument*\n"
              "*o such file or directory*",
              .handle = explain_msvc_flag}),
};

// An empty variable after -I or -o leaves the option to take the next word.
static bool took_next_word(const Arg *arg)
{
    if (arg->word_count < 2 || options[arg->option].takes_flags)
        return false;
    bool takes_source = arg->option == OPTION_PRE_INCLUDE || arg->option == OPTION_OUTPUT_FILE;
    return (arg->value[0] == '-' && arg->value[1]) ||
           (!takes_source && job_language_of_file(arg->value) != LANGUAGE_NONE);
}

// What to do about an input that looks out of place; otherwise NULL. `before` may be NULL.
static const char *advice_for_input(const Plan *plan, const Arg *input, const Arg *before)
{
    Arena *arena = plan->arena;
    const char *word = input->value;
    if (str_matches_any(word, "\u2013* \u2014* \u2212*"))
        return str_format(arena, "retype %s with a plain hyphen, in place of its long dash", word);
    if (str_matches_any(word, NVCC_INPUTS))
        return NULL;
    if (str_matches_any(word, "*.h *.hpp *.cuh"))
        return str_format(arena, "leave the header %s out of the command, or compile it with -x cu",
                          word);
    if (before && before->option >= FIRST_OPTION && *before->value)
        return str_format(arena, "if [%s] belongs to [%s], quote them as one; otherwise remove it",
                          word, arg_text(arena, before));
    if (cmdline_has(&plan->line, OPTION_X) || str_starts_with(word, "__cmake"))
        return NULL; // CMake's probe is meant to fail
    return str_format(arena, "remove [%s], or if it is source, name its language: -x cu", word);
}

static void explain_stray_argument(Plan *plan, Match match)
{
    Arena *arena = plan->arena;
    StrList inputs = {0};
    const Arg *valueless = NULL, *before = NULL;
    const char *fix = NULL;
    LIST_EACH (const Arg, arg, plan->line.args) {
        if (!valueless && took_next_word(arg))
            valueless = arg;
        if (arg->option == OPTION_INPUT) {
            strlist_push(arena, &inputs, str_format(arena, "[%s]", arg_text(arena, arg)));
            fix = fix ? fix : advice_for_input(plan, arg, before);
        }
        before = arg;
    }
    const char *seen = inputs.count ? str_summarize(arena, inputs) : "none";
    if (valueless) {
        const char *option = valueless->words->text;
        Diagnostic *error = plan_refuse(
            plan,
            str_format(arena, "%s has no value of its own, so it took the next word: %s", option,
                       arg_text(arena, valueless)),
            str_format(arena,
                       "give %s its value or remove it; an empty variable is the usual cause",
                       option));
        strlist_push(arena, &error->details,
                     str_format(arena, "the inputs that nvcc saw: %s", seen));
    } else if (str_contains(match.text, "single input")) {
        plan_refuse(plan,
                    str_format(arena, "-o names the output of one input, and nvcc saw %zu: %s",
                               inputs.count, seen),
                    fix ? fix : "compile one source at a time, or drop -o; objects go to the link");
    } else if (str_contains(match.text, "what to do with") && fix) {
        plan_refuse(
            plan,
            str_format(arena,
                       "nvcc goes by suffix, and does not know the kind of one of its inputs: %s",
                       seen),
            fix);
    }
}

static void explain_not_a_number(Plan *plan, Match match)
{
    const char *value = message_quoted(plan->arena, match.text);
    LIST_EACH (const Arg, arg, plan->line.args)
        if (arg->option >= FIRST_OPTION && str_equal(arg->value, value)) {
            plan_refuse(
                plan, str_format(plan->arena, "%s needs a number", arg_text(plan->arena, arg)),
                "give it one; if the value is a variable of the build, set that to a number");
            return;
        }
}

const Rule rule_stray_argument = {
    {"NW602", "stray-argument", "nvcc took a word for an input, or for an option's value",
     "Every word that is not an option or its value is an input. Stray ones come from a\n"
     "space in a path that is not quoted, or from an empty variable: in -I $(EMPTY) -D X,\n"
     "the folder is -D and X is an input. With -c, one -o also allows only one source.\n"},
    STAGE_ADVICE,
    SYMPTOMS({"nvcc fatal*A single input file*\n"
              "nvcc fatal*Don't know what to do with*\n"
              "nvcc fatal*No input files*\n"
              "nvcc fatal*Value '-*' is not defined*\n"
              "nvcc fatal*'-*': expected a number*\n"
              "nvcc fatal*Value '*.c*' is not defined*\n"
              "nvcc fatal*Unsupported gpu architecture '*.c*",
              .handle = explain_stray_argument},
             {"nvcc fatal*'*': expected a number*", .handle = explain_not_a_number}),
};

static void explain_new_dialect(Plan *plan, Match match)
{
    (void)match;
    Arena *arena = plan->arena;
    int year = plan->job.dialect, newest = facts_release(plan->facts, RELEASE_DIALECT_MAX);
    bool is_standard = year % 3 == 2011 % 3 && year < 2098; // there is one every third year
    if (!plan->facts->toolkit.version.major || year <= newest || !is_standard)
        return;
    Version since = releases_first_reaching(&plan->facts->releases, RELEASE_DIALECT_MAX, year);
    const char *upgrade =
        since.major ? str_format(arena, "move to CUDA %s or later", version_text(arena, since))
                    : "keep that code in .cpp files, built by the host compiler";
    plan_refuse(
        plan,
        str_format(arena, "%s is too new for %s",
                   arg_text(arena, cmdline_last(&plan->line, OPTION_STD)), plan_toolkit(plan)),
        str_format(arena, "use -std=c++%02d for CUDA sources, or %s", newest % 100, upgrade));
}

const Rule rule_new_dialect = {
    {"NW603", "new-dialect", "the -std is newer than the toolkit",
     "nvcc parses CUDA sources itself, so a newer host compiler does not bring a newer C++.\n"
     "C++14 came with CUDA 9.0, C++17 with 11.0, C++20 with 12.0 and C++23 with 13.3. In\n"
     "CMake, CMAKE_CUDA_STANDARD can be lower than CMAKE_CXX_STANDARD.\n"},
    STAGE_ADVICE,
    SYMPTOMS({"nvcc fatal*is not defined for option 'std'*", .handle = explain_new_dialect}),
};

const Rule rule_pedantic = {
    {"NW605", "pedantic", "-pedantic objects to the code that nvcc writes",
     "nvcc hands the host compiler a file with GNU line markers, and -pedantic warns of each.\n"
     "Under -Werror or -pedantic-errors that ends the build. No flag turns that one warning\n"
     "off.\n"},
    STAGE_ADVICE,
    SYMPTOMS(
        {"*error: style of line directive is a G*",
         .cause = "-pedantic or -Wpedantic refuses the line markers in the code that nvcc writes",
         .remedy =
             "remove that flag for CUDA sources (CMake: $<$<COMPILE_LANGUAGE:CXX>:-Wpedantic>)"}),
};

const Rule rule_comma_in_path = {
    {"NW606", "comma-in-path", "a source's name or --keep-dir has a comma",
     "nvcc names its intermediate files after the source, and fatbinary cuts each path at its\n"
     "commas.\n"},
    STAGE_ADVICE,
    SYMPTOMS({"fatbinary*not in 'keyword=value' format*",
              .cause = "fatbinary has cut a path at a comma",
              .remedy = "take the comma out of the source's name, or out of --keep-dir"}),
};

// A translated message can have a ? in place of a letter too.
static bool has_name_outside_ascii(const Plan *plan)
{
    const char *temp = env_get(&plan->env, "TEMP");
    bool is_ascii = str_is_ascii(plan->env.folder) && (!temp || str_is_ascii(temp));
    LIST_EACH (const Arg, arg, plan->line.args)
        is_ascii = is_ascii && str_is_ascii(arg->value);
    return !is_ascii;
}

const Rule rule_code_page = {
    {"NW607", "code-page", "a path has characters outside Windows' ANSI code page",
     "nvcc.exe reads its arguments in the ANSI code page, where other characters become ?.\n"},
    STAGE_ADVICE,
    SYMPTOMS(
        {"* C1083*'*?*'*\n"
         "* C1041*'*?*'*\n"
         "nvcc fatal*open*?*\n"
         "* LNK1104*'*?*'*",
         .applies = has_name_outside_ascii,
         .cause =
             "nvcc.exe cannot read a path with characters outside the ANSI code page, shown as ?",
         .remedy =
             "rename the folder, reach it through a junction or `subst`, or turn on 'Use Unicode "
             "UTF-8' in Windows' region settings"}),
};

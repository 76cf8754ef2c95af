// Options of nvcc's that are misspelt, removed or unknown.
#include "rules/flags/flags.h"

#include <string.h>

static const char *letters_of(Arena *arena, const char *name)
{
    return str_join(arena, str_split(arena, name, "-_"), "");
}

// nvcc's spelling of the option that `name` differs from only in its dashes and underscores.
static const char *proper_name(Arena *arena, const char *name)
{
    const char *letters = str_replace(arena, letters_of(arena, name), "maxreg", "maxrreg");
    for (int id = FIRST_OPTION; id < OPTION_COUNT && strlen(letters) > 1; id++) {
        const char *names[] = {options[id].long_name, options[id].short_name};
        for (size_t i = 0; i < COUNT_OF(names); i++)
            if (*names[i] == *letters && str_equal(letters, letters_of(arena, names[i])))
                return str_format(arena, "%s%s", i ? "-" : "--", names[i]);
    }
    return NULL;
}

// gcc takes some of these when nvcc forwards them, such as --include and -use-fast-math, its -u.
static bool is_fatal(Plan *plan, const Arg *arg)
{
    return arg->option != OPTION_UNKNOWN || !flags_reach_host(plan) ||
           flags_rejected_by_compiler(plan) || flags_rejected_by_linker(plan) ||
           plan_printed(plan, "nvcc* fatal*");
}

static void respell_options(Plan *plan)
{
    Arena *arena = plan->arena;
    StrList texts = {0}, spellings = {0};
    // Build tools tell compilers apart by -version and -help.
    if (plan->job.phase == PHASE_NONE || !flags_may_be_foreign(plan))
        return;
    LIST_EACH (Arg, arg, plan->line.args) {
        if (!flag_is_foreign(plan, arg) || options[arg->option].is_host_flag)
            continue;
        const char *word = arg->words->text, *name = str_until(arena, word, "=");
        const char *proper = proper_name(arena, name);
        if (!proper || str_equal(proper, name) || str_matches_any(proper, "--version --help") ||
            !is_fatal(plan, arg))
            continue;
        cmdline_replace(arena, &plan->line, arg,
                        STRS(str_format(arena, "%s%s", proper, word + strlen(name))));
        strlist_push(arena, &texts, arg_text(arena, arg));
        strlist_push(arena, &spellings, proper);
    }
    flags_report(plan, "nvcc has another spelling for", texts,
                 str_format(arena, "using %s", str_summarize(arena, spellings)));
}

const Rule rule_misspelt_flag = {
    {"NW225", "misspelt-flag", "an option of nvcc's has the wrong dashes or underscores",
     "Most options have a short name after one dash and a long one after two, and nvcc takes no\n"
     "other mixture. nvccw corrects --gencode, --rdc=true, -ptxas-options and\n"
     "--use-fast-math, and supplies the second r of -maxrregcount.\n"},
    STAGE_SPELLING,
    respell_options,
};

static bool needs_level(Plan *plan)
{
    const char *entry = toolkit_help_entry(plan->arena, &plan->facts->toolkit, "device-debug");
    return entry ? str_contains(entry, "<") : facts_release(plan->facts, RELEASE_DEBUG_DIGIT);
}

static bool has_joined_level(const Arg *arg)
{
    static const char *const prefixes[] = {"-G", "-G=", "--device-debug="};
    for (size_t i = 0; i < COUNT_OF(prefixes); i++)
        if (str_starts_with(arg->value, prefixes[i]) &&
            str_is_number(str_after(arg->value, prefixes[i])))
            return true;
    return false;
}

static void respell(Plan *plan, Arg *arg, const char *written, const char *spelling)
{
    Arena *arena = plan->arena;
    cmdline_replace(arena, &plan->line, arg, STRS(spelling));
    plan_repair(plan, SEVERITY_NOTE,
                str_format(arena, "%s does not take %s", plan_toolkit(plan), written),
                str_format(arena, "using %s, which also turns device debugging on", spelling));
}

static void respell_device_debug(Plan *plan)
{
    Arena *arena = plan->arena;
    Cmdline *line = &plan->line;
    if (plan->job.is_query)
        return;
    CMDLINE_EACH (arg, line, OPTION_UNKNOWN)
        if (has_joined_level(arg) && !needs_level(plan))
            respell(plan, arg, arg_text(arena, arg), "-G");
    CMDLINE_EACH (arg, line, OPTION_DEVICE_DEBUG) {
        Arg *next = cmdline_after(line, arg);
        bool has_level = next && next->option == OPTION_INPUT && str_is_number(next->value);
        if (has_level && !needs_level(plan)) {
            respell(plan, arg, str_format(arena, "%s %s", arg->words->text, arg_text(arena, next)),
                    "-G");
            cmdline_remove(arena, line, next);
        } else if (!has_level && needs_level(plan)) {
            respell(plan, arg, arg_text(arena, arg), "-G0");
        }
    }
}

const Rule rule_device_debug = {
    {"NW103", "device-debug", "-G0 and -G are spelled for another toolkit",
     "Early toolkits turned device debugging ON with -G0: the digit was an optimisation level.\n"
     "Later ones take -G alone. nvccw writes whichever the toolkit in use takes. To turn device\n"
     "debugging off, remove the flag.\n"},
    STAGE_SPELLING,
    respell_device_debug,
};

static const struct {
    const char *patterns, *purpose;
    const char *fix; // NULL if the flag has no value, and dropping it changes nothing
} removed_flags[] = {
    {"-deviceemu --device-emulation -multicore --multicore*", "ran kernels on the CPU",
     "remove it and run on a GPU; to debug there, use -G with cuda-gdb or compute-sanitizer"},
    {"-open64 --open64 -nvvm --nvvm", "chose the device compiler"},
    {"-ext=* --extern-mode=* -int=* --intern-mode=*", "chose where device code was stored"},
    {"-Xopencc* --opencc-options*", "configured the Open64 device compiler",
     "remove it and its value"},
    {"-po -po=*", "passed options to ptxas",
     "write -Xptxas -NAME=VALUE in place of -po NAME=VALUE"},
    {"-host-compilation* --host-compilation*", "chose between C and C++ for host code",
     "remove it and its value, since host code in a .cu file is always C++"},
};

static void refuse_removed_flags(Plan *plan)
{
    Arena *arena = plan->arena;
    CMDLINE_EACH (arg, &plan->line, OPTION_UNKNOWN) {
        for (size_t i = 0; i < COUNT_OF(removed_flags); i++) {
            if (!str_matches_any(arg->value, removed_flags[i].patterns) ||
                !(flags_rejected_by_nvcc(plan) || flags_rejected_by_compiler(plan)))
                continue;
            const char *cause =
                str_format(arena, "%s, which %s, was removed long before %s", arg_text(arena, arg),
                           removed_flags[i].purpose, plan_toolkit(plan));
            if (removed_flags[i].fix) {
                plan_refuse(plan, cause, removed_flags[i].fix);
                return;
            }
            cmdline_remove(arena, &plan->line, arg);
            plan_repair(plan, SEVERITY_NOTE, cause, "dropping it");
        }
    }
}

static void drop_abi_flag(Plan *plan, Match match)
{
    (void)match;
    Arena *arena = plan->arena;
    CMDLINE_EACH (arg, &plan->line, OPTION_PTXAS_OPTIONS) {
        StrList flags = str_split(arena, arg->value, "\", "), kept = {0};
        LIST_EACH (const char *, flag, flags)
            if (!str_matches_any(*flag, "-abi=no --abi-compile=no"))
                strlist_extend(arena, &kept, STRS("-Xptxas", *flag));
        if (kept.count == 2 * flags.count)
            continue;
        cmdline_replace(arena, &plan->line, arg, kept);
        plan_repair(plan, SEVERITY_NOTE,
                    str_format(arena, "the ptxas of %s always uses the ABI, and refuses -abi=no",
                               plan_toolkit(plan)),
                    "dropping it");
    }
}

const Rule rule_removed_flag = {
    {"NW223", "removed-flag", "a flag was removed from nvcc",
     "Very old build files have flags such as -deviceemu for features that are gone. If dropping\n"
     "one would change what the build was meant to make, nvccw names it and leaves that to you.\n"},
    STAGE_SPELLING,
    refuse_removed_flags,
    SYMPTOMS({"ptxas*Invalid value 'no' for option -abi*", .handle = drop_abi_flag}),
};

static void refuse_unknown_flags(Plan *plan)
{
    const Message *rejection = flags_rejected_by_nvcc(plan);
    Arena *arena = plan->arena;
    CMDLINE_EACH (arg, &plan->line, OPTION_UNKNOWN) {
        if (!rejection || !str_contains(rejection->text, str_format(arena, "'%s'", arg->value)))
            continue;
        plan_refuse(
            plan,
            str_format(arena, "%s has no option %s", plan_toolkit(plan), arg_text(arena, arg)),
            "if it is for the host compiler, put -Xcompiler before it; if it is for "
            "a newer nvcc, choose that with NVCCW_TOOLKIT");
        return;
    }
}

const Rule rule_unknown_flag = {
    {"NW224", "unknown-flag", "nvcc does not know a flag, and neither does nvccw",
     "nvccw forwards only what it knows to be a host compiler's flag, because gcc gives a meaning\n"
     "to many misspellings: -use_fast_maths would be its -u. Check the flag in `nvcc --help`.\n"},
    STAGE_BUILD,
    refuse_unknown_flags,
};

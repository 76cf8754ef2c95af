// Options that are newer than the toolkit.
#include "rules/flags/flags.h"

#include <string.h>

// A release may take a flag before it documents it, and gcc lets some pass that nvcc forwards. So
// one of them must have complained: of the flag, or of its value if that stands apart.
static bool is_refused(Plan *plan, const Arg *arg)
{
    Arena *arena = plan->arena;
    const char *word = arg->words->text;
    const char *name = str_until(arena, word + strspn(word, "-"), "=");
    const Message *rejections[] = {
        flags_rejected_by_nvcc(plan),
        flags_rejected_by_compiler(plan),
        plan_printed(plan, "nvcc* fatal*expected a number*"), // to an older nvcc, -Ofc is -O fc
        plan_printed(plan, "nvcc* fatal*Don't know what to do with*"),
    };
    for (size_t i = 0; i < COUNT_OF(rejections); i++) {
        const char *text = rejections[i] ? rejections[i]->text : NULL;
        if (text &&
            (str_contains(text, name + 1) ||
             (arg->word_count > 1 && str_contains(text, str_format(arena, "'%s'", arg->value)))))
            return true;
    }
    return false;
}

static void drop_from_fatbinary(Plan *plan, Arg *arg)
{
    Arena *arena = plan->arena;
    StrList pieces = str_split(arena, arg->value, ","), kept = {0};
    LIST_EACH (const char *, piece, pieces)
        if (!str_matches_any(*piece, "*-compress-mode=* *-compress-level=*"))
            strlist_extend(arena, &kept, STRS("-Xfatbin", *piece));
    if (kept.count == 2 * pieces.count ||
        !plan_printed(plan, "fatbinary*Unknown option '*compress-*"))
        return;
    cmdline_replace(arena, &plan->line, arg, kept);
    flags_report(plan, "this toolkit's fatbinary is too old for", STRS(arg_text(arena, arg)),
                 "dropping it, since it changes only the size of the output");
}

static void check_new_flag(Plan *plan, Arg *arg)
{
    Arena *arena = plan->arena;
    bool is_size_only = arg->option == OPTION_COMPRESS_MODE;
    bool is_certain = is_size_only && !facts_release(plan->facts, RELEASE_HAS_COMPRESS_MODE) &&
                      !flags_reach_host(plan);
    if (diagnostics_have_error(plan->diagnostics) || !(is_certain || is_refused(plan, arg)))
        return;
    const char *since = version_text(arena, options[arg->option].since);
    const char *cause =
        str_format(arena, "%s came with CUDA %s, and this is %s (%s)", arg_text(arena, arg), since,
                   plan_toolkit(plan), plan->facts->toolkit.nvcc);
    if (is_size_only) {
        cmdline_remove(arena, &plan->line, arg);
        plan_repair(plan, SEVERITY_NOTE, cause,
                    "dropping it, since it changes only the size of the output");
    } else if (arg->option == OPTION_FRANDOM_SEED && plan->env.platform == PLATFORM_POSIX) {
        const char *seed = str_format(arena, "-frandom-seed=%s", arg->value);
        cmdline_replace(arena, &plan->line, arg, STRS(flag_for_compiler(arena, seed)));
        plan_repair(plan, SEVERITY_NOTE, cause, "forwarding it to gcc, which has it too");
    } else {
        plan_refuse(plan, cause,
                    str_format(arena, "use CUDA %s or later, or remove the flag", since));
    }
}

static void check_new_flags(Plan *plan)
{
    Version release = plan->facts->toolkit.version;
    if (plan->job.is_query)
        return;
    CMDLINE_EACH (arg, &plan->line, OPTION_FATBIN_OPTIONS)
        drop_from_fatbinary(plan, arg);
    for (OptionId id = FIRST_OPTION; id < OPTION_COUNT && release.major; id++)
        CMDLINE_EACH (arg, &plan->line, id)
            if (version_compare(release, options[id].since) < 0 && !options[id].is_host_flag)
                check_new_flag(plan, arg);
}

const Rule rule_new_flag = {
    {"NW222", "new-flag", "a flag is newer than the toolkit",
     "The build was written for a later CUDA than the one in use; `nvccw doctor` lists those\n"
     "that are installed, and NVCCW_TOOLKIT chooses one. nvccw drops --compress-mode, which\n"
     "changes only the size of the output. For any other flag it names the first release that\n"
     "has it.\n"},
    STAGE_SPELLING,
    check_new_flags,
};

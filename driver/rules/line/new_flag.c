#include "rules/line/line.h"

#include <string.h>

typedef struct {
    OptionId option;
    Version since; // the first release that documents it
} NewFlag;

// Those before 12.1 are second-hand.
static const NewFlag new_flags[] = {
    {OPTION_EXTENDED_LAMBDA, {10, 1, 0}},
    {OPTION_FORWARD_UNKNOWN_TO_HOST_COMPILER, {10, 2, 0}},
    {OPTION_ALLOW_UNSUPPORTED_COMPILER, {11, 0, 0}},
    {OPTION_THREADS, {11, 2, 0}},
    {OPTION_OPTIX_IR, {11, 7, 0}},
    {OPTION_DOPT, {11, 7, 0}},
    {OPTION_BRIEF_DIAGNOSTICS, {12, 1, 0}},
    {OPTION_SPLIT_COMPILE, {12, 1, 0}},
    {OPTION_FDEVICE_SYNTAX_ONLY, {12, 4, 0}},
    {OPTION_JUMP_TABLE_DENSITY, {12, 4, 0}},
    {OPTION_SPLIT_COMPILE_EXTENDED, {12, 4, 0}},
    {OPTION_DEVICE_STACK_PROTECTOR, {12, 6, 0}},
    {OPTION_RELOCATABLE_PTX, {12, 6, 0}},
    {OPTION_COMPRESS_MODE, {12, 8, 0}},
    {OPTION_DEVICE_ENTITY_HAS_HIDDEN_VISIBILITY, {12, 8, 0}},
    {OPTION_FDEVICE_TIME_TRACE, {12, 8, 0}},
    {OPTION_FORCE_CL_ENV_SETUP, {12, 8, 0}},
    {OPTION_LTOIR, {12, 8, 0}},
    {OPTION_STATIC_GLOBAL_TEMPLATE_STUB, {12, 8, 0}},
    {OPTION_FRANDOM_SEED, {12, 9, 0}},
    {OPTION_OFAST_COMPILE, {12, 9, 0}},
    {OPTION_JOBSERVER, {13, 0, 0}},
    {OPTION_RELOCATABLE_LINK, {13, 0, 0}},
    {OPTION_SANITIZE, {13, 0, 0}},
    {OPTION_FDEVICE_SANITIZE, {13, 1, 0}},
    {OPTION_SKIP_PTX_SEMANTICS_CHECK, {13, 2, 0}},
    {OPTION_VERBOSE2, {13, 2, 0}},
};

static const NewFlag *find_too_new(const Plan *plan, const Arg *arg)
{
    Version version = plan->facts->toolkit.version;
    for (size_t i = 0; i < COUNT_OF(new_flags) && version.major; i++)
        if (new_flags[i].option == arg->option && version_compare(version, new_flags[i].since) < 0)
            return &new_flags[i];
    return NULL;
}

// A release may take a flag before it documents it, and gcc lets some pass that nvcc forwards. So
// one of them must have complained: of the flag, or of its value if that stands apart.
static bool is_refused(Plan *plan, const Arg *arg)
{
    Arena *arena = plan->arena;
    const char *word = arg->words->text;
    const char *name = str_until(arena, word + strspn(word, "-"), "=");
    const char *complaints[] = {
        line_await_nvcc_refusal(plan),
        line_await_compiler_refusal(plan),
        plan_await(plan, "nvcc* fatal*expected a number*"), // to an older nvcc, -Ofc is -O fc
        plan_await(plan, "nvcc* fatal*Don't know what to do with*"),
    };
    for (size_t i = 0; i < COUNT_OF(complaints); i++)
        if (complaints[i] && (str_contains(complaints[i], name + 1) ||
                              (arg->word_count > 1 &&
                               str_contains(complaints[i], str_format(arena, "'%s'", arg->value)))))
            return true;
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
        !plan_await(plan, "fatbinary*Unknown option '*compress-*"))
        return;
    cmdline_replace(arena, &plan->line, arg, kept);
    line_report(plan, "this toolkit's fatbinary is too old for", STRS(arg_text(arena, arg)),
                "dropping it, since it changes only the size of the output");
}

static void apply(Plan *plan)
{
    Arena *arena = plan->arena;
    const Toolkit *toolkit = &plan->facts->toolkit;
    bool is_in_doubt = cmdline_has(&plan->line, OPTION_FATBIN_OPTIONS);
    for (size_t i = 0; i < COUNT_OF(new_flags); i++)
        is_in_doubt |= cmdline_has(&plan->line, new_flags[i].option);
    if (!is_in_doubt || line_is_query(plan))
        return;
    // 12.6 takes --compress-mode without saying so.
    bool lacks_compress_mode =
        version_compare(toolkit->version, (Version){12, 5, 0}) < 0 && !line_passes_unknown(plan);
    LIST_EACH (Arg, arg, plan->line.args) {
        if (arg->option == OPTION_FATBIN_OPTIONS)
            drop_from_fatbinary(plan, arg);
        const NewFlag *flag = find_too_new(plan, arg);
        bool is_size_only = arg->option == OPTION_COMPRESS_MODE;
        if (!flag || !((is_size_only && lacks_compress_mode) || is_refused(plan, arg)))
            continue;

        const char *since = version_text(arena, flag->since);
        const char *cause =
            str_format(arena, "%s came with CUDA %s, and this is %s (%s)", arg_text(arena, arg),
                       since, toolkit_name(arena, toolkit), toolkit->nvcc);
        if (is_size_only) {
            cmdline_remove(arena, &plan->line, arg);
            plan_repair(plan, SEVERITY_NOTE, cause,
                        "dropping it, since it changes only the size of the output");
        } else if (arg->option == OPTION_FRANDOM_SEED && plan->env.platform == PLATFORM_POSIX) {
            const char *seed = str_format(arena, "-frandom-seed=%s", arg->value);
            cmdline_replace(arena, &plan->line, arg, STRS(line_for_compiler(arena, seed)));
            plan_repair(plan, SEVERITY_NOTE, cause, "forwarding it to gcc, which has it too");
        } else {
            plan_refuse(plan, cause,
                        str_format(arena, "use CUDA %s or later, or remove the flag", since));
            return;
        }
    }
}

const Rule rule_new_flag = {
    {"NW222", "new-flag", "a flag is newer than the toolkit",
     "The build was written for a later CUDA than the one in use; `nvccw doctor` lists those that\n"
     "are installed, and NVCCW_TOOLKIT chooses one. nvccw drops --compress-mode, which changes only\n"
     "the size of the output. For any other flag it names the first release that has it.\n"},
    STAGE_SPELLING,
    apply,
};

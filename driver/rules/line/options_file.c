#include "rules/line/line.h"

static void report_obscurity(Plan *plan)
{
    const char *obscurity = plan->line.obscurity;
    if (plan->line.is_doomed)
        plan_refuse(plan, obscurity, NULL);
    else // nvcc may read what we cannot, and says so itself when it cannot either
        plan_repair(plan, SEVERITY_DETAIL, obscurity, "leaving the whole command to nvcc");
}

// In a variable nvcc keeps the quotes, which only a shell further on takes off again.
static bool chokes_on_quotes(const Plan *plan, const Arg *arg)
{
    bool is_leak = arg->kind == ARG_UNKNOWN_OPTION ||
                   (arg->kind == ARG_INPUT && arg != plan->line.args.items &&
                    arg[-1].kind == ARG_UNKNOWN_OPTION);
    return arg->words->origin->kind == ORIGIN_VARIABLE && str_contains(arg->value, "\"") &&
           ((is_leak && !line_passes_unknown(plan) && !line_is_new_value(plan, arg)) ||
            arg->option == OPTION_GPU_ARCHITECTURE || arg->option == OPTION_STD ||
            (arg->option == OPTION_KEEP_DIR && plan->job.keeps_intermediates));
}

// What the writer of a file or variable took nvcc to know, and it does not; or NULL.
static const char *shell_habit(const Plan *plan, const Arg *arg)
{
    if (arg->kind == ARG_OPTION || arg->words->origin->kind == ORIGIN_ARGV ||
        (arg->kind == ARG_UNKNOWN_OPTION && line_passes_unknown(plan)) ||
        str_matches_any(arg->value, NVCC_INPUTS) || line_is_new_value(plan, arg))
        return NULL;
    if (*arg->value == '#')
        return "comments";
    return str_ends_with(arg->value, "'") && !str_matches(arg->value, "*'*'") ? "single quotes"
                                                                              : NULL;
}

static void check_words(Plan *plan)
{
    Arena *arena = plan->arena;
    StrList texts = {0};
    LIST_EACH (Arg, arg, plan->line.args) {
        const char *habit = shell_habit(plan, arg);
        if (habit) {
            plan_refuse(plan,
                        str_format(arena, "nvcc knows no %s in %s, and takes [%s] for an argument",
                                   habit, arg->words->origin->name, arg->value),
                        "group words with double quotes, and leave comments out");
            return;
        }
        if (!chokes_on_quotes(plan, arg))
            continue;
        cmdline_set_value(arena, &plan->line, arg, str_replace(arena, arg->value, "\"", ""));
        strlist_push(arena, &texts, arg_text(arena, arg));
    }
    line_report(plan, "nvcc would keep the quotes in", texts, "dropping them");
}

static void apply(Plan *plan)
{
    Arena *arena = plan->arena;
    if (plan->line.obscurity) {
        report_obscurity(plan);
        return;
    }
    const Origin *reported = NULL;
    LIST_EACH (const Arg, arg, plan->line.args) {
        const Origin *origin = arg->words->origin;
        if (!origin->has_byte_order_mark || origin == reported)
            continue;
        reported = origin;
        plan->line.is_flattened = true;
        plan_repair(plan, SEVERITY_NOTE,
                    str_format(arena, "%s begins with a byte order mark, which nvcc takes for text",
                               origin->name),
                    "reading it as UTF-8 without one");
    }
    if (!line_is_query(plan))
        check_words(plan);
}

const Rule rule_options_file = {
    {"NW101", "options-file", "an options file or flag variable cannot be read as it is",
     "nvcc splits an options file at white space. Double quotes group, single quotes and # are\n"
     "plain characters, and on Linux a backslash escapes. nvccw drops a UTF-8 byte order mark,\n"
     "and names the file when it has a stray quote, is UTF-16 or includes itself. If a file is a\n"
     "pipe, or the files pass 4 MiB or number over 4096, the command goes to nvcc unchanged.\n"},
    STAGE_SPELLING,
    apply,
};
